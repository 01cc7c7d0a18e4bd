// Packs a scene's decals into the table of decals/decals.comp.glsl. App thread.

import { mat3d } from 'wgpu-matrix';
import { FrameplanError } from '../../common/errors.js';
import type { Library } from '../../resources/library.js';
import type { Hierarchy } from '../scene-object.js';
import { ANCHOR_WORDS, writeAnchor } from './anchor.js';
import { Decal } from './decal.js';
import { decalMapNames } from './decal-options.js';
import { isArriving, shownLayersOf, worldRowOf, writePicture } from './effect-records.js';

/** Also in decals.comp.glsl. */
export const MAX_DECALS = 1024;
export const DECAL_WORDS = ANCHOR_WORDS + 32;

/** Scratch. */
const [box, toBox] = [mat3d.create(), mat3d.create()];

const cosineOf = (degrees: number) => Math.cos((degrees * Math.PI) / 180);

/** Sets `box` to the edges in the world, as columns. Returns the radius of a sphere around it, or 0 if it is flat. */
function placeBox(edges: readonly number[], world: Float64Array): number {
  for (let edge = 0; edge < 3; edge++) {
    for (let axis = 0; axis < 3; axis++)
      box[edge * 4 + axis] =
        world[axis] * edges[edge * 3] + world[3 + axis] * edges[edge * 3 + 1] + world[6 + axis] * edges[edge * 3 + 2];
  }
  let squared = 0;
  for (let corner = 0; corner < 4; corner++) {
    const reach = (axis: number) =>
      box[axis] + (corner & 1 ? -1 : 1) * box[4 + axis] + (corner & 2 ? -1 : 1) * box[8 + axis];
    squared = Math.max(squared, reach(0) ** 2 + reach(1) ** 2 + reach(2) ** 2);
  }
  return Math.abs(mat3d.determinant(box)) > 1e-30 ? Math.sqrt(squared) / 2 : 0;
}

export class Decals {
  readonly all = new Set<Decal>();

  constructor(
    private readonly tree: Hierarchy,
    private readonly library: Library,
  ) {}

  add(): Decal {
    if (this.all.size >= MAX_DECALS) this.dropRemoved();
    if (this.all.size >= MAX_DECALS)
      throw new FrameplanError('LIMIT_EXCEEDED', `a scene has at most ${MAX_DECALS} decals`, {
        remedy: 'Remove the oldest, or move it to the new place.',
      });
    const decal = new Decal(this.tree);
    this.all.add(decal);
    return decal;
  }

  /** The records of those that show. Undefined if the scene has no decals. */
  tick(): Float32Array | undefined {
    this.dropRemoved();
    if (this.all.size === 0) return undefined;
    const words = new Float32Array(this.all.size * DECAL_WORDS);
    let at = 0;
    for (const decal of this.all) if (this.write(words, at, decal)) at += DECAL_WORDS;
    return words.subarray(0, at);
  }

  private dropRemoved(): void {
    for (const decal of this.all) if (decal.isRemoved) this.all.delete(decal);
  }

  /** Returns whether it shows. */
  private write(words: Float32Array, first: number, decal: Decal): boolean {
    const values = decal.style;
    const world = worldRowOf(decal);
    // Without the picture that gives it its outline, it would fill its box.
    if (shownLayersOf(world) === 0 || values.baseColorMap?.isDisposed) return false;
    if (decalMapNames.some((name) => isArriving(values[name], this.library))) return false;
    const radius = placeBox(decal.edges, world);
    if (radius === 0) return false;
    mat3d.inverse(box, toBox);
    const { baseColor, emissive, fadeAngles } = values;
    const roughness = values.roughness ?? (values.metallicRoughnessMap ? 1 : -1);
    writeAnchor(words, first, world);
    let at = first + ANCHOR_WORDS;
    const line = (x: number, y: number, z: number, w: number) => {
      words[at++] = x;
      words[at++] = y;
      words[at++] = z;
      words[at++] = w;
    };
    line(toBox[0], toBox[4], toBox[8], radius);
    line(toBox[1], toBox[5], toBox[9], cosineOf(fadeAngles[0]));
    line(toBox[2], toBox[6], toBox[10], cosineOf(fadeAngles[1]));
    line(baseColor?.[0] ?? 0, baseColor?.[1] ?? 0, baseColor?.[2] ?? 0, values.opacity);
    line(emissive[0], emissive[1], emissive[2], values.normalScale);
    line(Number(baseColor !== null), values.metallic, roughness, 0);
    for (let map = 0; map < decalMapNames.length; map++)
      writePicture(words, at + map * 2, values[decalMapNames[map]], map === 0 ? this.library : undefined);
    return true;
  }
}

// Steps a scene's emitters, and packs their births into the tables of particles/records.glsl. App thread.

import type { Library } from '../../resources/library.js';
import { TRANSLATION } from '../hierarchy/world-transforms.js';
import type { Hierarchy } from '../scene-object.js';
import type { Run } from './births.js';
import { ANCHOR_WORDS, isArriving, shownLayersOf, worldRowOf, writeAnchor, writePicture } from './effect-records.js';
import { Emitter, MAX_PARTICLES } from './emitter.js';
import { MAX_KEYS, type ParticleStyle } from './emitter-options.js';

const [STYLE_WORDS, RUN_WORDS] = [ANCHOR_WORDS + 28 + MAX_KEYS * 5, 24];
const [LEAST_PARTICLES, LEAST_TABLE_BYTES] = [4096, 2 ** 16];
/** A float holds an id modulo this. */
const ID_PERIOD = 2 ** 24;
/** In lifetimes. The eddies of simulate.comp.glsl repeat after it. */
const EDDY_PERIOD = 64;

/** The sizes of the GPU's buffers. They are powers of two and never shrink, so that they seldom need a new plan. */
export interface ParticleCapacity {
  particles: number;
  tableBytes: number;
}

/** The living particles of one tick. */
export interface ParticleTick {
  count: number;
  runCount: number;
  styles: Float32Array;
  runs: Float32Array;
  capacity: ParticleCapacity;
}

const packedStyles = new WeakMap<ParticleStyle, Float32Array>();

/** A `Style` from after its anchor, with no texture. */
function packStyle(style: ParticleStyle): Float32Array {
  const { size, color, opacity } = style;
  const slots = Array.from({ length: MAX_KEYS }, (_, at) => at);
  // biome-ignore format: a line for each four words
  const words = Float32Array.of(
    0, 0, ...style.frames,
    ...style.velocity, Math.cos((style.spread * Math.PI) / 180),
    ...style.gravity, style.drag,
    ...style.radius, style.variation,
    style.lifetime, style.turbulence, style.spin, style.stretch,
    style.emissive, Number(style.alphaMode === 'additive'), style.softness, Number(style.unlit),
    color.length, opacity.length, size.length, 0,
    ...slots.flatMap((at) => [...(color[at] ?? [0, 0, 0]), opacity[at] ?? 0]),
    ...slots.map((at) => size[at] ?? 0),
  );
  packedStyles.set(style, words);
  return words;
}

const powerOfTwo = (least: number, needed: number) => Math.max(least, 2 ** Math.ceil(Math.log2(needed)));

export class Emitters {
  readonly all = new Set<Emitter>();
  private added = 0;
  private capacity: ParticleCapacity = { particles: LEAST_PARTICLES, tableBytes: LEAST_TABLE_BYTES };

  constructor(
    private readonly tree: Hierarchy,
    private readonly library: Library,
  ) {}

  add(prewarms: boolean): Emitter {
    const emitter = new Emitter(this.tree, this.all, this.added++ % ID_PERIOD, prewarms);
    this.all.add(emitter);
    return emitter;
  }

  /** Undefined if there are no emitters. */
  tick(seconds: number): ParticleTick | undefined {
    let [styleCount, runCount] = [0, 0];
    for (const emitter of this.all) {
      if (emitter.isRemoved) {
        this.all.delete(emitter);
        continue;
      }
      emitter.advance(worldRowOf(emitter), seconds);
      const { runs } = emitter.births;
      runCount += runs.length;
      for (let at = 0; at < runs.length; at++) if (runs[at].style !== runs[at - 1]?.style) styleCount++;
    }
    if (this.all.size === 0) return undefined;
    const styles = new Float32Array(styleCount * STYLE_WORDS);
    const runs = new Float32Array(runCount * RUN_WORDS);
    const packed = this.pack(styles, runs);
    const particles = powerOfTwo(this.capacity.particles, packed.count);
    const tableBytes = powerOfTwo(this.capacity.tableBytes, Math.max(styles.byteLength, runs.byteLength));
    if (particles > this.capacity.particles || tableBytes > this.capacity.tableBytes)
      this.capacity = { particles, tableBytes };
    return { ...packed, styles, runs, capacity: this.capacity };
  }

  private pack(styles: Float32Array, runs: Float32Array): { count: number; runCount: number } {
    let [styleCount, runCount, count] = [0, 0, 0];
    for (const emitter of this.all) {
      const world = worldRowOf(emitter);
      if (shownLayersOf(world) === 0) continue;
      let style: ParticleStyle | undefined;
      for (const run of emitter.births.runs) {
        if (isArriving(run.style.texture, this.library)) continue;
        if (run.style !== style) {
          const at = styleCount++ * STYLE_WORDS;
          style = run.style;
          writeAnchor(styles, at, world);
          styles.set(packedStyles.get(style) ?? packStyle(style), at + ANCHOR_WORDS);
          writePicture(styles, at + ANCHOR_WORDS, style.texture, this.library);
        }
        writeRun(runs, runCount++ * RUN_WORDS, run, emitter, world, count, styleCount - 1);
        // The particles of an earlier, higher rate may outlive it, and pass the limit for a while.
        count = Math.min(count + run.count, MAX_PARTICLES);
      }
    }
    return { count, runCount };
  }
}

/** Its positions are relative to the emitter's. */
function writeRun(
  words: Float32Array,
  at: number,
  run: Run,
  { births, seed }: Emitter,
  world: Float64Array,
  first: number,
  style: number,
): void {
  const lag = 1 - run.style.follow;
  for (let axis = 0; axis < 3; axis++) {
    for (let column = 0; column < 3; column++) words[at + column * 4 + axis] = run.axes[column * 3 + axis];
    words[at + 12 + axis] = (run.position[axis] - world[TRANSLATION + axis]) * lag;
    words[at + 16 + axis] = run.step[axis] * lag;
  }
  words[at + 3] = first;
  words[at + 7] = run.id % ID_PERIOD;
  words[at + 11] = style;
  words[at + 15] = births.time - run.bornAt;
  words[at + 19] = run.interval;
  words[at + 20] = (run.bornAt / run.style.lifetime) % EDDY_PERIOD;
  words[at + 21] = seed;
}

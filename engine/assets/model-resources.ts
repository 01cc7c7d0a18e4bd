import { setImmediate } from 'node:timers/promises';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { EnvironmentMap } from '../resources/environment/environment-map.js';
import type { Library } from '../resources/library.js';
import type { MaterialOptions } from '../resources/materials/material-options.js';
import type { Material } from '../resources/materials/materials.js';
import { addMesh, type Mesh } from '../resources/meshes/mesh.js';
import { createTexture, type Texture } from '../resources/textures/texture.js';
import type { MaterialCopier } from './animated-properties.js';
import type { ModelData } from './model-data.js';

/** How long to block the app thread before yielding to timers and frames. */
const SLICE_MS = 2;

/** A model's meshes, textures and materials in the engine, at the indices that its data gives them. */
export class ModelResources implements MaterialCopier {
  readonly meshes: Mesh[] = [];
  readonly textures: Texture[] = [];
  readonly materials: Material[] = [];
  environment: EnvironmentMap | undefined;
  private readonly options: MaterialOptions[] = [];
  private readonly copies = new Set<Material>();

  private constructor(private readonly library: Library) {}

  /** If it fails or `signal` fires, it frees everything that it has created. */
  static async create(loop: FrameLoop, library: Library, data: ModelData, signal: AbortSignal) {
    const resources = new ModelResources(library);
    try {
      let sliceStart = performance.now();
      for (const _ of resources.createEach(loop, library, data)) {
        // The next frame uploads all pending meshes, so run empty frames to spread out a large model's uploads.
        if (loop.uploads.isOverBudget) await loop.frame(() => {});
        else if (performance.now() - sliceStart > SLICE_MS) await setImmediate();
        else continue;
        signal.throwIfAborted();
        loop.checkRunning();
        sliceStart = performance.now();
      }
      if (data.environment) resources.environment = await EnvironmentMap.load(loop, data.environment);
      signal.throwIfAborted();
      return resources;
    } catch (error) {
      resources.dispose();
      throw error;
    }
  }

  optionsOf(material: number): MaterialOptions {
    return this.options[material];
  }

  copyMaterial(material: number): Material {
    const copy = this.library.materials.add(this.options[material]);
    this.copies.add(copy);
    return copy;
  }

  releaseCopy(copy: Material): void {
    this.copies.delete(copy);
    copy.dispose();
  }

  dispose(): void {
    this.environment?.dispose();
    for (const copy of this.copies) this.releaseCopy(copy);
    for (const list of [this.materials, this.meshes, this.textures]) for (const each of list.splice(0)) each.dispose();
  }

  /** Yields before each step. */
  private *createEach(loop: FrameLoop, library: Library, data: ModelData): Generator<void> {
    for (const { mesh } of data.primitives) {
      yield;
      this.meshes.push(addMesh(library.meshes, mesh));
    }
    for (const { image, ...options } of data.textures) {
      yield;
      this.textures.push(createTexture(loop, library.materials, data.images[image], options));
    }
    for (const { values, maps } of data.materials) {
      yield;
      const made = Object.entries(maps).map(([name, map]) => [name, { ...map, texture: this.textures[map.texture] }]);
      const options = { ...values, ...Object.fromEntries(made) };
      this.options.push(options);
      this.materials.push(library.materials.add(options));
    }
  }
}

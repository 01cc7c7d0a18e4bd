import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FrameplanError, fromPortable, toPortable } from '../common/errors.js';
import { checkKeys, checkObject } from '../common/options.js';
import { checkChoice } from '../common/values.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { EnvironmentMap } from '../resources/environment/environment-map.js';
import type { Library } from '../resources/library.js';
import { addMesh, type Mesh, type MeshData, wantsGeneratedLods } from '../resources/meshes/mesh.js';
import { prepareMesh } from '../resources/meshes/prepare-mesh.js';
import { createTexture, type Texture, type TextureOptions } from '../resources/textures/texture.js';
import { DecoderPool } from './decoder-pool.js';
import { checkLimit } from './gltf/refusals.js';
import { Model } from './model.js';
import type { ModelData } from './model-data.js';
import { ModelResources } from './model-resources.js';

/** A path, a file URL, or the bytes of a .glb or .gltf file, which are copied. */
export type ModelSource = string | URL | Uint8Array | ArrayBuffer;

export interface ModelOptions {
  /** Cancels loading, which then rejects with the signal's reason and frees what it had created. */
  signal?: AbortSignal;
  /** Which of the file's scenes, by name or index. By default the one that the file names, or its first. */
  scene?: string | number;
  /** The base of the file's relative URIs. The default is the file's folder. Bytes have none, and can read no file. */
  folder?: string | URL;
  /** Other folders that its URIs may reach into. */
  allowFolders?: readonly (string | URL)[];
  /** The model's name in error messages. The default is its path. */
  name?: string;
  /** `false` generates no levels of detail for its dense meshes, which loads it sooner. */
  lod?: boolean;
}

export interface TextureFileOptions extends TextureOptions {
  /** Colours are `srgb`, and measurements such as normals `linear`. The default is `srgb`, or what a KTX2 file says. */
  colorSpace?: TextureOptions['colorSpace'];
  /** Cancels loading, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

const optionKeys = { signal: 0, scene: 0, folder: 0, allowFolders: 0, name: 0, lod: 0 };

function pathOf(subject: string, given: unknown): string {
  if (typeof given === 'string') return resolve(given);
  if (given instanceof URL && given.protocol === 'file:') return fileURLToPath(given);
  throw new FrameplanError('BAD_ARGUMENT', `${subject} must be a path or a file URL, not ${String(given)}`);
}

/** Copied because the caller may modify its bytes as soon as the call returns. */
function copyOf(source: Uint8Array | ArrayBuffer, name: string): Uint8Array<ArrayBuffer> {
  checkLimit('fileBytes', source.byteLength, name);
  return source instanceof ArrayBuffer ? new Uint8Array(source.slice(0)) : new Uint8Array(source);
}

function requestOf(source: ModelSource, options: ModelOptions) {
  checkKeys('loadModel', options, optionKeys);
  const isBytes = source instanceof Uint8Array || source instanceof ArrayBuffer;
  const { scene, lod = true, folder, allowFolders = [], name = isBytes ? 'the model' : String(source) } = options;
  if (!Array.isArray(allowFolders)) throw new FrameplanError('BAD_ARGUMENT', 'allowFolders must be an array');
  if (!['string', 'number', 'undefined'].includes(typeof scene))
    throw new FrameplanError('BAD_ARGUMENT', "a model's scene must be a name or an index");
  if (typeof lod !== 'boolean') throw new FrameplanError('BAD_ARGUMENT', "a model's lod must be true or false");
  return {
    name: String(name),
    source: isBytes ? copyOf(source, name) : pathOf('a model that is not bytes', source),
    scene,
    lod,
    folder: folder === undefined ? undefined : pathOf('folder', folder),
    allowFolders: allowFolders.map((each) => pathOf('each of allowFolders', each)),
  };
}

/** A model that is decoded, but has no GPU resources yet. */
export interface DecodedModel {
  name: string;
  data: ModelData;
}

/** Loads a model in two steps: `decode` on a decoding thread, then `install` on the app thread. */
export class ModelLoader {
  private readonly pool = new DecoderPool();
  private readonly loading = new Set<AbortController>();

  constructor(
    private readonly loop: FrameLoop,
    private readonly library: Library,
  ) {}

  /** A model that draws fewer than `fewestForLods` triangles gets no levels of detail. */
  async decode(source: ModelSource, options: ModelOptions, fewestForLods = 0): Promise<DecodedModel> {
    const request = { ...requestOf(source, options), fewestForLods };
    const data = await this.whileWanted(options.signal, (signal) => this.pool.decode(request, signal));
    return { name: request.name, data };
  }

  async install({ name, data }: DecodedModel, given?: AbortSignal): Promise<Model> {
    const resources = await this.whileWanted(given, (signal) =>
      ModelResources.create(this.loop, this.library, data, signal).catch((error) => {
        const isOfFile = error instanceof FrameplanError && !error.diagnosis && !signal.aborted;
        throw isOfFile ? fromPortable(toPortable(error, name, error.code)) : error;
      }),
    );
    // The engine has the meshes now.
    const primitives = data.primitives.map(({ mesh: _, ...shape }) => shape);
    const animated = data.propertyAnimation && { animation: data.propertyAnimation, copier: resources };
    return new Model(this.loop, name, { ...data, primitives }, resources, animated);
  }

  /** The arrays are checked and copied before it returns. */
  async loadMesh(data: MeshData): Promise<Mesh> {
    this.loop.checkRunning();
    const mesh = prepareMesh(data);
    if (!wantsGeneratedLods(data)) return addMesh(this.library.meshes, { ...mesh, lod: data.lod });
    const lods = await this.whileWanted(undefined, (signal) => this.pool.generateLods(mesh, signal));
    this.loop.checkRunning();
    return addMesh(this.library.meshes, { ...mesh, lods });
  }

  async loadTexture(file: ModelSource, options: TextureFileOptions): Promise<Texture> {
    checkObject('loadTexture', options);
    const { signal: given, colorSpace, ...sampling } = options;
    if (colorSpace !== undefined) checkChoice('colorSpace', colorSpace, ['srgb', 'linear']);
    const isBytes = file instanceof Uint8Array || file instanceof ArrayBuffer;
    const name = isBytes ? 'the texture' : String(file);
    const texture = isBytes ? copyOf(file, name) : pathOf('a texture that is not bytes', file);
    const image = await this.whileWanted(given, (signal) =>
      this.pool.readTexture({ texture, colorSpace, name }, signal),
    );
    this.loop.checkRunning();
    return createTexture(this.loop, this.library.materials, image, sampling);
  }

  async loadEnvironment(file: string | URL | Uint8Array): Promise<EnvironmentMap> {
    const isBytes = file instanceof Uint8Array;
    const source = isBytes ? new Uint8Array(file) : pathOf('an environment that is not bytes', file);
    const name = isBytes ? 'the bytes' : String(file);
    const prepared = await this.whileWanted(undefined, (signal) => this.pool.readEnvironment(source, name, signal));
    this.loop.checkRunning();
    return EnvironmentMap.load(this.loop, prepared);
  }

  /** Rejects the loads that are still in progress. */
  dispose(): Promise<void> {
    for (const each of this.loading) each.abort(new FrameplanError('DISPOSED', 'the engine has been disposed of'));
    return this.pool.dispose();
  }

  /** Runs `step` with a signal that fires when the caller's does, or when the engine is disposed of. */
  private async whileWanted<Result>(given: AbortSignal | undefined, step: (signal: AbortSignal) => Promise<Result>) {
    this.loop.checkRunning();
    if (given !== undefined && !(given instanceof AbortSignal))
      throw new FrameplanError('BAD_ARGUMENT', 'signal must be an AbortSignal');
    given?.throwIfAborted();
    const controller = new AbortController();
    const forward = () => controller.abort(given?.reason);
    given?.addEventListener('abort', forward);
    this.loading.add(controller);
    try {
      return await step(controller.signal);
    } finally {
      this.loading.delete(controller);
      given?.removeEventListener('abort', forward);
    }
  }
}

import { type PortableError, toPortable } from '../common/errors.js';
import { noteSharedBytes } from '../jobs/shared-garbage.js';
import type { PreparedEnvironment } from '../resources/environment/prepare-environment.js';
import { generateLods } from '../resources/meshes/generate-lods.js';
import type { PreparedLods, PreparedMesh } from '../resources/meshes/prepare-mesh.js';
import { loadSimplifier } from '../resources/meshes/simplifier.js';
import type { Image } from '../resources/textures/image.js';
import { readEnvironment } from './environment-file.js';
import { decodeModel, type ModelRequest } from './gltf/decode-model.js';
import { bytesOfMesh, type ModelData } from './model-data.js';
import { readTexture, type TextureRequest } from './texture-file.js';

/** A model, texture or environment to decode, or a mesh to generate levels of detail for. `name` is its name in error messages. */
export type DecodeRequest = (
  | ModelRequest
  | TextureRequest
  | { environment: string | Uint8Array }
  | { mesh: PreparedMesh }
) & {
  name: string;
};

export type DecodeTask = DecodeRequest & {
  /** The app thread sets this flag to cancel the task. */
  abandoned: Int32Array;
};

export type DecodeResult =
  { data: ModelData | Image | PreparedEnvironment | PreparedLods | undefined } | { error: PortableError };

/** Runs on a decoding thread. */
export async function decodeTask(task: DecodeTask): Promise<DecodeResult> {
  const checkWanted = () => {
    if (Atomics.load(task.abandoned, 0) !== 0) throw new Error('it is no longer wanted');
  };
  try {
    if ('environment' in task) return { data: await readEnvironment(task.environment, checkWanted) };
    if ('texture' in task) return { data: await readTexture(task, checkWanted) };
    if (!('mesh' in task)) return { data: await decodeModel(task, checkWanted) };
    noteSharedBytes(bytesOfMesh(task.mesh));
    await loadSimplifier();
    checkWanted();
    return { data: generateLods(task.mesh) };
  } catch (error) {
    return { error: toPortable(error, task.name, 'BAD_MODEL') };
  }
}

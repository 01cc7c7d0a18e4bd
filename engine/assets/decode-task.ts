import { type PortableError, toPortable } from '../common/errors.js';
import { decodeModel, type ModelRequest } from './gltf/decode-model.js';
import type { ModelData } from './model-data.js';

export interface DecodeTask extends ModelRequest {
  /** The file's name in error messages. */
  name: string;
  /** The app thread sets this flag to cancel the task. */
  abandoned: Int32Array;
}

export type DecodeResult = { data: ModelData } | { error: PortableError };

/** Runs on a decoding thread. */
export async function decodeTask(task: DecodeTask): Promise<DecodeResult> {
  const checkWanted = () => {
    if (Atomics.load(task.abandoned, 0) !== 0) throw new Error('it is no longer wanted');
  };
  try {
    return { data: await decodeModel(task, checkWanted) };
  } catch (error) {
    return { error: toPortable(error, task.name, 'BAD_MODEL') };
  }
}

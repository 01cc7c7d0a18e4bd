import { once } from 'node:events';
import { Piscina } from 'piscina';
import { FrameplanError, fromPortable } from '../common/errors.js';
import { noteSharedBytes } from '../jobs/shared-garbage.js';
import { usableCores } from '../jobs/worker-count.js';
import { bytesOfEnvironment, type PreparedEnvironment } from '../resources/environment/prepare-environment.js';
import type { PreparedLods, PreparedMesh } from '../resources/meshes/prepare-mesh.js';
import type { Image } from '../resources/textures/image.js';
import type { DecodeRequest, DecodeResult, DecodeTask } from './decode-task.js';
import type { ModelRequest } from './gltf/decode-model.js';
import { type ModelData, sharedBytesOf } from './model-data.js';
import type { TextureRequest } from './texture-file.js';

const MAX_THREADS = 4;
/** An idle thread exits after this long, which frees the memory that decoding used. */
const IDLE_MS = 10_000;

/** Threads that decode files and simplify meshes. A long task would block the frame's workers, so they are separate. */
export class DecoderPool {
  private piscina: Piscina<DecodeTask, DecodeResult> | undefined;
  private readonly running = new Set<Promise<unknown>>();

  async decode(request: ModelRequest & { name: string }, signal: AbortSignal): Promise<ModelData> {
    const data = (await this.runUntilAborted(request, signal)) as ModelData;
    noteSharedBytes(sharedBytesOf(data));
    return data;
  }

  async readTexture(request: TextureRequest & { name: string }, signal: AbortSignal): Promise<Image> {
    const image = (await this.runUntilAborted(request, signal)) as Image;
    noteSharedBytes(image.mipChain.length);
    return image;
  }

  async readEnvironment(environment: string | Uint8Array, name: string, signal: AbortSignal) {
    const data = (await this.runUntilAborted({ environment, name }, signal)) as PreparedEnvironment;
    noteSharedBytes(bytesOfEnvironment(data));
    return data;
  }

  async generateLods(mesh: PreparedMesh, signal: AbortSignal): Promise<PreparedLods | undefined> {
    return (await this.runUntilAborted({ mesh, name: 'a mesh' }, signal)) as PreparedLods | undefined;
  }

  /** Abort every pending task first. */
  async dispose(): Promise<void> {
    await Promise.allSettled(this.running);
    await this.piscina?.destroy();
  }

  /** Rejects as soon as `signal` fires. The thread stops at its next step: killing it could crash a native decoder. */
  private async runUntilAborted(request: DecodeRequest, signal: AbortSignal) {
    // sharp must be loaded by a thread that outlives the others that use it.
    await import('sharp');
    signal.throwIfAborted();
    const abandoned = new Int32Array(new SharedArrayBuffer(4));
    const settled = new AbortController();
    const aborted = once(signal, 'abort', { signal: settled.signal }).then(() => {
      Atomics.store(abandoned, 0, 1);
      throw signal.reason;
    });
    const result = await Promise.race([this.run({ ...request, abandoned }), aborted]).finally(() => settled.abort());
    if ('error' in result) throw fromPortable(result.error);
    return result.data;
  }

  private async run(task: DecodeTask): Promise<DecodeResult> {
    this.piscina ??= new Piscina({
      filename: new URL('../../workers/model-decoder.js', import.meta.url).href,
      minThreads: 0,
      maxThreads: Math.min(MAX_THREADS, Math.ceil(usableCores() / 2)),
      idleTimeout: IDLE_MS,
      // A thread that waits on atomics collects no garbage.
      atomics: 'disabled',
      recordTiming: false,
      execArgv: [],
    }).on('error', () => {}); // A thread that dies during a task rejects that task.
    const running = this.piscina.run(task);
    this.running.add(running);
    try {
      return await running;
    } catch (cause) {
      throw new FrameplanError('THREAD_DIED', `${task.name}: the thread that was decoding it died: ${cause}`, {
        cause,
        remedy: 'Give the process more memory, or make the file smaller.',
      });
    } finally {
      this.running.delete(running);
    }
  }
}

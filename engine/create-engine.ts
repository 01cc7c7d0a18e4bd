import { checkKeys, checkObject, type Keys } from './common/options.js';
import type { Fault } from './diagnostics/faults.js';
import { Engine } from './engine.js';
import { FrameLoop, type FrameLoopOptions } from './frame/app/frame-loop.js';
import { Device, type DeviceOptions } from './gpu/device.js';
import { Renderer, type RendererOptions } from './renderer/renderer.js';
import { loadSimplifier } from './resources/meshes/simplifier.js';

export interface EngineOptions extends Omit<DeviceOptions, 'validate'>, FrameLoopOptions, RendererOptions {
  /** Runs the contract validator and the API's validation layer. `contract` omits the layer, which is far slower. */
  validate?: boolean | 'contract';
  /** @internal With `validate`. */
  fault?: Fault;
}

const engineKeys: Keys<Omit<EngineOptions, 'fault' | 'listener' | 'instruments'>> = {
  workers: 0,
  backend: 0,
  adapter: 0,
  framesInFlight: 0,
  uploadRingMiB: 0,
  validate: 0,
  jobTimeoutMs: 0,
  memoryBudgetMiB: 0,
  asyncCompute: 0,
  aliasing: 0,
  occlusion: 0,
  watch: 0,
};

/**
 * Opens a device, and starts the workers and the submit thread.
 *
 * @example
 * const engine = await createEngine({ workers: 'auto' });
 */
export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  checkObject('createEngine', options);
  const { fault, listener: _, ...published } = options;
  checkKeys('createEngine', published, engineKeys);
  const device = new Device({ ...options, validate: options.validate === 'contract' ? false : options.validate });
  const diagnostics = options.validate ? await import('./diagnostics/instruments.js') : undefined;
  const instruments = diagnostics?.instrumentApp(device.handle, fault);
  let loop: FrameLoop | undefined;
  try {
    loop = new FrameLoop(device, { ...options, instruments });
    await Promise.all([loop.ready, loadSimplifier()]);
    return new Engine(loop, await Renderer.load(loop, options));
  } catch (error) {
    instruments?.monitor.close();
    await loop?.dispose();
    device.dispose();
    throw error;
  }
}

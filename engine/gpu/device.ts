import { checkInteger, FrameplanError } from '../common/errors.js';
import { type Adapter, type AdapterChoice, listAdapters, pickAdapter } from './adapters.js';
import {
  addon,
  type BufferDesc,
  type DeviceInfo,
  type Handle,
  type MemoryRequirements,
  type TextureDesc,
  type WindowLink,
} from './addon.js';
import { Heaps, type Placement } from './heaps.js';
import { pin } from './pin.js';
import type { Pipeline } from './pipelines.js';
import { limits } from './protocol.js';
import { type GpuBuffer, type GpuResource, type GpuTexture, shapeOf } from './resources.js';
import { allSamplers } from './samplers.js';

const MAX_BUDGET_MIB = 2 ** 24;

export interface DeviceOptions extends AdapterChoice {
  /** Runs the API's validation layer. */
  validate?: boolean;
  /** The GPU memory budget. An allocation past it throws `OUT_OF_MEMORY`, as if the GPU were full. */
  memoryBudgetMiB?: number;
}

/** A device and its memory, for the thread that creates it. Other threads work from `handle`. */
export class Device {
  readonly handle: Handle<'device'>;
  readonly adapter: Adapter;
  readonly info: DeviceInfo;
  /** Frees something, and returns whether there was anything. The allocation that failed is then tried again. */
  onOutOfMemory = (): boolean => false;
  private isQuarantined = false;
  private readonly heaps: Heaps;
  private readonly placements = new Map<GpuResource, Placement>();

  constructor({ backend, adapter, validate = false, memoryBudgetMiB = MAX_BUDGET_MIB }: DeviceOptions = {}) {
    const budget = checkInteger('memoryBudgetMiB', memoryBudgetMiB, 1, MAX_BUDGET_MIB) * 2 ** 20;
    this.adapter = pickAdapter(listAdapters(backend), adapter);
    this.handle = addon.createDevice(this.adapter.backend, this.adapter.index, validate);
    this.info = addon.deviceInfo(this.handle);
    this.heaps = new Heaps(this.handle, budget);
    // D3D12 requires every slot of a bound table to be filled.
    for (let slot = 0; slot < limits.samplers; slot++)
      addon.writeSampler(this.handle, slot, allSamplers[slot] ?? allSamplers[0]);
  }

  get reservedBytes(): number {
    return this.heaps.reservedBytes;
  }

  /** The part of `reservedBytes` that the CPU cannot map. */
  get deviceMemoryBytes(): number {
    return this.heaps.deviceBytes;
  }

  get handleCount(): number {
    return addon.countHandles(this.handle);
  }

  createBuffer(desc: BufferDesc): GpuBuffer {
    const { name, size, memory = 'device' } = desc;
    const placement = this.allocate({ memory, contents: 'buffers' }, addon.bufferRequirements(this.handle, desc));
    return this.own(placement, () => {
      const handle = addon.createBuffer(placement.heap.handle, placement.offset, desc);
      return pin({ kind: 'buffer', handle, name, size, memory });
    });
  }

  createTexture(desc: TextureDesc): GpuTexture {
    const contents = desc.usage.includes('target') ? 'targets' : 'textures';
    const placement = this.allocate({ memory: 'device', contents }, this.requirementsOf(desc));
    return this.own(placement, () => this.placeTexture(desc, placement, 0));
  }

  /** True for a resource from `createBuffer` or `createTexture`, until it is destroyed. */
  owns(resource: GpuResource): boolean {
    return this.placements.has(resource);
  }

  requirementsOf(desc: TextureDesc): MemoryRequirements {
    return addon.textureRequirements(this.handle, desc);
  }

  /** Memory for targets that alias, to fill with `placeTexture` and give back with `freeTargetMemory`. */
  allocateTargetMemory(requirements: MemoryRequirements): Placement {
    return this.allocate({ memory: 'device', contents: 'targets' }, requirements);
  }

  freeTargetMemory(memory: Placement): void {
    if (!this.isQuarantined) this.heaps.free(memory);
  }

  placeTexture(desc: TextureDesc, memory: Placement, offset: number): GpuTexture {
    const handle = addon.createTexture(memory.heap.handle, memory.offset + offset, desc);
    return pin({ ...shapeOf(desc), handle });
  }

  createSwapChain(window: WindowLink, vsync: boolean): Handle<'swap chain'> {
    return addon.createSwapChain(this.handle, window, vsync);
  }

  /** No frame in flight may present to it. */
  destroySwapChain(swapChain: Handle<'swap chain'>): void {
    addon.destroySwapChain(swapChain);
  }

  /** No frame in flight may read that slot. */
  writeBindlessTexture(slot: number, texture: GpuTexture, layer: number): void {
    addon.writeBindlessTexture(this.handle, slot, texture.handle, layer);
  }

  /** Destroys it immediately, so the fence that follows its last use must have completed. */
  destroy(object: GpuResource | Pipeline): void {
    if (this.isQuarantined) return;
    addon.destroy(object.handle);
    if (object.kind === 'pipeline') return;
    const placement = this.placements.get(object);
    this.placements.delete(object);
    if (placement) this.heaps.free(placement);
  }

  /** For when fences can no longer be trusted. Nothing is freed from then on until `dispose`. */
  quarantine(): void {
    this.isQuarantined = true;
  }

  /** Throws what the validation layer has found since the last call. */
  checkFindings(): void {
    throwFindings(addon.takeFindings(this.handle));
  }

  /** Waits for the GPU and destroys everything. Then it throws the validation layer's last findings. */
  dispose(): void {
    throwFindings(addon.destroyDevice(this.handle));
  }

  private allocate(...request: Parameters<Heaps['allocate']>): Placement {
    for (;;) {
      try {
        return this.heaps.allocate(...request);
      } catch (error) {
        if (!(error instanceof FrameplanError && error.code === 'OUT_OF_MEMORY' && this.onOutOfMemory())) throw error;
      }
    }
  }

  private own<Resource extends GpuResource>(placement: Placement, create: () => Resource): Resource {
    try {
      const resource = create();
      this.placements.set(resource, placement);
      return resource;
    } catch (error) {
      this.heaps.free(placement);
      throw error;
    }
  }
}

function throwFindings(findings: string[]): void {
  if (findings.length === 0) return;
  const shown = [...new Set(findings)].slice(0, 5).join('\n');
  throw new FrameplanError('VALIDATION_FAILED', `the validation layer made ${findings.length} findings\n${shown}`);
}

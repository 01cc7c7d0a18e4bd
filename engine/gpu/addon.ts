// A bundler that splits code runs this module's chunk before the entry point's.
import '../common/refuse-bundling.js';
import { createRequire } from 'node:module';
import { FrameplanError } from '../common/errors.js';
import { findAddon } from './addon-path.js';
import type { Kernels } from './kernels.js';
import type { Enumeration, Format, MemoryKind, QueueType, ShaderStage, TextureUsage } from './protocol.js';

/** An integer with a generation, valid on every thread. */
export type Handle<Kind extends string> = number & { readonly kind: Kind };
export type ResourceHandle = Handle<'buffer'> | Handle<'texture'>;

export interface AdapterInfo {
  name: string;
  kind: Enumeration<'AdapterKind'>;
  /** What the adapter lacks. Empty when the engine can use it. */
  missing: string;
  /** The PCI ids. */
  vendorId: number;
  deviceId: number;
  /** The driver's version, as its vendor writes it. */
  driver: string;
}

/** A message of the API's validation layer. Each kind of warning comes once for a device. */
export interface LayerMessage {
  isError: boolean;
  text: string;
}

export interface DeviceInfo {
  dedicatedComputeQueue: boolean;
  dedicatedCopyQueue: boolean;
  /** False when the API's validation layer is off or is not installed. */
  validating: boolean;
  /** The most bytes of a buffer that a shader can bind. */
  largestBinding: number;
}

export interface MemoryRequirements {
  size: number;
  alignment: number;
}

export interface HeapDesc {
  name: string;
  size: number;
  memory: MemoryKind;
  contents: Enumeration<'HeapContents'>;
}

export interface BufferDesc {
  name: string;
  size: number;
  memory?: MemoryKind;
}

export interface TextureDesc {
  name: string;
  format: Format;
  width: number;
  height: number;
  /** Above 1 for a volume. */
  depth?: number;
  layers?: number;
  mips?: number;
  usage: readonly TextureUsage[];
  /** Lets Vulkan keep it exclusive to one queue family, and so compressed. Other queues refuse it. */
  graphicsQueueOnly?: boolean;
}

export interface SamplerDesc {
  magnify: Enumeration<'Filter'>;
  minify: Enumeration<'Filter'>;
  mip: Enumeration<'Filter'>;
  wrapU: Enumeration<'Wrap'>;
  wrapV: Enumeration<'Wrap'>;
  anisotropy?: number;
}

export interface VertexStream {
  stride: number;
  perInstance?: boolean;
  attributes: readonly { location: number; offset: number; format: Enumeration<'VertexFormat'> }[];
}

/** The defaults are triangles, back-face culling, no blending, and a reversed-Z depth test with depth writes. */
export interface RasterState {
  streams?: readonly VertexStream[];
  colorFormats?: readonly Format[];
  depthFormat?: Format;
  topology?: Enumeration<'Topology'>;
  cull?: Enumeration<'CullMode'>;
  blend?: Enumeration<'Blend'>;
  depthCompare?: Enumeration<'Compare'>;
  depthWrite?: boolean;
  depthClamp?: boolean;
  slopeBias?: number;
}

export interface FenceValue {
  fence: Handle<'fence'>;
  value: number;
}

/** Wait, then Execute, then Signal. */
export interface Submission {
  waits?: readonly FenceValue[];
  lists?: readonly Handle<'list'>[];
  signals?: readonly FenceValue[];
}

/** An opaque reference to a window's native handles, from the window addon. */
export type WindowLink = { readonly kind: 'window link' };

type Device = Handle<'device'>;
type PipelineCode<Stages extends ShaderStage> = Record<Stages, Uint8Array> & {
  name: string;
  usedBindings: number;
  /** From `pipelineCacheData`. It is trusted, as shader code is. Creation throws if the driver refuses it. */
  cacheData?: Uint8Array;
};

/** The calls of native/binding. Any thread may make them, except where noted. */
export interface Addon extends Kernels {
  setErrorFactory(make: (code: Enumeration<'ErrorCode'>, detail: string) => Error): void;
  /** Gives the C heap's free pages back to the system. */
  trimHeap(): void;

  listBackends(): string[];
  listAdapters(backend: string): AdapterInfo[];
  /** Linux only. Makes the Vulkan loader see one more driver, on every thread. */
  addVulkanDriver(manifestPath: string): void;
  createDevice(backend: string, adapter: number, validate: boolean): Device;
  deviceInfo(device: Device): DeviceInfo;
  /** The bytes of device memory that the system lets this process use just now, or 0 if it does not say. */
  memoryBudget(device: Device): { budget: number; usage: number };
  takeFindings(device: Device): LayerMessage[];
  countHandles(device: Device): number;
  /** For tests: the device's fences read as they would after its loss. */
  feignDeviceLoss(device: Device): void;
  /** Creating thread only. Waits for the GPU, destroys every handle, and returns the last validation messages. */
  destroyDevice(device: Device): LayerMessage[];

  bufferRequirements(device: Device, desc: BufferDesc): MemoryRequirements;
  textureRequirements(device: Device, desc: TextureDesc): MemoryRequirements;
  createHeap(device: Device, desc: HeapDesc): Handle<'heap'>;
  createBuffer(heap: Handle<'heap'>, offset: number, desc: BufferDesc): Handle<'buffer'>;
  createTexture(heap: Handle<'heap'>, offset: number, desc: TextureDesc): Handle<'texture'>;
  /** These two give the resource memory of its own. */
  createDedicatedBuffer(device: Device, desc: BufferDesc): Handle<'buffer'>;
  createDedicatedTexture(device: Device, desc: TextureDesc): Handle<'texture'>;
  writeBuffer(buffer: Handle<'buffer'>, offset: number, source: NodeJS.TypedArray): void;
  readBuffer(buffer: Handle<'buffer'>, offset: number, destination: NodeJS.TypedArray): void;
  writeBindlessTexture(device: Device, slot: number, texture: Handle<'texture'>, layer: number): void;
  writeSampler(device: Device, slot: number, desc: SamplerDesc): void;
  destroy(handle: ResourceHandle | Handle<'heap' | 'pipeline' | 'fence' | 'fence callback'>): void;

  compileGlsl(stage: ShaderStage, source: string): Uint8Array;
  translateShader(device: Device, stage: ShaderStage, spirv: Uint32Array): Uint8Array;
  createComputePipeline(device: Device, desc: PipelineCode<'compute'>): Handle<'pipeline'>;
  createGraphicsPipeline(
    device: Device,
    desc: PipelineCode<'vertex'> & { fragment?: Uint8Array } & RasterState,
  ): Handle<'pipeline'>;
  /** Identifies the adapter and driver, as far as they decide whether pipeline cache data can be used. */
  pipelineCacheId(device: Device): Uint8Array;
  /** The driver's compiled form of the pipeline. Empty if the driver gives none. */
  pipelineCacheData(pipeline: Handle<'pipeline'>): Uint8Array;

  /** The calling thread owns the allocator and its lists. Only that thread may make the calls in this group. */
  createAllocator(device: Device, queue: QueueType, name: string): Handle<'allocator'>;
  resetAllocator(allocator: Handle<'allocator'>): void;
  destroyAllocator(allocator: Handle<'allocator'>): void;
  openList(allocator: Handle<'allocator'>, name: string): Handle<'list'>;
  record(list: Handle<'list'>, packets: Uint32Array): void;
  closeList(list: Handle<'list'>): void;
  abandonList(list: Handle<'list'>): void;

  /** Grants `submit` to the calling thread alone, for the life of the device. */
  claimQueues(device: Device): void;
  submit(device: Device, queue: QueueType, submission: Submission): void;
  releaseFinished(device: Device): void;

  /** On the window's thread. */
  createSwapChain(device: Device, window: WindowLink, vsync: boolean): Handle<'swap chain'>;
  /** These two are for the thread that holds the queues. */
  configureSwapChain(swapChain: Handle<'swap chain'>, picture: Handle<'texture'>): void;
  present(swapChain: Handle<'swap chain'>): boolean;
  /** Waits for the graphics queue, so flush first. */
  destroySwapChain(swapChain: Handle<'swap chain'>): void;

  createFence(device: Device, name: string): Handle<'fence'>;
  completedValue(fence: Handle<'fence'>): number;
  waitForFence(fence: Handle<'fence'>, value: number, timeoutMs: number): boolean;
  /** Calls back once, on this thread: at that value, at the device's loss, or when the result is destroyed. */
  callAtFence(fence: Handle<'fence'>, value: number, callback: () => void): Handle<'fence callback'>;
  signalFence(fence: Handle<'fence'>, value: number): void;
  readTimestamp(device: Device, queue: QueueType, index: number): number;

  createDoorbell(device: Device): Handle<'doorbell'>;
  ringDoorbell(doorbell: Handle<'doorbell'>): void;
  /** Replaces the earlier request for that fence. */
  ringDoorbellAt(doorbell: Handle<'doorbell'>, fence: Handle<'fence'>, value: number): void;
  waitForDoorbell(doorbell: Handle<'doorbell'>, timeoutMs: number): boolean;
}

export const addonPath = findAddon('frameplan');

function load(): Addon {
  try {
    return createRequire(import.meta.url)(addonPath);
  } catch (cause) {
    throw new FrameplanError('ADDON_MISSING', `${addonPath} did not load: ${String(cause).split('\n')[0]}`, { cause });
  }
}

const native = load();
native.setErrorFactory((code, detail) => new FrameplanError(code, detail));

export const addon: Addon = { ...native };

/** Intercepts some addon calls, and forwards them to `next`. */
type Layer = (next: Addon) => Partial<Addon>;
const layers = new Set<Layer>();

function stackLayers(): void {
  Object.assign(addon, native);
  for (const layer of layers) Object.assign(addon, layer({ ...addon }));
}

/** Intercepts this thread's addon calls, and returns a function that removes the layer. No layer means no overhead. */
export function addLayer(layer: Layer): () => void {
  layers.add(layer);
  stackLayers();
  return () => {
    layers.delete(layer);
    stackLayers();
  };
}

/** The part of the addon that scene jobs call. */
export const kernels: Kernels = addon;

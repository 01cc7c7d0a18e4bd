// The published types need those of Node, which a project may not list.
/// <reference types="node" preserve="true" />
import '../common/refuse-bundling.js';

export type { BufferDesc, Handle, RasterState, TextureDesc, VertexStream } from './addon.js';
export type { Constants } from './command-encoder.js';
export type { DeviceOptions } from './device.js';
export type { Attachment, BufferPart, CommandList, Commands, TexturePart } from './direct/commands.js';
export { type FencePoint, type Gpu, type GpuFence, type GpuSubmission, openGpu } from './direct/open-gpu.js';
export {
  type Allocator,
  attachGpu,
  type GpuPipelineDesc,
  type GpuRecorder,
  type SharedGpu,
} from './direct/recorder.js';
export type { Pipeline } from './pipelines.js';
export type { Format, MemoryKind, QueueType, ResourceState, TextureUsage } from './protocol.js';
export type { GpuBuffer, GpuTexture } from './resources.js';

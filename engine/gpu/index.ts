// The published types need those of Node, which a project may not list.
/// <reference types="node" preserve="true" />
import '../common/refuse-bundling.js';

export type { BufferPart, CommandList, Commands, TexturePart } from './direct/commands.js';
export { type FencePoint, type Gpu, type GpuFence, type GpuSubmission, openGpu } from './direct/open-gpu.js';
export {
  type Allocator,
  attachGpu,
  type GpuPipelineDesc,
  type GpuRecorder,
  type SharedGpu,
} from './direct/recorder.js';
export type { Pipeline } from './pipelines.js';
export type { GpuBuffer, GpuTexture } from './resources.js';

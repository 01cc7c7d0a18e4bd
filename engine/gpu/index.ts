// The published types need those of Node, which a project may not list.
/// <reference types="node" preserve="true" />
export type { CommandList, Commands } from './direct-commands.js';
export { type Allocator, type FencePoint, type Gpu, type GpuFence, openGpu } from './direct-gpu.js';
export type { GpuBuffer, GpuTexture } from './resources.js';

// What an example in the manual or in a TSDoc comment may use without showing where it came from.
import type * as frameplan from 'frameplan';
import type { Allocator, Gpu, GpuFence, GpuTexture } from 'frameplan/gpu';
import type { Gamepad, Input, Window } from 'frameplan/window';

declare global {
  const engine: frameplan.Engine;
  const scene: frameplan.Scene;
  const camera: frameplan.Camera;
  const mesh: frameplan.Mesh;
  const material: frameplan.Material;
  const fleet: frameplan.Group;
  const fox: frameplan.Model;
  const model: frameplan.Model;
  const emitter: frameplan.Emitter;
  const decal: frameplan.Decal;
  const still: frameplan.Still;
  const runner: frameplan.ModelInstance;
  const image: frameplan.Image;
  const shapes: typeof frameplan.shapes;
  const jointMatrices: Float32Array;
  const size: [number, number];
  const width: number;
  const height: number;
  const use: typeof frameplan.use;
  const createEngine: typeof frameplan.createEngine;
  const createImage: typeof frameplan.createImage;
  const openWindow: typeof import('frameplan/window').openWindow;
  const openGpu: typeof import('frameplan/gpu').openGpu;
  const attachGpu: typeof import('frameplan/gpu').attachGpu;
  const truck: frameplan.SceneObject;
  const row: number;
  const texture: frameplan.Texture;
  const atlas: frameplan.Atlas;
  const overlay: frameplan.Overlay;
  const window: Window;
  const input: Input;
  const gamepad: Gamepad;
  function simulate(): void;

  // In a system, a pass's `declare`, and a pass's module.
  const batch: frameplan.SystemBatch;
  const graph: frameplan.SceneGraph;
  const pipeline: frameplan.Pipeline;
  const buffer: frameplan.GpuBuffer;
  const context: frameplan.PassContext<unknown>;
  const commands: frameplan.CommandEncoder;
  const resources: Record<'color', frameplan.TextureView> &
    Record<'vertices' | 'indices' | 'counts' | 'texels', frameplan.BufferRange>;

  // With `frameplan/gpu`.
  const gpu: Gpu;
  const allocator: Allocator;
  const fence: GpuFence;
  const staging: frameplan.GpuBuffer;
  const gpuTexture: GpuTexture;
}

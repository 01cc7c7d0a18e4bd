// Sizes that the plan and the workers' blocks agree on.
import type { FrameBufferRange } from '../../frame/plan/declarations.js';
import { FRAME_CONSTANTS } from '../../frame/plan/declarations.js';

/** Offsets and sizes among one view's uniform blocks. `unjitteredView` is `view` without the jitter. */
const viewBlocks = { view: [0, 1024], unjitteredView: [1024, 1024] } as const;
const BYTES_PER_VIEW = 2048;
export type ViewBlock = keyof typeof viewBlocks;

export function viewBlockOf(viewIndex: number, name: ViewBlock): FrameBufferRange {
  const [offset, size] = viewBlocks[name];
  return { buffer: FRAME_CONSTANTS, offset: viewIndex * BYTES_PER_VIEW + offset, size };
}

const TILE_PIXELS = 32;
/** Along each axis. A larger picture has larger tiles. */
const MAX_TILES = 96;
/** Also in glsl/clusters.glsl. */
export const BLOCK_LIGHTS = 1024;

/** The number of light cluster tiles along one axis. */
export const tilesAlong = (pixels: number): number => Math.min(Math.ceil(pixels / TILE_PIXELS), MAX_TILES);
export const lightBlocksFor = (lights: number): number => Math.max(Math.ceil(lights / BLOCK_LIGHTS), 1);

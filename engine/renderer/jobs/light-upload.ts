// Sends the lights that reach into one view, and chooses those that get a shadow.
import { sharedArray } from '../../common/shared-array.js';
import type { PassContext } from '../../frame/plan/declarations.js';
import { kernels } from '../../gpu/addon.js';
import type { BufferRange } from '../../gpu/resources.js';
import { rangeOf } from '../../gpu/resources.js';
import { CELL_ROWS } from '../../scene/storage/columns.js';
import { LIGHT_WORDS } from '../../scene/storage/world.js';
import { MAX_TILES } from '../passes/lamp-shadows/lamp-atlas.js';
import { placeLamps } from '../passes/lamp-shadows/place-lamps.js';
import type { ViewValues } from './view-values.js';
import { cameraOf } from './view-values.js';

/** Where `Lights` in lights.glsl has its tiles, and its lights. */
const FIRST_TILE_WORD = 4;
export const LIGHT_HEADER_WORDS = FIRST_TILE_WORD + MAX_TILES * 4;
/** Past this many lights, ranges grow no more, since a scene with so many spreads them out. */
const MAX_CROWDING = 256;
/** In metres. Only the GPU knows an automatic exposure, and it may open up for the dimmest light. */
const LEAST_AUTO_RANGE = 30;

/** This worker's scratch. */
let packed: Float32Array = new Float32Array(0);

/**
 * A light with no range ends where it is too faint to see at this exposure, and later where many add up. The scale goes
 * by steps, so that cached shadows last through a fade.
 */
function defaultRangesOf({ pose, lists }: ViewValues) {
  const { lightCells, lightCellCount } = lists.source.world;
  let lights = 1;
  for (let cell = 0; cell < lightCellCount && lights < MAX_CROWDING; cell++) lights += lightCells.count[cell];
  const crowding = Math.floor(Math.log2(Math.min(lights, MAX_CROWDING)) / 2);
  const stops = crowding - Math.round(pose.isAutoExposed ? Math.min(pose.ev100, 0) : pose.ev100);
  return {
    rangeScale: 2 ** (Math.min(Math.max(stops, -60), 60) / 2),
    leastRange: pose.isAutoExposed ? LEAST_AUTO_RANGE : 0,
  };
}

export default function uploadLights({
  commands,
  resources,
  upload,
  values,
}: PassContext<undefined, ViewValues>): void {
  const { world } = values.lists.source;
  const mostWords = LIGHT_HEADER_WORDS + world.lightCellCount * CELL_ROWS * LIGHT_WORDS;
  if (packed.length < mostWords) packed = sharedArray(Float32Array, mostWords);
  const view = { planes: cameraOf(values).planes, layers: values.layers, ...defaultRangesOf(values) };
  const count = kernels.cullLights(world, view, packed.subarray(LIGHT_HEADER_WORDS));
  const lights = packed.subarray(0, LIGHT_HEADER_WORDS + count * LIGHT_WORDS);
  new Uint32Array(packed.buffer)[0] = count;
  placeLamps(lights.subarray(LIGHT_HEADER_WORDS), lights.subarray(FIRST_TILE_WORD), values);
  commands.copyBuffer(upload(lights), rangeOf((resources.lights as BufferRange).buffer, 0, lights.byteLength));
}

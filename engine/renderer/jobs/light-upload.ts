// Sends the lights that reach into one view.
import { sharedArray } from '../../common/shared-array.js';
import type { PassContext } from '../../frame/plan/declarations.js';
import { kernels } from '../../gpu/addon.js';
import type { BufferRange } from '../../gpu/resources.js';
import { rangeOf } from '../../gpu/resources.js';
import { LightWord } from '../../scene/light-shapes.js';
import { CELL_ROWS } from '../../scene/storage/columns.js';
import { LIGHT_WORDS } from '../../scene/storage/world.js';
import { MAX_TILES, type ShadowedLamps } from '../passes/lamp-shadows/lamp-atlas.js';
import { lightViewOf } from './light-view.js';
import type { ViewValues } from './view-values.js';

/** Where `Lights` in lights.glsl has its tiles, and its lights. */
const FIRST_TILE_WORD = 4;
export const LIGHT_HEADER_WORDS = FIRST_TILE_WORD + MAX_TILES * 4;

/** This worker's scratch. */
let packed: Float32Array = new Float32Array(0);

/** The kernel leaves each light's index in the world in its record, and they ascend. */
function recordOf(records: Float32Array, index: number): number {
  let [first, end] = [0, records.length / LIGHT_WORDS];
  while (end - first > 1) {
    const middle = (first + end) >> 1;
    if (records[middle * LIGHT_WORDS + LightWord.index] > index) end = middle;
    else first = middle;
  }
  return first * LIGHT_WORDS;
}

function giveShadows(records: Float32Array, shadowed: ShadowedLamps): void {
  for (let from = 0; from < shadowed.counts[0] * LIGHT_WORDS; from += LIGHT_WORDS) {
    const index = shadowed.records[from + LightWord.index];
    const at = recordOf(records, index);
    // In single precision the kernel may find it just out of view.
    if (records[at + LightWord.index] === index) records.set(shadowed.records.subarray(from, from + LIGHT_WORDS), at);
  }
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
  const count = kernels.cullLights(world, lightViewOf(values), packed.subarray(LIGHT_HEADER_WORDS));
  const lights = packed.subarray(0, LIGHT_HEADER_WORDS + count * LIGHT_WORDS);
  new Uint32Array(packed.buffer)[0] = count;
  lights.set(values.lists.shadowedLamps.places, FIRST_TILE_WORD);
  giveShadows(lights.subarray(LIGHT_HEADER_WORDS), values.lists.shadowedLamps);
  commands.copyBuffer(upload(lights), rangeOf((resources.lights as BufferRange).buffer, 0, lights.byteLength));
}

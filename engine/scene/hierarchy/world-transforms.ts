// Multiplies the hierarchy out, in doubles. The workers and the app thread both use it, so they get the same numbers.

import { FIRST_LAYER } from '../layers.js';
import type { Columns } from '../storage/columns.js';
import { parentIn } from './child-lists.js';
import {
  FLAGS,
  Flag,
  LAYERS,
  LOCAL_WORDS,
  type nodeLayout,
  POSITION,
  ROTATION,
  SCALE,
  STATE_WORDS,
} from './node-layout.js';

export type NodeColumns = Columns<typeof nodeLayout>;

/**
 * A `world` row: four columns of three, then the inherited layers, 1 if the node and all above it are visible, and 1 if
 * they all cast shadows.
 */
export const TRANSLATION = 9;
export const WORLD_LAYERS = 12;
export const SHOWN = 13;
export const CASTS_SHADOW = 14;
export const WORLD_WORDS = 15;

/** The row of NO_NODE. */
export const WORLD_FRAME: readonly number[] = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, FIRST_LAYER, 1, 1];

const MIN_SQUARE = 1e-300;

/** The length of the quaternion at `at`. `Math.hypot` is slow, so it serves only where the squares are out of range. */
export function quaternionLength(local: Float64Array, at: number): number {
  const x = local[at];
  const y = local[at + 1];
  const z = local[at + 2];
  const w = local[at + 3];
  const square = x * x + y * y + z * z + w * w;
  return square > MIN_SQUARE && square < Number.POSITIVE_INFINITY ? Math.sqrt(square) : Math.hypot(x, y, z, w);
}

/** Fills the node's `world` row from its parent's. It writes only final values, so two workers may do so at once. */
export function multiplyOut(columns: NodeColumns, node: number, world: Float64Array): void {
  multiplyRow(columns, node, world, parentIn(columns.links, node) * WORLD_WORDS, node * WORLD_WORDS);
}

/** The row at `to` becomes the row at `above` times the node's own transform. */
export function multiplyRow(
  { local, state }: NodeColumns,
  node: number,
  world: Float64Array,
  above: number,
  to: number,
): void {
  const from = node * LOCAL_WORDS;

  const length = quaternionLength(local, from + ROTATION);
  const x = local[from + ROTATION] / length;
  const y = local[from + ROTATION + 1] / length;
  const z = local[from + ROTATION + 2] / length;
  const w = local[from + ROTATION + 3] / length;
  const scaleX = local[from + SCALE];
  const scaleY = local[from + SCALE + 1];
  const scaleZ = local[from + SCALE + 2];
  const m00 = (1 - 2 * (y * y + z * z)) * scaleX;
  const m10 = 2 * (x * y + z * w) * scaleX;
  const m20 = 2 * (x * z - y * w) * scaleX;
  const m01 = 2 * (x * y - z * w) * scaleY;
  const m11 = (1 - 2 * (x * x + z * z)) * scaleY;
  const m21 = 2 * (y * z + x * w) * scaleY;
  const m02 = 2 * (x * z + y * w) * scaleZ;
  const m12 = 2 * (y * z - x * w) * scaleZ;
  const m22 = (1 - 2 * (x * x + y * y)) * scaleZ;
  const m03 = local[from + POSITION];
  const m13 = local[from + POSITION + 1];
  const m23 = local[from + POSITION + 2];

  for (let line = 0; line < 3; line++) {
    const a = world[above + line];
    const b = world[above + 3 + line];
    const c = world[above + 6 + line];
    world[to + line] = a * m00 + b * m10 + c * m20;
    world[to + 3 + line] = a * m01 + b * m11 + c * m21;
    world[to + 6 + line] = a * m02 + b * m12 + c * m22;
    world[to + TRANSLATION + line] = a * m03 + b * m13 + c * m23 + world[above + TRANSLATION + line];
  }
  const flags = state[node * STATE_WORDS + FLAGS];
  world[to + WORLD_LAYERS] = flags & Flag.ownLayers ? state[node * STATE_WORDS + LAYERS] : world[above + WORLD_LAYERS];
  world[to + SHOWN] = flags & Flag.visible ? world[above + SHOWN] : 0;
  world[to + CASTS_SHADOW] = flags & Flag.castsShadow ? world[above + CASTS_SHADOW] : 0;
}

/** Turns a direction, in place, from the frame of the `world` row at `at` into a unit vector in the world. */
export function turnDirection(world: Float64Array, at: number, direction: Float64Array): void {
  const x = world[at] * direction[0] + world[at + 3] * direction[1] + world[at + 6] * direction[2];
  const y = world[at + 1] * direction[0] + world[at + 4] * direction[1] + world[at + 7] * direction[2];
  const z = world[at + 2] * direction[0] + world[at + 5] * direction[1] + world[at + 8] * direction[2];
  let length = Math.hypot(x, y, z);
  if (length > 0 && length < Number.POSITIVE_INFINITY) {
    direction[0] = x;
    direction[1] = y;
    direction[2] = z;
  } else {
    // A scale of zero leaves no direction, so fall back to the local one.
    length = Math.hypot(direction[0], direction[1], direction[2]);
  }
  for (let axis = 0; axis < 3; axis++) direction[axis] /= length;
}

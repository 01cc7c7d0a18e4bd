// Orders the visible blended objects. The sort is global, so one worker does all of it.

import type { Vec3 } from '../../../common/values.js';
import { DRAW_WORDS, type DrawList } from '../../../scene/jobs/draw-list.js';

/** How many orders a layer can have. Also in layers.glsl. */
const ORDERS = 2 ** 18;

export interface DrawOrder {
  /** From far to near: where each instance's draw is in the list. */
  draws: Uint32Array;
  /** For each of those, its object and the first of its orders. */
  instances: Uint32Array;
  /** How many orders each object has for its triangles. */
  ordersEach: number;
}

/** This worker's scratch: for each instance in the list its object, its draw and its depth, and then their order. */
let [objects, drawOf, ranked] = [0, 1, 2].map(() => new Uint32Array(0));
let depths = new Float64Array(0);

export const instanceCountOf = ({ counts }: DrawList): number =>
  counts.reduce((sum, count, at) => sum + count * (at % 2), 0);

/** Sorts back to front by bounding sphere centre. The object index breaks ties. */
function rank(list: DrawList, sphere: Float32Array, [x, y, z]: Vec3): Uint32Array {
  const { partitions, draws, instances, counts } = list;
  const total = instanceCountOf(list);
  if (ranked.length < total) {
    [objects, drawOf, ranked] = [0, 1, 2].map(() => new Uint32Array(total * 2));
    depths = new Float64Array(total * 2);
  }
  for (let partition = 0, index = 0; partition < partitions; partition++) {
    const first = partition * list.drawsEach * DRAW_WORDS;
    let instance = partition * list.instancesEach;
    for (let at = first; at < first + counts[partition * 2] * DRAW_WORDS; at += DRAW_WORDS) {
      for (const end = index + draws[at + 2]; index < end; index++) {
        const object = instances[instance++];
        objects[index] = object;
        drawOf[index] = at;
        depths[index] = sphere[object * 4] * x + sphere[object * 4 + 1] * y + sphere[object * 4 + 2] * z;
        ranked[index] = index;
      }
    }
  }
  return ranked.subarray(0, total).sort((a, b) => depths[b] - depths[a] || objects[a] - objects[b]);
}

function positionIn(ascending: Uint32Array, value: number): number {
  let [first, end] = [0, ascending.length];
  while (end - first > 1) {
    const middle = (first + end) >> 1;
    if (ascending[middle] > value) end = middle;
    else first = middle;
  }
  return first;
}

/** Depth orders the draws, for the tail. Coplanar layers go by the objects' indices, which no camera changes. */
export function drawOrderOf(list: DrawList, sphere: Float32Array, forward: Vec3): DrawOrder {
  const order = rank(list, sphere, forward);
  const ascending = objects.slice(0, order.length).sort();
  const ordersEach = Math.max(Math.floor(ORDERS / order.length), 1);
  const instances = new Uint32Array(order.length * 2);
  for (let at = 0; at < order.length; at++) {
    const object = objects[order[at]];
    instances[at * 2] = object;
    instances[at * 2 + 1] = (positionIn(ascending, object) * ordersEach) % ORDERS;
  }
  return { draws: order.map((index) => drawOf[index]), instances, ordersEach };
}

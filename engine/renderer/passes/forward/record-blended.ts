// Sorts and draws the visible blended objects. The sort is global, so one worker does all of it.

import type { Vec3 } from '../../../common/values.js';
import type { PassContext } from '../../../frame/plan/declarations.js';
import type { TextureView } from '../../../gpu/resources.js';
import { DRAW_WORDS, type DrawList } from '../../../scene/jobs/draw-list.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { cameraOf } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import type { MeshPass } from '../draws/mesh-pass.js';
import { MeshRecorder } from './mesh-recorder.js';

/** This worker's scratch: for each instance in the list its object, its draw and its depth, and then their order. */
let [objects, drawOf, ranked] = [0, 1, 2].map(() => new Uint32Array(0));
let depths = new Float64Array(0);

/** Sorts back to front by bounding sphere centre. The object index breaks ties. */
function rank(list: DrawList, sphere: Float32Array, [x, y, z]: Vec3): Uint32Array {
  const { partitions, draws, instances, counts } = list;
  const total = counts.reduce((sum, count, at) => sum + count * (at % 2), 0);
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

export default function recordBlended(context: PassContext<MeshPass, ViewValues>): void {
  const { commands, resources, params: meshPass, values } = context;
  const [list, source] = [listOf(values.lists, 'blended'), values.lists.source];
  const order = rank(list, source.world.objects.sphere, cameraOf(values).forward);
  if (order.length === 0) return;

  commands.beginRendering({
    colors: [{ view: resources.color as TextureView }],
    depth: { view: resources.depth as TextureView, readOnly: true },
  });
  const recorder = new MeshRecorder(context, meshPass, source, context.upload(order.map((index) => objects[index])));
  const { draws } = list;
  const isAlike = (a: number, b: number) => draws[a] === draws[b] && draws[a + 1] === draws[b + 1];
  for (let first = 0, end = 0; first < order.length; first = end) {
    const at = drawOf[order[first]];
    while (end < order.length && isAlike(drawOf[order[end]], at)) end++;
    recorder.drawBackToFront(draws[at], draws[at + 1], end - first, first);
  }
  commands.endRendering();
}

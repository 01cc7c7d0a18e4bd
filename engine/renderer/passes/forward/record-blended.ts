// Records one sweep over the visible blended objects.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { cameraOf } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import type { MeshPass } from '../draws/mesh-pass.js';
import { MeshRecorder } from '../draws/mesh-recorder.js';
import { drawOrderOf } from './draw-order.js';

export interface SweepParams {
  meshPass: MeshPass;
  /** The names of its colour targets among the pass's uses. */
  targets: string[];
}

export default function recordBlended(context: PassContext<SweepParams, ViewValues>): void {
  const { commands, resources, params, values } = context;
  const [list, source] = [listOf(values.lists, 'blended'), values.lists.source];
  const order = drawOrderOf(list, source.world.objects.sphere, cameraOf(values).forward);
  if (order.draws.length === 0) return;

  commands.beginRendering({
    colors: params.targets.map((name) => ({ view: resources[name] as TextureView })),
    depth: { view: resources.depth as TextureView, readOnly: true },
  });
  const { previousCapacity, previousPoseRows } = values;
  const recorder = new MeshRecorder(context, params.meshPass, source, context.upload(order.instances));
  recorder.setConstants({ ordersEach: order.ordersEach, previousCapacity, previousPoseRows });
  const { draws } = list;
  const isAlike = (a: number, b: number) => draws[a] === draws[b] && draws[a + 1] === draws[b + 1];
  for (let first = 0, end = 0; first < order.draws.length; first = end) {
    const at = order.draws[first];
    while (end < order.draws.length && isAlike(order.draws[end], at)) end++;
    recorder.drawBackToFront(draws[at], draws[at + 1], end - first, first);
  }
  commands.endRendering();
}

// Sends the lights that reach into one view, and chooses those that get a shadow.
import type { PassContext } from '../../frame/plan/declarations.js';
import type { BufferRange } from '../../gpu/resources.js';
import { rangeOf } from '../../gpu/resources.js';
import { packVisibleLights } from '../../scene/jobs/visible-lights.js';
import type { ViewValues } from './view-values.js';
import { cameraOf } from './view-values.js';

export default function uploadLights({
  commands,
  resources,
  upload,
  values,
}: PassContext<undefined, ViewValues>): void {
  const { lists, layers, effects } = values;
  const { planes, position: eye } = cameraOf(values);
  const params = { planes, eye, layers, shadowed: effects.spotShadows?.count ?? 0 };
  const lights = packVisibleLights(lists.source.world, params, lists.shadowedLights);
  commands.copyBuffer(upload(lights), rangeOf((resources.lights as BufferRange).buffer, 0, lights.byteLength));
}

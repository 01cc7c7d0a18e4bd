// Records any of the ground's three dispatches.

import type { PassContext } from '../../../frame/plan/declarations.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { Ground } from '../../../scene/environment.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { groundViewsOf } from './ground-views.js';

export default function recordGround({
  commands,
  resources,
  upload,
  params,
  values,
}: PassContext<MeshPass, ViewValues>) {
  const { matrices, centre, hasSun } = groundViewsOf(values);
  const { radius, opacity, edgeFade } = values.surroundings.ground as Ground;
  commands.setPipeline(variantOf(values.lists.source, params, undefined, 0));
  if (resources.skyMaps) {
    commands.bind({ ...resources, skyViews: upload(Float32Array.from(matrices.flatMap((matrix) => [...matrix]))) });
    commands.setConstants({ centre, radius, hasSun: hasSun ? 1 : 0 });
  } else {
    commands.bind(resources);
    if (resources.shadow) commands.setConstants({ centre, radius, opacity, edgeFade });
  }
  const { width, height } = (resources.result as TextureView).texture;
  commands.dispatchThreads(width, height);
}

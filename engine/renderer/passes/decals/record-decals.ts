import type { PassContext } from '../../../frame/plan/declarations.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { CullSource } from '../../../scene/jobs/culling.js';
import { type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { packObjectLayers } from './object-layers.js';

export interface DecalDispatch {
  source: CullSource;
  decalCount: number;
  /** The view's. */
  layers: number;
}

export default function recordDecals({
  commands,
  resources,
  params,
  values,
  upload,
}: PassContext<MeshPass, DecalDispatch>) {
  const { source, ...constants } = values;
  const { width, height } = (resources.albedo as TextureView).texture;
  commands.setPipeline(variantOf(source, params, undefined, 0));
  commands.bind({ ...resources, objectLayers: upload(packObjectLayers(source.world)) });
  commands.setConstants(constants);
  commands.dispatchThreads(width, height);
}

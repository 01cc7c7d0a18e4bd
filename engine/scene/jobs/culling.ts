// Culls one partition for one view, chooses levels of detail, and batches what is left into instanced draws.

import type { Vec3 } from '../../common/values.js';
import { kernels } from '../../gpu/addon.js';
import type { DrawSource } from '../../resources/library.js';
import type { WorldView } from '../storage/world.js';
import type { DrawList } from './draw-list.js';

export interface CullView {
  planes: Float32Array;
  /** Levels of detail follow the camera in every view, so that a shadow matches its caster. */
  eye: Vec3;
  layers: number;
  /** Objects with a smaller radius are left out, such as those under a shadow map's texel. */
  smallestRadius?: number;
  /** The materials' column that says how each is drawn in this view, if at all. */
  pipelineKeys: 'anyKey' | 'opaqueKey' | 'blendedKey' | 'depthKey';
}

/** What every view of a frame is culled from. */
export interface CullSource extends DrawSource {
  world: WorldView;
}

export interface CullParams {
  source: CullSource;
  view: CullView;
  list: DrawList;
}

/** This worker's scratch. */
const eye = new Float32Array(3);

export function cullPartition({ source, view, list }: CullParams, partition: number): void {
  const { planes, layers, smallestRadius } = view;
  eye.set(view.eye);
  const pipelineKeys = source.materials[view.pipelineKeys];
  const keyCount = source.pipelineKeys.length;
  kernels.cullObjects(source, { planes, eye, layers, smallestRadius, pipelineKeys, keyCount }, list, partition);
}

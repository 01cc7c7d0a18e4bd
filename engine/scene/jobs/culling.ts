// Culls one partition for one view, chooses levels of detail, and batches what is left into instanced draws.

import { kernels } from '../../gpu/addon.js';
import type { DrawSource } from '../../resources/library.js';
import type { WorldView } from '../storage/world.js';
import { undoGeneratedLevels } from './displaced.js';
import type { DrawList } from './draw-list.js';
import { type LodView, lodLimitsFor } from './lod-view.js';

export interface CullView {
  planes: Float32Array;
  lod: LodView;
  layers: number;
  /** Objects with a smaller radius are left out, such as those under a shadow map's texel. */
  smallestRadius?: number;
  /** Replaces the world's, to leave out the cells that are empty in it. */
  cellBounds?: Float32Array;
  /** The materials' column that says how each is drawn in this view, if at all. */
  pipelineKeys: 'anyKey' | 'opaqueKey' | 'blendedKey' | 'depthKey' | 'tintKey';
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
  const { planes, lod, layers, smallestRadius, cellBounds } = view;
  eye.set(lod.eye);
  const { meshCount } = source;
  const world = cellBounds ? { ...source.world, cells: { ...source.world.cells, bounds: cellBounds } } : source.world;
  const { coarser, lastLimit } = source.meshes;
  const pipelineKeys = source.materials[view.pipelineKeys];
  const keyCount = source.pipelineKeys.length;
  const isShadowMap = view.pipelineKeys === 'depthKey' || view.pipelineKeys === 'tintKey';
  kernels.cullObjects(
    { world, meshCount, meshes: { coarser, lodLimit: lodLimitsFor(lod, source), lastLimit } },
    {
      planes,
      eye,
      lodScale: lod.scale,
      lodOffset: lod.offset,
      layers,
      isShadowMap,
      smallestRadius,
      pipelineKeys,
      keyCount,
    },
    list,
    partition,
  );
  if (source.hasDisplacement) undoGeneratedLevels(source, list, partition);
}

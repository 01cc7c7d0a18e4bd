// Matches a frame's shadow views with the layers of a cache texture, on a worker.

import { PLANE_COUNT } from '../../../scene/jobs/frustum.js';
import type { LodView } from '../../../scene/jobs/lod-view.js';
import { BOUNDS_WORDS, type CacheLayers, KEY_WORDS, LOD_WORDS, NONE } from './cache-state.js';
import type { ShadowView } from './shadow-views.js';

/** As the camera moves, a layer's levels of detail are chosen again after this many frames. */
const LOD_LIFETIME_FRAMES = 16;
const PLANE_WORDS = PLANE_COUNT * 4;

/** A layer that this frame could draw. The one that was drawn longest ago goes first. */
export interface Redraw {
  layers: CacheLayers;
  viewport: number;
  layer: number;
  drawnAt: number;
}

const lodWordsOf = ({ eye, scale, offset }: LodView) => [eye[0], eye[1], eye[2], scale, offset];

function touches(planes: Float32Array, first: number, bounds: Float32Array, at: number): boolean {
  for (let plane = first; plane < first + PLANE_WORDS; plane += 4) {
    let farthest = planes[plane + 3];
    for (let axis = 0; axis < 3; axis++)
      farthest += Math.max(planes[plane + axis] * bounds[at + axis], planes[plane + axis] * bounds[at + 3 + axis]);
    if (farthest < 0) return false;
  }
  return true;
}

/** Empties the layers that the cell's box reaches into. */
export function invalidateLayers({ planes, drawnAt }: CacheLayers, bounds: Float32Array, cell: number): void {
  const at = cell * BOUNDS_WORDS;
  const isEmpty = bounds[at + 6] === 0;
  for (let layer = 0; layer < drawnAt.length && !isEmpty; layer++)
    if (drawnAt[layer] > 0 && touches(planes, layer * PLANE_WORDS, bounds, at)) drawnAt[layer] = 0;
}

function layerWith({ keys, drawnAt }: CacheLayers, { matrix, range }: ShadowView): number {
  for (let layer = 0; layer < drawnAt.length; layer++) {
    let word = 0;
    while (word < 16 && keys[layer * KEY_WORDS + word] === matrix[word]) word++;
    if (word === 16 && keys[layer * KEY_WORDS + word] === range) return layer;
  }
  return NONE;
}

/**
 * Chooses the layer that each viewport starts from, and adds the stale ones to `redraws`. A new view only reserves a
 * layer, so nothing is cached for a light that moves in every frame.
 */
export function matchLayers(
  layers: CacheLayers,
  views: readonly ShadowView[],
  { age, lod }: { age: number; lod: LodView },
  redraws: Redraw[],
): void {
  const { keys, planes, lods, restored } = layers;
  const lodWords = lodWordsOf(lod);
  const matched = views.map((view) => layerWith(layers, view));
  restored.fill(NONE);
  layers.redrawn.fill(NONE);
  for (let viewport = 0, free = 0; viewport < views.length; viewport++) {
    const layer = matched[viewport];
    if (layer === NONE) {
      while (matched.includes(free)) free++;
      keys.set(views[viewport].matrix, free * KEY_WORDS);
      keys[free * KEY_WORDS + 16] = views[viewport].range;
      planes.set(views[viewport].planes(), free * PLANE_WORDS);
      layers.drawnAt[free++] = 0;
      continue;
    }
    const drawnAt = layers.drawnAt[layer];
    if (drawnAt > 0) restored[viewport] = layer;
    const isOld = age - drawnAt >= LOD_LIFETIME_FRAMES;
    if (drawnAt === 0 || (isOld && lodWords.some((word, at) => word !== lods[layer * LOD_WORDS + at])))
      redraws.push({ layers, viewport, layer, drawnAt });
  }
}

export function startRedraw({ layers, viewport, layer }: Redraw, age: number, lod: LodView): void {
  layers.redrawn.set([viewport, layer]);
  layers.lods.set(lodWordsOf(lod), layer * LOD_WORDS);
  layers.drawnAt[layer] = age;
}

export const planesOf = ({ planes }: CacheLayers, layer: number): Float32Array =>
  planes.subarray(layer * PLANE_WORDS, (layer + 1) * PLANE_WORDS);

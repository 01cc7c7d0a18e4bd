// Matches a frame's shadow views with the entries of a cache buffer, on a worker.

import { PLANE_COUNT } from '../../../scene/jobs/frustum.js';
import type { LodView } from '../../../scene/jobs/lod-view.js';
import type { ShadowView } from '../shadow/shadow-views.js';
import { BOUNDS_WORDS, type CacheEntries, KEY_WORDS, LOD_WORDS, NONE } from './cache-state.js';

/** An entry is drawn again after this many frames, if the camera has changed its levels of detail or its casters sway. */
const LIFETIME_FRAMES = 16;
const PLANE_WORDS = PLANE_COUNT * 4;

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

/** Empties the entries that the cell's box reaches into. */
export function invalidateEntries({ planes, drawnAt }: CacheEntries, bounds: Float32Array, cell: number): void {
  const at = cell * BOUNDS_WORDS;
  const isEmpty = bounds[at + 6] === 0;
  for (let entry = 0; entry < drawnAt.length && !isEmpty; entry++)
    if (drawnAt[entry] > 0 && touches(planes, entry * PLANE_WORDS, bounds, at)) drawnAt[entry] = 0;
}

function isEntryOf({ keys, lengths }: CacheEntries, entry: number, { matrix, range, size }: ShadowView): boolean {
  if (lengths[entry] !== size * size) return false;
  // From the end, where the light's position is.
  for (let word = 15; word >= 0; word--) if (keys[entry * KEY_WORDS + word] !== matrix[word]) return false;
  return keys[entry * KEY_WORDS + 16] === range;
}

function entryWith(entries: CacheEntries, view: ShadowView): number {
  for (let entry = 0; entry < entries.lengths.length; entry++) if (isEntryOf(entries, entry, view)) return entry;
  return NONE;
}

/**
 * The aligned place for a new entry that displaces the least of those in use. Lengths go by powers of four, and all of
 * a frame's views fit, so there is a place with only smaller entries in it.
 */
function placeFor({ starts, lengths, capacity }: CacheEntries, length: number, inUse: ReadonlySet<number>): number {
  const costs = new Array<number>(Math.floor(capacity / length)).fill(0);
  for (let entry = 0; entry < lengths.length; entry++) {
    const cost = !inUse.has(entry) ? lengths[entry] / capacity : lengths[entry] < length ? lengths[entry] : capacity;
    for (let at = Math.floor(starts[entry] / length); at * length < starts[entry] + lengths[entry]; at++)
      costs[at] += cost;
  }
  return costs.indexOf(Math.min(...costs)) * length;
}

/** Gives the view an empty entry, and frees those that were in its way. */
function reserve(entries: CacheEntries, view: ShadowView, inUse: Set<number>): void {
  const { keys, starts, lengths } = entries;
  const length = view.size ** 2;
  const start = placeFor(entries, length, inUse);
  for (let entry = 0; entry < lengths.length; entry++) {
    if (starts[entry] >= start + length || starts[entry] + lengths[entry] <= start) continue;
    lengths[entry] = 0;
    inUse.delete(entry);
  }
  const entry = lengths.includes(0) ? lengths.indexOf(0) : lengths.findIndex((_, each) => !inUse.has(each));
  inUse.add(entry);
  [starts[entry], lengths[entry], entries.drawnAt[entry]] = [start, length, 0];
  keys.set(view.matrix, entry * KEY_WORDS);
  keys[entry * KEY_WORDS + 16] = view.range;
  entries.planes.set(view.planes(), entry * PLANE_WORDS);
}

/**
 * Chooses the entry that each viewport starts from, and the stalest to draw again: only one, so that filling the cache
 * makes no slow frame. A new view only reserves an entry, so nothing is cached for a light that moves in every frame.
 * `views` go from the largest to the smallest.
 */
export function matchEntries(
  entries: CacheEntries,
  views: readonly ShadowView[],
  age: number,
  lod: LodView,
  hasSway: boolean,
): void {
  const { lods, drawnAt, restored, redrawn } = entries;
  const lodWords = lodWordsOf(lod);
  const matched = views.map((view) => entryWith(entries, view));
  const inUse = new Set(matched);
  restored.fill(NONE);
  redrawn.fill(NONE);
  for (let viewport = 0; viewport < views.length; viewport++) {
    const entry = matched[viewport];
    // A larger view may have displaced it.
    if (entry === NONE || !isEntryOf(entries, entry, views[viewport])) {
      reserve(entries, views[viewport], inUse);
      continue;
    }
    if (drawnAt[entry] > 0) restored[viewport] = entry;
    const isOld = age - drawnAt[entry] >= LIFETIME_FRAMES;
    const hasChanged = hasSway || lodWords.some((word, at) => word !== lods[entry * LOD_WORDS + at]);
    const isStale = drawnAt[entry] === 0 || (isOld && hasChanged);
    if (isStale && (redrawn[0] === NONE || drawnAt[entry] < drawnAt[redrawn[1]])) redrawn.set([viewport, entry]);
  }
  if (redrawn[0] === NONE) return;
  lods.set(lodWords, redrawn[1] * LOD_WORDS);
  drawnAt[redrawn[1]] = age;
}

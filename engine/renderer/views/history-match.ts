// Decides which history is whose, among views that have the same scene, camera, size, layers and target.

import type { ActiveEffects } from '../effects.js';

type Settings = Record<string, Record<string, unknown> | undefined>;

/** More than all other differences together, since a history with anti-aliasing is of no use to a view without it. */
const ANTI_ALIASING_WEIGHT = 1000;

/** How many settings differ. All of an effect's do if only one side has it. A failed frame leaves no effects. */
function distanceOf(a: ActiveEffects | undefined, b: ActiveEffects | undefined): number {
  if (a === b) return 0;
  if (!a || !b) return 2 * ANTI_ALIASING_WEIGHT;
  const [left, right] = [a as Settings, b as Settings];
  let distance = !a.antiAliasing === !b.antiAliasing ? 0 : ANTI_ALIASING_WEIGHT;
  for (const name in { ...left, ...right })
    for (const key in left[name] ?? right[name]) if (left[name]?.[key] !== right[name]?.[key]) distance++;
  return distance;
}

/**
 * Takes the effects of the views and of the histories, each in list order. Returns each view's history, as an index, or
 * undefined if none is left. The closest effects are paired first.
 */
export function matchHistories(
  views: readonly ActiveEffects[],
  histories: readonly (ActiveEffects | undefined)[],
): (number | undefined)[] {
  const pairs = views.flatMap((effects, view) => {
    const distances = histories.map((before) => distanceOf(effects, before));
    const twins = views.filter((other) => distanceOf(effects, other) === 0).length;
    // Alike views pair off in order. If one has joined or left them, their places in the list say which.
    const isSteady = twins === distances.filter((distance) => distance === 0).length;
    return distances.map((distance, history) => {
      const shift = isSteady && distance === 0 ? 0 : Math.abs(view - history);
      return { view, history, distance, shift };
    });
  });
  const matches: (number | undefined)[] = views.map(() => undefined);
  for (const { view, history } of pairs.sort((a, b) => a.distance - b.distance || a.shift - b.shift))
    if (matches[view] === undefined && !matches.includes(history)) matches[view] = history;
  return matches;
}

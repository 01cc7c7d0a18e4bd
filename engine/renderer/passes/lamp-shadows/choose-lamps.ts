// Chooses the lights that get a shadow: those that shine most brightly where the camera is. Workers only.

import type { Vec3 } from '../../../common/values.js';
import { touchesSphere } from '../../../scene/jobs/frustum.js';
import { LightWord } from '../../../scene/light-shapes.js';
import { CELL_ROWS } from '../../../scene/storage/columns.js';
import { LIGHT_WORDS, type WorldView } from '../../../scene/storage/world.js';
import type { LightView } from '../../jobs/light-view.js';
import { needsCube } from './lamp-projection.js';

/** Lights whose remoteness differs by less than this share count as equal. */
const TIE = 1e-5;

export interface Lamp {
  /** In the world. */
  index: number;
  range: number;
  distance: number;
  /** Its distance from the eye, over the square root of its intensity. */
  remoteness: number;
  isCube: boolean;
  /** Of its shadow, from 0 to 1. */
  strength: number;
  /** How many times its tiles are halved. */
  level: number;
}

/** The `count` least remote lamps so far, in order. Ties go by the scene's order. */
class Ranking {
  readonly lamps: Lamp[] = [];
  limit: number;
  private readonly length: number;

  /** It keeps half as many again, since at most half of the shadows fade at once. */
  constructor(private readonly count: number) {
    this.length = count + Math.max(count >> 1, 1);
    this.limit = count > 0 ? Number.POSITIVE_INFINITY : 0;
  }

  add(lamp: Lamp): void {
    const { lamps, length } = this;
    let place = lamps.length;
    while (place > 0 && lamps[place - 1].remoteness > lamp.remoteness) place--;
    lamps.splice(place, 0, lamp);
    if (lamps.length > length) lamps.pop();
    if (lamps.length === length) this.limit = lamps[length - 1].remoteness;
  }

  /**
   * Shadows fade out towards the first lamp without one, so that none pops. No more of them fade than there are lamps
   * waiting, so one light too many takes one shadow away.
   */
  winners(): Lamp[] {
    const { lamps, count } = this;
    if (lamps.length <= count) return lamps;
    const firstWithout = Math.max(lamps[count].remoteness, 1e-9);
    // From afar all lamps are about equally remote, so the fade is a share of their spread.
    const widest = Math.max(0.2 * (firstWithout - lamps[0].remoteness), 0.01 * firstWithout);
    const lastWhole = lamps[2 * count - lamps.length - 1]?.remoteness ?? 0;
    const start = Math.max(firstWithout - widest, lastWhole * (1 + TIE));
    const end = Math.max(firstWithout, start * (1 + TIE));
    for (const lamp of lamps) {
      const faded = Math.min(Math.max((lamp.remoteness - start) / (end - start), 0), 1);
      lamp.strength = 1 - faded * faded * (3 - 2 * faded);
    }
    return lamps.slice(0, count).filter(({ strength }) => strength > 0);
  }
}

/** This worker's scratch. */
const sphere = new Float32Array(4);

/** Returns them in the scene's order. */
export function chooseLamps(
  { lights, lightCells, lightCellCount }: WorldView,
  view: LightView,
  [x, y, z]: Vec3,
  counts: { spots: number; points: number },
): Lamp[] {
  const [spots, points] = [new Ranking(counts.spots), new Ranking(counts.points)];
  const { record: records, layers } = lights;
  for (let cell = 0; cell < lightCellCount && counts.spots + counts.points > 0; cell++) {
    for (let index = cell * CELL_ROWS, end = index + lightCells.count[cell]; index < end; index++) {
      const at = index * LIGHT_WORDS;
      const dx = records[at] - x;
      const dy = records[at + 1] - y;
      const dz = records[at + 2] - z;
      const distanceSquared = dx * dx + dy * dy + dz * dz;
      const intensity = records[at + 4] + records[at + 5] + records[at + 6];
      const isCube = needsCube(records, at);
      const ranking = isCube ? points : spots;
      // Nearly all lights end here, with no root.
      if (!(distanceSquared < ranking.limit * ranking.limit * intensity)) continue;
      const distance = Math.sqrt(distanceSquared);
      const remoteness = distance / Math.sqrt(intensity);
      const given = records[at + LightWord.range];
      const range =
        records[at + LightWord.followsExposure] === 0 ? given : Math.max(given * view.rangeScale, view.leastRange);
      // A light that is off has a range of NaN.
      if (!(range > 0) || records[at + LightWord.castsShadow] === 0 || !(layers[index] & view.layers)) continue;
      for (let word = 0; word < 4; word++) sphere[word] = word < 3 ? records[at + word] : range;
      if (!touchesSphere(view.planes, sphere, 0)) continue;
      ranking.add({ index, range, distance, remoteness, isCube, strength: 1, level: 0 });
    }
  }
  return [...spots.winners(), ...points.winners()].sort((a, b) => a.index - b.index);
}

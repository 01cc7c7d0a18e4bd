// Grows one tree: limbs, and cards of leaves at their ends.
import type { MeshData, Vec3 } from 'frameplan';
import { MeshBuilder } from '../common/mesh-builder.js';
import { createRandom, randomDirection } from '../common/random.js';
import { add, blend, cross, times, UP, unit } from '../common/vectors.js';

export interface Species {
  height: number;
  /** The crown's radius, and the height at which it starts. */
  spread: number;
  clear: number;
  limbs: number;
  /** The length of a card, and how many a limb has. */
  card: number;
  cards: number;
  bark: Vec3;
  isConifer?: boolean;
}

/** A far tree has the same shape, with a third of the cards, larger, and its trunk alone. */
export function growTree(species: Species, seed: number, isFar: boolean): { wood: MeshData; leaves: MeshData } {
  const { height, spread, clear, limbs, card, cards, isConifer } = species;
  const [wood, leaves, random] = [new MeshBuilder(), new MeshBuilder(), createRandom(seed)];
  const [girth, top, sway] = [0.06 * spread, height * (isConifer ? 1 : 0.8), isConifer ? 0 : random(0.15, 0.35)];
  const trunkAt = (y: number): Vec3 => [sway * Math.sin(y * 0.6), y, sway * Math.sin(y * 0.37)];
  const levels = [-0.6, 0.1, 0.6, top * 0.3, top * 0.5, top * 0.75, top];
  const radii = [2, 1.3, 1, 0.85, 0.6, 0.3, 0.03].map((share) => share * girth);
  wood.color = species.bark;
  wood.tube(levels.map(trunkAt), radii, isFar ? 4 : 10);

  for (let limb = 0; limb < limbs; limb++) {
    // The golden angle spreads the limbs evenly as they rise.
    const [rise, turn] = [(limb + 0.5) / limbs, limb * 2.4 + random(-0.4, 0.4)];
    const outline = isConifer ? 1.03 - rise : Math.sqrt(1 - (1.55 * rise - 0.57) ** 2);
    const [reach, y] = [spread * outline * random(0.65, 1.05), clear + (height - clear) * rise ** 1.1];
    const tip: Vec3 = [Math.cos(turn) * reach, y - (isConifer ? 0.3 * reach : 0), Math.sin(turn) * reach];
    const root = trunkAt(isConifer ? y : clear * 0.8 + (top - clear) * rise ** 1.6);
    const elbow = add(add(blend(root, tip, 0.5), randomDirection(random), 0.08 * reach), UP, -0.08 * reach);
    const thickness = girth * (isConifer ? 0.15 : 0.45) * (1 - 0.7 * rise);
    if (!isFar) wood.tube([root, elbow, tip], [thickness, thickness * 0.55, 0.01], 5);

    // Normals point out of the crown and out of the bough, so that both are shaded as volumes.
    const [heart, bough] = [trunkAt(isConifer ? y - 1.5 : (clear + height) * 0.42), blend(elbow, tip, 0.5)];
    const normalAt = (at: Vec3) => unit(add(add(unit(add(at, heart, -1)), unit(add(at, bough, -1)), 0.6), UP, 0.5));
    for (let index = 0; index < cards; index++) {
      const foot = isConifer
        ? blend(root, tip, random(0, 0.8))
        : add(blend(elbow, tip, random(0.3, 1)), randomDirection(random), 0.3 * card);
      const along = unit(add(unit(add(tip, root, -1)), randomDirection(random), isConifer ? 0.55 : 1.6));
      const side = unit(cross(along, add(randomDirection(random), UP, 0.5)));
      const size = card * random(0.8, 1.2) * (isConifer ? 1.15 - 0.8 * rise : 1) * (isFar ? 1.5 : 1);
      leaves.color = times([1, 1, 1], random(0.8, 1));
      if (!isFar || index % 3 === 0)
        leaves.card(add(foot, along, -0.2 * size), times(along, size), times(side, size / 2), normalAt);
    }
  }
  return { wood: wood.data(), leaves: leaves.data() };
}

// Where the trees stand.
import { type Engine, type Material, type MeshData, type Scene, shapes } from 'frameplan';
import { STAND_INS, TREES } from '../common/layers.js';
import { createRandom, noise } from '../common/random.js';
import { smoothstep, turned } from '../common/vectors.js';
import { paintCutOut, spray } from './cut-outs.js';
import { onGround, pathX, REACH } from './terrain.js';
import { growTree, type Species } from './trees.js';
import type { Wind } from './wind.js';

const oak: Species = { height: 10, spread: 5, clear: 3, limbs: 40, card: 1.5, cards: 22, bark: [0.13, 0.1, 0.07] };
const aspen: Species = { height: 12, spread: 2.8, clear: 3, limbs: 36, card: 1.3, cards: 16, bark: [0.3, 0.29, 0.24] };
const spruce: Species = { ...oak, height: 15, spread: 3.6, clear: 2, limbs: 80, card: 1.9, cards: 6, isConifer: true };

/** The trees that frame the cottage: x, z, kind and size. */
const NEIGHBOURS = [
  [-9, -8, 0, 1.1],
  [10, -9, 2, 1],
  [13, -13, 2, 0.8],
  [2, -19, 3, 1],
  [-27, 17, 1, 0.9],
  [24, 6, 0, 1],
];

export function plantWoods(engine: Engine, scene: Scene, bark: Material, wind: Wind, share: number): void {
  const broad = wind.leaves(paintCutOut(engine, spray([0.085, 0.16, 0.03], 6, 0.08, 0.042)));
  const pale = wind.leaves(paintCutOut(engine, spray([0.13, 0.2, 0.04], 6, 0.065, 0.045)));
  const needles = wind.leaves(paintCutOut(engine, spray([0.04, 0.085, 0.035], 60, 0.06, 0.008)));
  const withLevel = (near: MeshData, far: MeshData) =>
    engine.createMesh({ ...near, lod: { beyond: 24, mesh: engine.createMesh(far) } });
  const kinds = [oak, oak, aspen, spruce].map((species, seed) => {
    const [near, far] = [growTree(species, seed, false), growTree(species, seed, true)];
    const leaves = { mesh: withLevel(near.leaves, far.leaves), material: [broad, broad, pale, needles][seed] };
    return scene.createGroup({ parts: [leaves, { mesh: withLevel(near.wood, far.wood), material: bark }] });
  });

  const trunk = engine.createMesh(shapes.box({ size: [0.55, 6, 0.55] }));
  const [random, thinning] = [createRandom(5), createRandom(10)];
  function plant(x: number, z: number, kind: number, size: number): void {
    const position = onGround(x, z);
    if (Math.hypot(x, z) < REACH) scene.add({ mesh: trunk, position, scale: [size, 1, size], layers: STAND_INS });
    kinds[kind].spawn({
      position,
      layers: TREES,
      rotation: turned(random(0, 7)),
      scale: [size, size * random(0.9, 1.1), size],
      tint: [random(0.75, 1), random(0.85, 1), random(0.7, 1)],
    });
  }
  for (const [x, z, kind, size] of NEIGHBOURS) plant(x, z, kind, size);
  // Sector by sector, so that neighbours share a cell. Rings grow apart, to spend the trees where they show.
  for (let turn = 0; turn < 2 * Math.PI; turn += 0.035) {
    for (let ring = 42; ring < 480; ring *= 1.045) {
      const [angle, distance] = [turn + random(0, 0.035), ring * random(1, 1.045)];
      const [x, z] = [Math.cos(angle) * distance, Math.sin(angle) * distance];
      const isInValley = -x > 0.9 * distance && distance < 200;
      const wood = isInValley ? 0 : smoothstep(0.48, 0.58, noise(x, z, 75)) * Math.min(1, (distance / 220) ** 1.5);
      if (random() > wood * 0.8 + 0.004 || (z > 0 && Math.abs(x - pathX(z)) < 5) || thinning() >= share) continue;
      plant(x, z, noise(x, z, 110) + random(-0.2, 0.2) > 0.62 ? 3 : Math.floor(random(0, 3)), random(0.75, 1.3));
    }
  }
}

// One room under a tiled roof. The north wall is blind, and the east one has the chimney.
import type { Engine, Scene, Vec3 } from 'frameplan';
import { MeshBuilder } from '../common/mesh-builder.js';
import type { Finishes } from './finishes.js';
import { furnish } from './furniture.js';

export const [HALF_WIDTH, HALF_DEPTH] = [4, 2.7];
const [WALL, FLOOR, EAVES, RIDGE] = [0.4, 0.15, 2.85, 5.1];
const [SILL, LINTEL, HALF_WINDOW, HALF_DOOR] = [0.85, 2.2, 0.6, 0.5];
const OAK: Vec3 = [0.17, 0.1, 0.055];
const LIMEWASH: Vec3 = [0.75, 0.71, 0.62];

/** Turns a place on a wall, which is along it, up it and into it, into the world's. */
type Wall = (along: number, y: number, depth: number) => Vec3;

export function buildCottage(engine: Engine, scene: Scene, finishes: Finishes): void {
  const [masonry, mottled, tiles, wood, glass] = Array.from({ length: 5 }, () => new MeshBuilder());

  function addWindow(at: Wall, left: number, right: number): void {
    wood.color = [0.72, 0.72, 0.68];
    for (let bar = 0; bar <= 3; bar++) {
      const half = bar % 3 ? 0.014 : 0.06;
      const [along, y] = [left + ((right - left) * bar) / 3, SILL + ((LINTEL - SILL) * bar) / 3];
      wood.box(at(along - half, SILL, 0.1), at(along + half, LINTEL, 0.16));
      wood.box(at(left, y - half, 0.105), at(right, y + half, 0.155));
    }
    wood.box(at(left - 0.06, SILL - 0.04, -0.06), at(right + 0.06, SILL + 0.02, WALL + 0.04));
    glass.box(at(left, SILL, 0.128), at(right, LINTEL, 0.132));
    wood.color = [0.06, 0.14, 0.17];
    for (const edge of [left - 0.54, right + 0.02])
      for (const plank of [0, 0.13, 0.26, 0.39])
        wood.box(at(edge + plank, SILL, -0.04), at(edge + plank + 0.122, LINTEL, 0));
  }

  /** Stone outside and plaster inside, with a window at each of `openings`, or the door at `door`. */
  function addWall(at: Wall, half: number, openings: number[], door?: number): void {
    function fill(left: number, right: number, low: number, high: number): void {
      const inset = (along: number) => Math.max(0.1 - half, Math.min(along, half - 0.1));
      masonry.box(at(left, low, 0), at(right, high, 0.16));
      mottled.box(at(inset(left), low, 0.16), at(inset(right), high, WALL));
    }
    let done = -half;
    for (const middle of openings) {
      const reach = middle === door ? HALF_DOOR : HALF_WINDOW;
      const [left, right] = [middle - reach, middle + reach];
      fill(done, left, -0.3, EAVES);
      fill(left, right, -0.3, middle === door ? FLOOR - 0.02 : SILL);
      fill(left, right, LINTEL, EAVES);
      wood.color = OAK;
      wood.box(at(left - 0.2, LINTEL - 0.01, -0.02), at(right + 0.2, LINTEL + 0.17, WALL + 0.02));
      if (middle !== door) addWindow(at, left, right);
      done = right;
    }
    fill(done, half, -0.3, EAVES);
  }

  mottled.color = LIMEWASH;
  addWall((along, y, depth) => [along, y, HALF_DEPTH - depth], HALF_WIDTH, [-2.2, 0, 2.2], 0);
  addWall((along, y, depth) => [along, y, depth - HALF_DEPTH], HALF_WIDTH, []);
  addWall((along, y, depth) => [depth - HALF_WIDTH, y, along], HALF_DEPTH - 0.16, [0]);
  addWall((along, y, depth) => [HALF_WIDTH - depth, y, along], HALF_DEPTH - 0.16, []);
  masonry.prism(
    [
      [-HALF_WIDTH, EAVES, -HALF_DEPTH],
      [-HALF_WIDTH, EAVES, HALF_DEPTH],
      [-HALF_WIDTH, RIDGE, 0],
    ],
    [2 * HALF_WIDTH, 0, 0],
  );
  masonry.box([3.45, -0.3, -0.5], [4.3, RIDGE + 0.8, 0.5]);
  mottled.color = [0.3, 0.28, 0.25];
  mottled.box([3.39, RIDGE + 0.8, -0.56], [4.36, RIDGE + 0.88, 0.56]);
  mottled.box([-0.75, -0.1, HALF_DEPTH - 0.1], [0.75, FLOOR - 0.03, HALF_DEPTH + 0.55]);
  mottled.color = [0.36, 0.15, 0.08];
  mottled.tube(
    [
      [3.87, RIDGE + 0.8, 0],
      [3.87, RIDGE + 1.3, 0],
    ],
    [0.17, 0.12],
    12,
  );

  // Each course of tiles is a wedge that laps the one below, and shades it.
  const [end, pitch] = [HALF_WIDTH + 0.25, (RIDGE - EAVES) / HALF_DEPTH];
  for (const side of [-1, 1]) {
    const onRoof = (x: number, out: number, lift: number): Vec3 => [x, RIDGE - out * pitch + lift, out * side];
    const slab = (x: number, from: number, to: number, low: number, high: number, lap = 0) => [
      onRoof(x, from, low),
      onRoof(x, to, low),
      onRoof(x, to, high + lap),
      onRoof(x, from, high),
    ];
    for (let course = 0; course < 17; course++)
      tiles.prism(slab(-end, course * 0.18, (course + 1) * 0.18, 0, 0.08, 0.045), [2 * end, 0, 0]);
    wood.color = OAK;
    for (const x of [-end + 0.02, end - 0.06]) wood.prism(slab(x, 0, 3.03, -0.2, 0), [0.04, 0, 0]);
  }
  mottled.color = [0.24, 0.1, 0.06];
  mottled.tube(
    [
      [-end, RIDGE + 0.04, 0],
      [3.5, RIDGE + 0.04, 0],
    ],
    [0.11, 0.11],
    8,
  );

  const [x, z] = [HALF_WIDTH - WALL, HALF_DEPTH - WALL];
  mottled.color = LIMEWASH;
  mottled.box([-x, EAVES - 0.1, -z], [x, EAVES, z]);
  for (const beam of [-3, -1.8, -0.6, 0.6, 1.8])
    wood.box([beam - 0.07, EAVES - 0.25, -z], [beam + 0.07, EAVES - 0.1, z]);
  for (let plank = 0; plank < 24; plank++) {
    const shade = 0.9 + 0.12 * Math.sin(plank * plank);
    wood.color = [0.36 * shade, 0.23 * shade, 0.12 * shade];
    wood.box([-x, -0.1, plank * 0.2 - z], [x, FLOOR, plank * 0.2 - z + 0.197]);
  }
  // The door stands open, into the room.
  wood.color = [0.06, 0.14, 0.17];
  for (let plank = 0; plank < 6; plank++) {
    const on = (along: number, out: number): Vec3 => [out - HALF_DOOR - 0.25 * along, FLOOR + 0.01, z - 0.03 - along];
    const [from, to] = [plank * 0.16, (plank + 1) * 0.16];
    wood.prism([on(from, 0), on(to, 0.005), on(to, 0.04), on(from, 0.045)], [0, LINTEL - FLOOR - 0.03, 0]);
  }

  for (const [name, builder] of [
    ['masonry', masonry],
    ['mottled', mottled],
    ['tiles', tiles],
    ['wood', wood],
  ] as const)
    scene.add({ mesh: engine.createMesh(builder.data()), material: finishes[name] });
  const pane = engine.createMaterial({
    baseColor: [0.05, 0.06, 0.06],
    alphaMode: 'blend',
    opacity: 0.12,
    roughness: 0.05,
  });
  scene.add({ mesh: engine.createMesh(glass.data()), material: pane });
  furnish(engine, scene, finishes, scene.add({ position: [0, FLOOR, 0] }));
}

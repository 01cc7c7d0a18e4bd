// What is in the room, with the lamp.
import { type Engine, type Scene, type SceneObject, shapes, type Vec3 } from 'frameplan';
import { MeshBuilder } from '../common/mesh-builder.js';
import { createRandom } from '../common/random.js';
import { add, times, UP } from '../common/vectors.js';
import type { Finishes } from './finishes.js';

const LAMP: Vec3 = [0, 2.15, 0.3];
/** A 100 W bulb, in an opal globe of this radius. */
const [CANDELA, GLOBE] = [120, 0.1];
const WARM: Vec3 = [1, 0.68, 0.38];

export function furnish(engine: Engine, scene: Scene, finishes: Finishes, floor: SceneObject): void {
  const [wood, plain, random] = [new MeshBuilder(), new MeshBuilder(), createRandom(7)];
  function addTable(x: number, z: number, width: number, depth: number, height: number): void {
    wood.box([x, height - 0.045, z], [x + width, height, z + depth]);
    for (const left of [x + 0.03, x + width - 0.09])
      for (const back of [z + 0.03, z + depth - 0.09])
        wood.box([left, 0, back], [left + 0.06, height - 0.045, back + 0.06]);
  }
  function addJar(foot: Vec3, size: number): void {
    const points = [0, 0.3, 0.6, 0.85, 1, 1].map((rise) => add(foot, UP, rise * size));
    plain.tube(
      points,
      [0.25, 0.37, 0.35, 0.2, 0.23, 0].map((radius) => radius * size),
      16,
    );
  }

  wood.color = [0.3, 0.17, 0.08];
  addTable(-2.5, -0.6, 1.6, 0.85, 0.76);
  addTable(-2.4, 0.4, 1.4, 0.3, 0.45);
  for (const x of [-2.3, -1.55]) {
    addTable(x, -1.05, 0.44, 0.44, 0.45);
    for (const post of [0.03, 0.36]) wood.box([x + post, 0.45, -1.04], [x + post + 0.05, 0.98, -1]);
    for (const y of [0.66, 0.86]) wood.box([x + 0.08, y, -1.03], [x + 0.36, y + 0.08, -1.01]);
  }
  plain.color = [0.1, 0.18, 0.35];
  addJar([-1.8, 0.76, -0.2], 0.26);

  // Shelves of books and jars.
  for (const x of [-0.8, 0.4]) wood.box([x, 0, -2.3], [x + 0.04, 1.75, -1.98]);
  for (const y of [0.1, 0.5, 0.9, 1.3, 1.7]) {
    wood.box([-0.76, y, -2.3], [0.4, y + 0.03, -2]);
    for (let x = -0.75, last = random(-0.4, 0.1); y < 1.5 && x < last; x += 0.05) {
      plain.color = times([random(0.3, 1), random(0.2, 0.6), random(0.1, 0.5)], random(0.1, 0.4));
      plain.box([x, y + 0.03, -2.26], [x + 0.046, y + random(0.2, 0.3), -2.06]);
    }
    plain.color = [0.5, 0.4, 0.28];
    addJar([0.26, y + 0.03, -2.13], random(0.14, 0.26));
  }

  // A bed, a rug, and a stove at the chimney.
  addTable(1.4, -2.28, 2.1, 1.05, 0.32);
  plain.color = [0.7, 0.68, 0.62];
  plain.box([2.9, 0.32, -2.2], [3.45, 0.56, -1.3]);
  plain.color = [0.1, 0.16, 0.24];
  plain.box([1.43, 0.32, -2.26], [2.9, 0.5, -1.25]);
  plain.color = [0.3, 0.06, 0.04];
  plain.box([-0.4, 0, -0.9], [1.8, 0.012, 0.7]);
  plain.color = [0.04, 0.04, 0.04];
  plain.box([2.9, 0, -0.3], [3.4, 0.7, 0.3]);
  plain.tube(
    [
      [3.2, 0.7, 0],
      [3.2, 2.6, 0],
    ],
    [0.07, 0.07],
    12,
  );
  plain.tube([add(LAMP, UP, GLOBE), add(LAMP, UP, 0.45)], [0.006, 0.006], 6);
  scene.add({ parent: floor, mesh: engine.createMesh(wood.data()), material: finishes.wood });
  scene.add({ parent: floor, mesh: engine.createMesh(plain.data()), material: finishes.mottled });

  // The globe is as bright as its light makes it, and lets that light out.
  const mesh = engine.createMesh(shapes.sphere({ radius: GLOBE, segments: 24 }));
  const material = engine.createMaterial({ emissive: times(WARM, CANDELA / (Math.PI * GLOBE ** 2)) });
  scene.add({ parent: floor, mesh, material, position: LAMP, castShadow: false });
  scene.addLight({ type: 'point', parent: floor, position: LAMP, color: WARM, intensity: CANDELA, range: 32 });
}

// A fire in a ring of stones, on scorched earth, with logs to sit on.
import type { Engine, Scene, Texture, Vec3 } from 'frameplan';
import { GROUND } from '../common/layers.js';
import { MeshBuilder } from '../common/mesh-builder.js';
import { createRandom } from '../common/random.js';
import { add, blend, times, turned } from '../common/vectors.js';
import type { Finishes } from './finishes.js';
import { Flame } from './flame.js';
import { rockMesh } from './rock.js';
import { CAMP } from './terrain.js';
import { BREEZE } from './wind.js';

const around = (turn: number, radius: number, y: number): Vec3 => [radius * Math.sin(turn), y, radius * Math.cos(turn)];

export function buildCamp(engine: Engine, scene: Scene, finishes: Finishes, puff: Texture): Flame {
  const [parent, random] = [scene.add({ position: CAMP }), createRandom(9)];
  const mesh = engine.createMesh(rockMesh());
  for (let turn = 0; turn < 6.2; turn += 0.45) {
    const place = { position: around(turn, 0.66, 0.03), rotation: turned(turn + random(-0.4, 0.4)) };
    const [scale, tint] = [times([1.2, 0.8, 0.9], random(0.24, 0.32)), times([0.08, 0.08, 0.08], random(0.6, 1))];
    scene.add({ parent, mesh, material: finishes.mottled, ...place, scale, tint });
  }

  const logs = new MeshBuilder();
  function addLog(from: Vec3, to: Vec3, radius: number): void {
    const points = [0, 0.005, 0.995, 1].map((share) => blend(from, to, share));
    logs.tube(points, [0.001, radius, 0.9 * radius, 0.001], 10);
  }
  logs.color = [0.01, 0.008, 0.007];
  for (let turn = 0; turn < 6; turn += 0.9)
    addLog(around(turn, 0.45, 0), around(turn + 1, 0.06, random(0.3, 0.42)), random(0.04, 0.06));
  logs.color = [0.075, 0.055, 0.04];
  for (const turn of [2.9, 4.5]) addLog(around(turn - 0.4, 2.2, 0.12), around(turn + 0.4, 2.2, 0.12), 0.2);
  scene.add({ parent, mesh: engine.createMesh(logs.data()), material: finishes.wood });

  scene.addDecal({ parent, layers: GROUND, size: [6.4, 6.4, 1], baseColorMap: puff, baseColor: [0.02, 0.018, 0.016] });
  scene.addEmitter({
    parent,
    position: [0, 1.4, 0],
    texture: puff,
    prewarm: true,
    rate: 9,
    lifetime: 5,
    radius: 0.12,
    velocity: [0, 1, 0],
    gravity: add([0, 0.3, 0], BREEZE, 0.3),
    drag: 0.6,
    turbulence: 0.12,
    spin: 0.5,
    size: [0.4, 1.2, 2.2],
    color: [0.16, 0.17, 0.2],
    opacity: [0, 0.05, 0.06, 0.035, 0],
  });
  return new Flame(scene, {
    parent: scene.add({ parent, position: [0, 0.12, 0] }),
    puff,
    width: 0.65,
    candela: 30,
    range: 20,
  });
}

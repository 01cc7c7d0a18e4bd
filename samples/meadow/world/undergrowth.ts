// Grass, flowers and rocks around the cottage.
import type { Engine, Material, Scene, Vec3 } from 'frameplan';
import { GRASS, SOLID } from '../common/layers.js';
import { MeshBuilder } from '../common/mesh-builder.js';
import { createRandom, noise } from '../common/random.js';
import { smoothstep, times, turned, UP } from '../common/vectors.js';
import { HALF_DEPTH, HALF_WIDTH } from './cottage.js';
import { blades, flowers, paintCutOut } from './cut-outs.js';
import { wearAt } from './ground.js';
import { rockMesh } from './rock.js';
import { CAMP, grassAt, onGround, pathX, REACH } from './terrain.js';
import type { Wind } from './wind.js';

const PATCH = 4;

export function plantUndergrowth(engine: Engine, scene: Scene, stone: Material, wind: Wind, share: number): void {
  const random = createRandom(6);
  const tuft = new MeshBuilder();
  for (const turn of [0, 2.1, 4.2]) {
    // The cards lean, to show from above, and have the ground's normal, to be lit as it is.
    const [x, z] = [Math.cos(turn) / 2, Math.sin(turn) / 2];
    tuft.card([0, 0, 0], [-0.4 * z, 1, 0.4 * x], [x, 0, z], () => UP);
  }
  const mesh = engine.createMesh(tuft.data());
  const grass = wind.grass(paintCutOut(engine, blades));
  const blooms = [
    wind.grass(paintCutOut(engine, flowers([0.8, 0.8, 0.75], [0.75, 0.5, 0.03], 0.055))),
    wind.grass(paintCutOut(engine, flowers([0.6, 0.03, 0.02], [0.02, 0.02, 0.02], 0.06))),
    wind.grass(paintCutOut(engine, flowers([0.2, 0.17, 0.6], [0.1, 0.05, 0.3], 0.045))),
  ];
  const rock = engine.createMesh(rockMesh());

  const tufts = scene.createGroup();
  function sow(x: number, z: number): void {
    const fromWall = Math.max(Math.abs(x) - HALF_WIDTH, Math.abs(z) - HALF_DEPTH);
    const fromPath = Math.min(z > 0 ? Math.abs(x - pathX(z)) : REACH, Math.hypot(x - CAMP[0], z - CAMP[2]) - 2);
    if (fromWall < 0.25 || wearAt(x, z).bare > random(0.25, 0.7)) return;
    // The grass is short in the yard and by the path, and sinks into the ground's own pattern far out.
    const wild = smoothstep(2, 9, fromWall) * smoothstep(0.5, 2.5, fromPath) * noise(x, z, 2.5);
    const height = (0.17 + 0.5 * wild) * random(0.7, 1.3) * smoothstep(REACH, REACH * 0.7, Math.hypot(x, z));
    const place = { mesh, position: onGround(x, z), rotation: turned(random(0, 7)), layers: GRASS };
    const isInBed = z > 0 && fromWall < 0.8 && fromPath > 1;
    if (random() < (isInBed ? 0.6 : 0.2 * smoothstep(0.1, 0.7, wild * noise(x, z, 5)))) {
      const material = blooms[Math.floor(isInBed ? random(0, 3) : noise(x, z, 7) * 2)];
      tufts.spawn({ ...place, material, scale: times([1, 1, 1], random(0.4, 0.65)) });
    } else if (random() < (fromPath < 1.2 ? 0.03 : 0.001)) {
      const scale: Vec3 = times([1.3, 0.8, 1], fromPath < 2 || fromWall < 5 ? random(0.1, 0.3) : random(0.4, 1.2));
      const layers = scale[2] < 0.4 ? GRASS : SOLID;
      scene.add({ ...place, mesh: rock, material: stone, scale, layers, tint: [0.26, 0.25, 0.22] });
    } else if (height > 0.03) {
      const tint = times(grassAt(x, z), random(1.3, 2) + 0.4 * wild);
      // Real blades let light through to each other. Cards do not, so their shadows would blacken the sward.
      tufts.spawn({ ...place, castShadow: false, material: grass, scale: [0.4 + height, height, 0.4 + height], tint });
    }
  }
  for (let west = -REACH; west < REACH; west += PATCH) {
    for (let north = -REACH; north < REACH; north += PATCH) {
      const count = (230 * share) / (1 + (Math.hypot(west + 2, north - 6) / 19) ** 4);
      for (let sown = 0; sown < Math.round(count); sown++) sow(west + random(0, PATCH), north + random(0, PATCH));
    }
  }
}

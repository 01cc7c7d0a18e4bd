// Rigid bodies, stacked in the way.
import type { RigidBody } from '@dimforge/rapier3d-compat';
import type { Engine, MeshData, SceneObject } from 'frameplan';
import { MOVING } from '../common/layers.js';
import { MeshBuilder } from '../common/mesh-builder.js';
import { times } from '../common/vectors.js';
import type { Meadow } from '../world/meadow.js';
import { onGround } from '../world/terrain.js';
import { fromRapier, type Physics } from './physics.js';

const [HALF, BATTEN, KILOGRAMS] = [0.27, 0.06, 6];
/** x, z, and how many lie under it. */
const PLACES = [
  [-2.5, 6, 0],
  [-2.5, 6.6, 0],
  [-2.5, 7.2, 0],
  [-2.5, 6.3, 1],
  [-2.5, 6.9, 1],
  [-2.5, 6.6, 2],
];

function crateMesh(): MeshData {
  const [mesh, inner, panel] = [new MeshBuilder(), HALF - BATTEN, HALF - 0.02];
  for (let plank = 0; plank < 4; plank++) {
    mesh.color = times([0.42, 0.29, 0.15], 1 - 0.12 * (plank % 2));
    mesh.box([-panel, (plank / 2 - 1) * panel + 0.004, -panel], [panel, (plank / 2 - 0.5) * panel - 0.004, panel]);
  }
  mesh.color = [0.27, 0.17, 0.085];
  for (const a of [-1, 1]) {
    for (const b of [-1, 1]) {
      mesh.box([a * inner, -HALF, b * inner], [a * HALF, HALF, b * HALF]);
      mesh.box([-inner, a * inner, b * inner], [inner, a * HALF, b * HALF]);
      mesh.box([a * inner, b * inner, -inner], [a * HALF, b * HALF, inner]);
    }
  }
  return mesh.data();
}

export class Crates {
  readonly all: { object: SceneObject; body: RigidBody }[];

  constructor(engine: Engine, { scene, finishes }: Meadow, { rapier, world }: Physics) {
    const mesh = engine.createMesh(crateMesh());
    this.all = PLACES.map(([x, z, level]) => {
      const position = onGround(x, z, (2 * level + 1) * (HALF + 0.005));
      const body = world.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(...position));
      world.createCollider(rapier.ColliderDesc.cuboid(HALF, HALF, HALF).setMass(KILOGRAMS), body);
      return { object: scene.add({ mesh, material: finishes.wood, position, layers: MOVING }), body };
    });
  }

  followBodies(): void {
    for (const { object, body } of this.all) {
      if (body.isSleeping()) continue;
      const { x, y, z, w } = body.rotation();
      object.set({ position: fromRapier(body.translation()), rotation: [x, y, z, w] });
    }
  }
}

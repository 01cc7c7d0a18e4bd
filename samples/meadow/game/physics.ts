// Rapier's world, with a collider for each of the scene's obstacles.
import type { World } from '@dimforge/rapier3d-compat';
import { FrameplanError, type Mesh, type Scene, type SceneObject, type Vec3 } from 'frameplan';
import { OBSTACLES } from '../common/layers.js';
import { REACH } from '../world/terrain.js';

export interface Physics {
  rapier: typeof import('@dimforge/rapier3d-compat');
  world: World;
}

export const toRapier = ([x, y, z]: Vec3) => ({ x, y, z });
export const fromRapier = ({ x, y, z }: { x: number; y: number; z: number }): Vec3 => [x, y, z];

async function loadRapier(): Promise<Physics['rapier']> {
  const rapier = await import('@dimforge/rapier3d-compat').catch((cause) => {
    if (cause.code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new FrameplanError('READ_FAILED', 'the game needs Rapier, which frameplan does not install', {
      cause,
      remedy: 'Run `npm install @dimforge/rapier3d-compat`, or see the meadow without the game: `--shot path`.',
    });
  });
  await rapier.init();
  return rapier;
}

/** Its triangles in the world, less those beyond the player's reach, which are most of the terrain's. */
function geometryInWorld(mesh: Mesh, matrix: ArrayLike<number>) {
  const { positions, indices } = mesh.readGeometry();
  const moved = positions.map((_, at) => {
    const [axis, x] = [at % 3, at - (at % 3)];
    const turned = matrix[axis] * positions[x] + matrix[4 + axis] * positions[x + 1];
    return turned + matrix[8 + axis] * positions[x + 2] + matrix[12 + axis];
  });
  const isNear = (vertex: number) => Math.hypot(moved[3 * vertex], moved[3 * vertex + 2]) < 1.5 * REACH;
  return { positions: moved, indices: indices.filter((_, at) => isNear(indices[at - (at % 3)])) };
}

export async function createPhysics(scene: Scene): Promise<Physics> {
  const rapier = await loadRapier();
  const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
  function addColliders({ mesh, layers, worldMatrix, children }: SceneObject): void {
    if (mesh && layers & OBSTACLES) {
      const { positions, indices } = geometryInWorld(mesh, worldMatrix);
      world.createCollider(rapier.ColliderDesc.trimesh(positions, indices));
    }
    children.forEach(addColliders);
  }
  scene.children.forEach(addColliders);
  // Rapier's queries find a collider only after a step.
  world.step();
  return { rapier, world };
}

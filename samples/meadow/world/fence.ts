import type { MeshData, Vec3 } from 'frameplan';
import { MeshBuilder } from '../common/mesh-builder.js';
import { createRandom } from '../common/random.js';
import { add, UP } from '../common/vectors.js';
import { onGround, pathX } from './terrain.js';

/** Posts and rails round the yard, from one side of the path to the other. */
export function fenceMesh(): MeshData {
  const [mesh, random] = [new MeshBuilder(), createRandom(8)];
  const [radius, spans] = [11, 30];
  const gate = Math.asin(pathX(radius) / radius);
  let before: Vec3 | undefined;
  mesh.color = [0.27, 0.23, 0.18];
  for (let post = 0; post <= spans; post++) {
    const turn = gate + 0.1 + (post / spans) * (2 * Math.PI - 0.2);
    const foot = onGround(radius * Math.sin(turn), radius * Math.cos(turn), -0.1);
    const top = add(foot, [random(-0.04, 0.04), random(1.1, 1.2), random(-0.04, 0.04)]);
    mesh.tube([foot, top, add(top, UP, 0.02)], [0.07, 0.06, 0], 8);
    for (const y of [0.5, 0.92])
      if (before)
        mesh.tube([add(before, UP, y + random(0, 0.06)), add(foot, UP, y + random(0, 0.06))], [0.04, 0.033], 6);
    before = foot;
  }
  return mesh.data();
}

import type { Vec3 } from 'frameplan';
import { onGround } from './world/terrain.js';

interface Shot {
  position: Vec3;
  lookAt: Vec3;
}

export const shots = {
  path: { position: onGround(7.5, 17, 1.7), lookAt: [-0.5, 2.2, 0] },
  door: { position: onGround(-5.5, 8, 1.6), lookAt: [0, 1.5, 2] },
  inside: { position: [3, 1.6, -0.9], lookAt: [-3, 1.25, 0.4] },
  west: { position: onGround(19, 11, 1.8), lookAt: [-10, 3, 1] },
  camp: { position: onGround(-8, 19.5, 1.4), lookAt: [-2, 1.2, 8] },
  above: { position: [-15, 11, 28], lookAt: [0, 2, 0] },
} satisfies Record<string, Shot>;

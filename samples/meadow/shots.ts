import type { Vec3 } from 'frameplan';
import { onGround } from './terrain.js';

export interface Shot {
  position: Vec3;
  lookAt: Vec3;
}

export const shots = {
  path: { position: onGround(7.5, 17, 1.7), lookAt: [-0.5, 2.2, 0] },
  door: { position: onGround(-5.5, 8, 1.6), lookAt: [0, 1.5, 2] },
  inside: { position: [3, 1.6, -0.9], lookAt: [-3, 1.25, 0.4] },
  west: { position: onGround(19, 11, 1.8), lookAt: [-10, 3, 1] },
  above: { position: [-15, 11, 28], lookAt: [0, 2, 0] },
} satisfies Record<string, Shot>;

/** Swings slowly to and fro before the cottage, and faces the afterglow at dusk. */
export function driftAt(time: number): Shot {
  const turn = 0.25 - 0.55 * Math.cos(time / 9);
  return { position: onGround(18 * Math.sin(turn), 18 * Math.cos(turn), 2.1), lookAt: [-0.5, 2.2, 0] };
}

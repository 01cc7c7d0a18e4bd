// A system: drones spiral in on their target, and are gone when they touch it.
import type { SystemBatch, Vec3 } from 'frameplan';

const TOUCHING = 1.5;
/** Sideways, as a share of the speed inwards. */
const SWIRL = 0.5;

export interface HomingParams {
  target: Vec3;
}

export default function home({
  begin,
  end,
  deltaTime,
  params,
  columns,
  remove,
}: SystemBatch<HomingParams, 'alive' | 'speed' | 'position'>): void {
  const { position, speed, alive } = columns;
  const { target } = params;
  for (let row = begin; row < end; row++) {
    if (!alive[row]) continue;
    const at = row * 3;
    const [x, y, z] = [target[0] - position[at], target[1] - position[at + 1], target[2] - position[at + 2]];
    const distance = Math.hypot(x, y, z);
    if (distance < TOUCHING) {
      remove(row);
      continue;
    }
    const share = (speed[row] * deltaTime) / distance;
    position[at] += (x + z * SWIRL) * share;
    position[at + 1] += y * share;
    position[at + 2] += (z - x * SWIRL) * share;
  }
}

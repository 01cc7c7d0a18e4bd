// A system: sparks fall and shrink to nothing.
import type { SystemBatch } from 'frameplan';

const GRAVITY = 9.8;
/** In metres a second. */
const SHRINKING = 0.3;

export default function burnOut({
  begin,
  end,
  deltaTime,
  columns,
  remove,
}: SystemBatch<unknown, 'alive' | 'position' | 'velocity' | 'scale'>): void {
  const { position, velocity, scale, alive } = columns;
  for (let row = begin; row < end; row++) {
    if (!alive[row]) continue;
    velocity[row * 3 + 1] -= GRAVITY * deltaTime;
    for (let at = row * 3; at < row * 3 + 3; at++) {
      position[at] += velocity[at] * deltaTime;
      scale[at] = Math.max(scale[at] - SHRINKING * deltaTime, 0);
    }
    if (scale[row * 3] === 0) remove(row);
  }
}

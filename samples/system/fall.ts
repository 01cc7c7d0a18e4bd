// Runs on the workers. Each call has rows `begin` to `end - 1` to itself.
import type { SystemBatch } from 'frameplan';

type Batch = SystemBatch<{ gravity: number }, 'position' | 'velocity' | 'alive'>;

export default function fall({ begin, end, deltaTime, params, columns, remove }: Batch) {
  const { position, velocity, alive } = columns;
  for (let row = begin; row < end; row++) {
    const y = row * 3 + 1;
    if (!alive[row] || position[y] < 0) continue;
    velocity[y] -= params.gravity * deltaTime;
    for (let at = row * 3; at < row * 3 + 3; at++) position[at] += velocity[at] * deltaTime;
    if (position[y] < 0) remove(row);
  }
}

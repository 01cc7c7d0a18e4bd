import { type MeshData, shapes } from 'frameplan';
import { noise } from '../common/random.js';

/** A dented ball, about a metre across. */
export function rockMesh(): MeshData {
  const ball = shapes.sphere({ segments: 14 });
  const positions = ball.positions.map((part, at, all) => {
    const [x, y, z] = all.subarray(at - (at % 3));
    return part * (0.65 + 0.6 * noise(x + y, z - y, 0.4));
  });
  return { ...ball, positions };
}

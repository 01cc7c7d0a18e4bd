// The land. The cottage stands at the origin, and faces south, which is +z.
import type { MeshData, Vec3 } from 'frameplan';
import { MeshBuilder } from '../common/mesh-builder.js';
import { noise } from '../common/random.js';
import { blend, smoothstep, unit } from '../common/vectors.js';

const CELLS = 160;
/** How far from the cottage the grass grows. */
export const REACH = 48;

/** The height of the ground, which is 0 around the cottage. */
export function heightAt(x: number, z: number): number {
  const distance = Math.sqrt(x * x + z * z);
  const swells = 9 * (noise(x, z, 85) - 0.5) + 2 * (noise(x, z, 27) - 0.5) + 0.3 * (noise(x, z, 6) - 0.5);
  // A valley opens to the west, to let the evening sun in.
  const valley = 1 - 0.75 * smoothstep(0.6, 1, -x / (distance + 1));
  const hills = (18 + 85 * noise(x, z, 230) + 16 * noise(x, z, 95)) * valley;
  return swells * smoothstep(6, 55, distance) + hills * smoothstep(70, 560, distance);
}

export const onGround = (x: number, z: number, above = 0): Vec3 => [x, heightAt(x, z) + above, z];

export const CAMP = onGround(-5, 16);

/** The middle of the path that winds south from the door. */
export const pathX = (z: number): number => smoothstep(3, 16, z) * (3 + 0.1 * z + 3 * Math.sin(z / 8 - 1));

/** The colour of the grass, lush in some places and dry in others. */
export function grassAt(x: number, z: number): Vec3 {
  const dryness = 0.45 * noise(x, z, 70) + 0.3 * noise(x, z, 13) + 0.25 * noise(x, z, 3);
  return blend([0.08, 0.135, 0.035], [0.19, 0.19, 0.07], smoothstep(0.3, 0.8, dryness));
}

/** Its cells grow from 0.7 m at the cottage to 40 m behind the hills, 650 m out. */
export function terrainMesh(): MeshData {
  const mesh = new MeshBuilder();
  const spread = (cell: number) => 12 * Math.sinh(4.7 * ((2 * cell) / CELLS - 1));
  mesh.grid(CELLS, CELLS, (column, row) => {
    const [x, z] = [spread(column), -spread(row)];
    const at = onGround(x, z);
    mesh.color = grassAt(x, z);
    const normal = unit([at[1] - heightAt(x + 0.5, z), 0.5, at[1] - heightAt(x, z + 0.5)]);
    return mesh.vertex(at, normal, [x, z]);
  });
  return mesh.data();
}

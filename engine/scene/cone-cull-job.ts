// Culls for the spot lights that have shadows. A light sees little, so each has one partition for the whole scene.
import type { JobContext } from '../frame/declarations.js';
import { type CullSource, cullPartition } from './cull-job.js';
import { type DrawList, partitionAsList } from './draw-list.js';
import { PLANE_COUNT } from './frustum.js';
import { coneCosineAt } from './light-shapes.js';
import type { Vec3 } from './values.js';
import type { ShadowedLights } from './visible-lights.js';
import { LIGHT_WORDS } from './world.js';

export interface ConeCullParams {
  source: CullSource;
  shadowed: ShadowedLights;
  eye: Vec3;
  list: DrawList;
}

/** This worker's scratch. */
const planes = new Float32Array(PLANE_COUNT * 4);

/** The sides of a square pyramid about the light's cone, and its base. They are valid until the next call. */
export function conePlanes(records: Float32Array, at: number): Float32Array {
  const x = records[at + 8];
  const y = records[at + 9];
  const z = records[at + 10];
  const setPlane = (plane: number, normalX: number, normalY: number, normalZ: number, outwards: number) => {
    planes[plane * 4] = normalX;
    planes[plane * 4 + 1] = normalY;
    planes[plane * 4 + 2] = normalZ;
    planes[plane * 4 + 3] = outwards - (normalX * records[at] + normalY * records[at + 1] + normalZ * records[at + 2]);
  };
  const cosine = coneCosineAt(records, at);
  const sine = Math.sqrt(1 - cosine * cosine);
  // The direction is (level * east, y, level * north). Straight up or down, any bearing will do.
  const level = Math.sqrt(x * x + z * z);
  const east = level > 0 ? x / level : 1;
  const north = level > 0 ? z / level : 0;
  for (let side = 0; side < 2; side++) {
    const lean = side === 0 ? cosine : -cosine;
    setPlane(side, sine * x - lean * north, sine * y, sine * z + lean * east, 0);
    setPlane(2 + side, sine * x - lean * y * east, sine * y + lean * level, sine * z - lean * y * north, 0);
  }
  setPlane(4, -x, -y, -z, records[at + 3]);
  return planes;
}

export default function cullCones({ params, chunk, chunks }: JobContext<ConeCullParams>): void {
  const { source, shadowed, eye, list } = params;
  for (let light = chunk; light < list.partitions; light += chunks) {
    const own = partitionAsList(list, light);
    if (light >= shadowed.count[0]) {
      own.counts.fill(0);
      continue;
    }
    const view = { planes: conePlanes(shadowed.records, light * LIGHT_WORDS), eye, looks: 'depthLook' } as const;
    cullPartition({ source, view, list: own }, 0);
  }
}

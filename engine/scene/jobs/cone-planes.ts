import { upFor } from '../camera-view.js';
import { coneCosineAt } from '../light-shapes.js';
import { PLANE_COUNT } from './frustum.js';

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
  // The square is oriented like a camera's view. `across` is the direction crossed with `up`, whose x is 0.
  const up = upFor([x, y, z]);
  const across = [y * up[2] - z * up[1], -x * up[2], x * up[1]];
  const scale = cosine / Math.hypot(across[0], across[1], across[2]);
  for (let side = 0; side < 2; side++) {
    const lean = side === 0 ? scale : -scale;
    const acrossX = lean * across[0];
    const acrossY = lean * across[1];
    const acrossZ = lean * across[2];
    setPlane(side, sine * x + acrossX, sine * y + acrossY, sine * z + acrossZ, 0);
    const alongX = acrossY * z - acrossZ * y;
    const alongY = acrossZ * x - acrossX * z;
    const alongZ = acrossX * y - acrossY * x;
    setPlane(2 + side, sine * x + alongX, sine * y + alongY, sine * z + alongZ, 0);
  }
  setPlane(4, -x, -y, -z, records[at + 3]);
  return planes;
}

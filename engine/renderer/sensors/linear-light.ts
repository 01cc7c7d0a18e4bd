import type { Vec3 } from '../../common/values.js';
import { loadHalf } from '../../resources/environment/halves.js';

/** Turns texels of an `hdr` readback into floats, laid over the scene's background if that is a colour. */
export function decodeLinear(halves: Uint16Array, background: Vec3 | undefined, floats: Float32Array): Float32Array {
  const behind = background ? [...background, 1] : [0, 0, 0, 0];
  for (let at = 0; at < halves.length; at += 4) {
    const uncovered = Math.max(1 - loadHalf(halves[at + 3]), 0);
    for (let part = 0; part < 4; part++) floats[at + part] = loadHalf(halves[at + part]) + behind[part] * uncovered;
  }
  return floats;
}

// Converts the linear colours of HDR files to the engine's primaries.
import { mat3d, vec3d } from 'wgpu-matrix';

/** The chromaticities of red, green, blue and white in which the engine works. */
const REC_709 = [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329];

function toXyz([rx, ry, gx, gy, bx, by, wx, wy]: number[]): Float64Array {
  const primaries = mat3d.create(rx, ry, 1 - rx - ry, gx, gy, 1 - gx - gy, bx, by, 1 - bx - by);
  const shares = vec3d.transformMat3([wx / wy, 1, (1 - wx - wy) / wy], mat3d.inverse(primaries));
  return mat3d.scale3D(primaries, shares);
}

/** From a file's primaries, if it has any, to Rec. 709. Its white stays white. `field` names them in an error. */
export function gamutOf(primaries: number[] | undefined, field: string): Float64Array {
  if (!primaries) return mat3d.identity();
  const gamut = mat3d.multiply(mat3d.inverse(toXyz(REC_709)), toXyz(primaries));
  const white = vec3d.transformMat3([1, 1, 1], gamut);
  if (!white.every((part) => part > 0)) throw new Error(`its ${field} are "${primaries.join(' ')}"`);
  return mat3d.multiply(mat3d.scaling3D(vec3d.inverse(white)), gamut);
}

/** Colours outside Rec. 709 are clipped. */
export function correct(texels: Float32Array, correction: Float64Array): void {
  for (let at = 0; at < texels.length; at += 4) {
    const [red, green, blue] = [texels[at], texels[at + 1], texels[at + 2]];
    for (let part = 0; part < 3; part++)
      texels[at + part] = Math.max(
        correction[part] * red + correction[4 + part] * green + correction[8 + part] * blue,
        0,
      );
  }
}

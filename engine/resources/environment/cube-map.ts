import { mat3, quat } from 'wgpu-matrix';
import { encodings, LEVELS } from '../textures/image.js';
import { angleOfRow, type PanoramaRows } from './panorama.js';

export interface CubeMap {
  side: number;
  /**
   * +x, -x, +y, -y, +z and -z, in RGBD: sRGB colours, whose light is divided by the fourth byte. Each is the usual cube
   * map's face upside down, as in EXT_lights_image_based.
   */
  faces: readonly Uint8Array[];
  rotation: ArrayLike<number>;
  intensity: number;
}

/** A face's texels are denser towards its corners. Up to this side, a pixel takes four samples so as to miss no lamp. */
const LARGEST_SUPERSAMPLED = 512;

/** Adds the bilinear light along a direction to `row[at]` and the two after it. */
function addLight(
  { side, faces }: CubeMap,
  x: number,
  y: number,
  z: number,
  weight: number,
  row: Float32Array,
  at: number,
) {
  const major = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  const axis = major === Math.abs(x) ? 0 : major === Math.abs(y) ? 1 : 2;
  const sign = Math.sign(axis === 0 ? x : axis === 1 ? y : z);
  const texels = faces[axis * 2 + Number(sign < 0)];
  const right = axis === 0 ? -z * sign : axis === 1 ? x : x * sign;
  const down = axis === 1 ? -z * sign : y;
  const u = Math.min(Math.max(((right / major + 1) * side - 1) / 2, 0), side - 1);
  const v = Math.min(Math.max(((down / major + 1) * side - 1) / 2, 0), side - 1);
  const { decode } = encodings.srgb;
  for (let tap = 0; tap < 4; tap++) {
    const from = ((tap & 2 ? Math.ceil(v) : Math.floor(v)) * side + (tap & 1 ? Math.ceil(u) : Math.floor(u))) * 4;
    const share = (tap & 1 ? u % 1 : 1 - (u % 1)) * (tap & 2 ? v % 1 : 1 - (v % 1));
    const scale = (weight * share * 255) / (Math.max(texels[from + 3], 1) * LEVELS);
    for (let channel = 0; channel < 3; channel++) row[at + channel] += decode[texels[from + channel]] * scale;
  }
}

/** With the cube's rotation and intensity applied. */
export function panoramaOfCube(cube: CubeMap): PanoramaRows {
  const width = Math.max(cube.side, 128) * 4;
  const [height, samples] = [width / 2, cube.side > LARGEST_SUPERSAMPLED ? 1 : 2];
  const toCube = mat3.fromQuat(quat.conjugate(Array.from(cube.rotation)));
  const turns = Array.from({ length: width * samples }, (_, x) => 2 * Math.PI * ((x + 0.5) / (width * samples) - 0.5));
  const [sines, cosines] = [turns.map(Math.sin), turns.map(Math.cos)];
  function* rows() {
    const row = new Float32Array(width * 4);
    for (let line = 0; line < height * samples; line++) {
      const angle = angleOfRow(line, height * samples);
      const [level, y] = [Math.sin(angle), Math.cos(angle)];
      if (line % samples === 0) row.fill(0);
      for (let column = 0; column < width * samples; column++) {
        const x = level * sines[column];
        const z = -level * cosines[column];
        const turned = (axis: number) => toCube[axis] * x + toCube[4 + axis] * y + toCube[8 + axis] * z;
        addLight(
          cube,
          turned(0),
          turned(1),
          turned(2),
          cube.intensity / samples ** 2,
          row,
          Math.floor(column / samples) * 4,
        );
      }
      if (line % samples === samples - 1) yield row;
    }
  }
  return { width, height, rows };
}

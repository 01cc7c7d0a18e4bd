// The work of `meshes`, `objects` and `swarm`: a slab of red, moving objects that casts its shadow on grey ground.
import { mat4d, vec3d } from 'wgpu-matrix';
import move from './motion.js';

const STEP = 1 / 60;
/** Half an orbit from the start, so that a contestant whose objects stand still fails the check. */
export const PICTURE_TIME = Math.PI;
export const ILLUMINANCE = 3;
export const GROUND_COLOR = [0.5, 0.5, 0.5];
export const EMISSIVE = [0.3, 0, 0];

/** Large enough for a few texels of the shadow map, so that no contestant may leave a caster out. */
const RADIUS = 0.4;
const SAMPLES = 2000;

/** Flat faces, counter-clockwise. */
function meshOf(triangles) {
  const normalOf = ([a, b, c]) => [...vec3d.normalize(vec3d.cross(vec3d.subtract(b, a), vec3d.subtract(c, a)))];
  return {
    positions: Float32Array.from(triangles.flat(2)),
    normals: Float32Array.from(triangles.flatMap((corners) => corners.flatMap(() => normalOf(corners)))),
    indices: Uint32Array.from(triangles.flat().keys()),
  };
}

/** Two cones, base to base. */
function spindle(sides, height) {
  const rim = (side) => [Math.sin, () => 0, Math.cos].map((wave) => RADIUS * wave((2 * Math.PI * side) / sides));
  const faces = (side) => [
    [rim(side), rim(side + 1), [0, height, 0]],
    [rim(side + 1), rim(side), [0, -height, 0]],
  ];
  return meshOf(Array.from({ length: sides }, (_, side) => faces(side)).flat());
}

function square(half) {
  const corner = (x, z) => [x * half, 0, z * half];
  return meshOf([
    [corner(-1, -1), corner(-1, 1), corner(1, 1)],
    [corner(-1, -1), corner(1, 1), corner(1, -1)],
  ]);
}

export function createField({ bench, count, frames }) {
  const kinds = bench === 'swarm' ? 1 : 64;
  const width = Math.ceil(2 * Math.cbrt(count));
  const columns = {
    position: new Float64Array(count * 3),
    rotation: new Float32Array(count * 4),
    orbit: new Float32Array(count * 4),
  };
  for (let row = 0; row < count; row++) {
    const [x, z, y] = [row % width, Math.floor(row / width) % width, Math.floor(row / width ** 2)];
    columns.position[row * 3 + 1] = width / 4 + y;
    columns.orbit.set([x - width / 2, z - width / 2, Math.cos(row * row), Math.sin(row * row)], row * 4);
  }
  move({ begin: 0, end: count, time: 0, columns });

  return {
    width,
    columns,
    meshes: Array.from({ length: kinds }, (_, kind) => spindle(3 + (kind % 8), RADIUS * (1 - (kind >> 3) / 32))),
    colors: Array.from({ length: kinds }, (_, kind) => [0.8, 0.02, kind / 128]),
    meshAt: (row) => row % kinds,
    colorAt: (row) => Math.floor(row / kinds) % kinds,
    /** The rows that have one mesh, for peers that draw them as instances. */
    rowsOf: (mesh) => Uint32Array.from({ length: Math.ceil((count - mesh) / kinds) }, (_, at) => mesh + at * kinds),
    /** Moves the columns to where they are in a frame. The one after the timed frames is for the picture. */
    moveTo: (frame) => move({ begin: 0, end: count, time: frame === frames ? PICTURE_TIME : frame * STEP, columns }),
    ground: square(4 * width),
    toSun: [...vec3d.normalize([1, 0.6, 0])],
    shadowSize: Math.min(2 ** Math.ceil(Math.log2(24 * width)), 4096),
    shadowDistance: 1.7 * width,
    camera: {
      position: [-0.3 * width, 1.2 * width, 0.5 * width],
      lookAt: [-0.3 * width, 0, -0.1 * width],
      fov: 50,
      near: 1,
      far: 4 * width,
    },
  };
}

/** Looks where objects should be in the picture, and where their shadows should fall. */
export function checkField({ width, height, pixels }, job) {
  const { columns, camera, toSun, moveTo } = createField(job);
  moveTo(job.frames);
  const viewProjection = mat4d.multiply(
    mat4d.perspective((camera.fov * Math.PI) / 180, width / height, camera.near, camera.far),
    mat4d.lookAt(camera.position, camera.lookAt, [0, 1, 0]),
  );
  const seenAt = (point) => {
    const [x, y] = vec3d.transformMat4(point, viewProjection);
    if (Math.abs(x) >= 1 || Math.abs(y) >= 1) return 'outside';
    const at = 4 * (Math.floor(((1 - y) / 2) * height) * width + Math.floor(((1 + x) / 2) * width));
    if (pixels[at] > pixels[at + 1] + 40) return 'object';
    return pixels[at + 1] > 90 ? 'lit' : 'shaded';
  };

  const tally = () => ({ outside: 0, object: 0, lit: 0, shaded: 0 });
  const [centres, shadows, beyond] = [tally(), tally(), tally()];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const row = Math.floor(((sample * 0.618034) % 1) * job.count);
    const centre = columns.position.subarray(row * 3, row * 3 + 3);
    const shadow = vec3d.addScaled(centre, toSun, -centre[1] / toSun[1]);
    centres[seenAt(centre)]++;
    shadows[seenAt(shadow)]++;
    beyond[seenAt(vec3d.add(shadow, [0, 0, -camera.far / 4]))]++;
  }
  const expectations = {
    'half of the objects are in view': centres.outside < SAMPLES / 2,
    'objects are where they moved to': centres.object > 20 * (centres.lit + centres.shaded),
    'they cast shadows': shadows.shaded > SAMPLES / 10 + 10 * shadows.lit,
    'the ground is lit elsewhere': beyond.lit > SAMPLES / 10 + 10 * beyond.shaded,
  };
  const [missed] = Object.entries(expectations).find(([, holds]) => !holds) ?? [];
  if (missed)
    throw new Error(`the picture does not show that ${missed}: ${JSON.stringify({ centres, shadows, beyond })}`);
}

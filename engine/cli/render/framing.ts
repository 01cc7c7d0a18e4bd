import { vec3d } from 'wgpu-matrix';
import type { Bounds } from '../../common/bounds.js';
import { centreOf, radiusOf, vec3Of } from '../../common/bounds.js';
import { toVec3, type Vec2, type Vec3 } from '../../common/values.js';
import type { CameraOptions } from '../../scene/camera.js';
import type { Points } from './model-points.js';

const radians = (degrees: number) => (degrees * Math.PI) / 180;

const DEFAULT_FILL = 0.9;
/** Far is at least radius * DEPTH_RANGE and near is radius / DEPTH_RANGE, so that effects scale with the model. */
const DEPTH_RANGE = 100;
/** The least gap between the camera and the model, in its radii. */
const LEAST_GAP = 0.05;

export interface Lens {
  /** In degrees: to the right of the model's front, which is +z, and above it. */
  orbit: Vec2;
  /** In degrees, across the picture's shorter side. */
  fov: number;
  aspect: number;
  /** How much of the picture the model spans. */
  fill?: number;
  /** How far above the picture's middle it is, as a share of the height. */
  lift?: number;
  /** The model must fit at every angle of a turntable. */
  turns: boolean;
}

/** How far the points reach from `centre` along each direction. If they turn about it, how far they ever do. */
function reachesOf(points: Points, centre: Vec3, directions: readonly ArrayLike<number>[], turns: boolean) {
  const along = Float64Array.from(
    directions.flatMap((each) => (turns ? [Math.hypot(each[0], each[2]), each[1], 0] : Array.from(each))),
  );
  const reaches = new Float64Array(directions.length).fill(Number.NEGATIVE_INFINITY);
  points((positions, stride, m) => {
    for (let first = 0; first < positions.length; first += stride) {
      const u = positions[first];
      const v = positions[first + 1];
      const w = positions[first + 2];
      const right = m[0] * u + m[4] * v + m[8] * w + m[12] - centre[0];
      const y = m[1] * u + m[5] * v + m[9] * w + m[13] - centre[1];
      const z = m[2] * u + m[6] * v + m[10] * w + m[14] - centre[2];
      const x = turns ? Math.sqrt(right * right + z * z) : right;
      for (let at = 0; at < reaches.length; at++)
        reaches[at] = Math.max(reaches[at], x * along[at * 3] + y * along[at * 3 + 1] + z * along[at * 3 + 2]);
    }
  });
  return Array.from(reaches, (reach) => (Number.isFinite(reach) ? reach : 0));
}

const AXES = [-1, 1].flatMap((sign) => [0, 1, 2].map((own) => vec3Of((axis) => (axis === own ? sign : 0))));

export function boundsOf(points: Points): Bounds {
  const reaches = reachesOf(points, [0, 0, 0], AXES, false);
  return { min: vec3Of((axis) => -reaches[axis]), max: vec3Of((axis) => reaches[3 + axis]) };
}

/** A camera that is just far enough from some points to see them all, with the same margin on opposite sides. */
export class Framing {
  private readonly centre: Vec3;
  /** From the centre to the middle of the picture, to the right and up. */
  private readonly shift: number[];
  private readonly distance: number;
  private readonly radius: number;
  /** The tangents of half the view's width and height. */
  private readonly slopes: Vec2;

  /** A turntable's axis goes through the middle of `bounds`. */
  constructor(
    points: Points,
    bounds: Bounds,
    private readonly lens: Lens,
  ) {
    const { fill = DEFAULT_FILL, lift = 0 } = lens;
    const slope = Math.tan(radians(lens.fov / 2));
    this.slopes = [slope * Math.max(lens.aspect, 1), slope / Math.min(lens.aspect, 1)];
    // A single point has a radius of 0.
    this.radius = radiusOf(bounds) || 1;
    const [centre, { right, up, back }] = [centreOf(bounds), this.axesAt(0)];
    // A reach along one of these is the distance at which the points touch that edge: left, right, bottom, top.
    const edgeSlopes = [0, 2 * lift].map((middle, side) =>
      [middle - fill, middle + fill].map((edge) => edge * this.slopes[side]),
    );
    const edges = [right, up].flatMap((axis, side) =>
      edgeSlopes[side].map((edge) => vec3d.addScaled(back, axis, 1 / edge)),
    );
    const [front, ...needed] = reachesOf(points, centre, [back, ...edges], lens.turns);
    const sides = edgeSlopes.map(([lowSlope, highSlope], side) => {
      const [low, high] = needed.slice(side * 2);
      const distance = (high * highSlope - low * lowSlope) / (highSlope - lowSlope);
      return { distance, shift: (high - distance) * highSlope };
    });
    this.centre = centre;
    this.distance = Math.max(...sides.map(({ distance }) => distance), front + LEAST_GAP * this.radius);
    // Perspective enlarges the near side, so the middle of the picture is not the middle of the box.
    this.shift = sides.map(({ shift }) => shift);
  }

  /** `turn` is the model's rotation as a fraction of a full turn, anticlockwise from above. */
  cameraAt(turn: number): CameraOptions {
    const { right, up, back } = this.axesAt(turn);
    const lookAt = vec3Of((axis) => this.centre[axis] + right[axis] * this.shift[0] + up[axis] * this.shift[1]);
    return {
      position: vec3Of((axis) => lookAt[axis] + back[axis] * this.distance),
      lookAt,
      up: Math.abs(this.lens.orbit[1]) === 90 ? toVec3(up) : [0, 1, 0],
      fov: (Math.atan(this.slopes[1]) * 360) / Math.PI,
      near: this.radius / DEPTH_RANGE,
      far: Math.max(this.radius * DEPTH_RANGE, 2 * this.distance),
    };
  }

  private axesAt(turn: number) {
    const [azimuth, elevation] = [radians(this.lens.orbit[0] - 360 * turn), radians(this.lens.orbit[1])];
    const right = [Math.cos(azimuth), 0, -Math.sin(azimuth)];
    const back = [
      Math.sin(azimuth) * Math.cos(elevation),
      Math.sin(elevation),
      Math.cos(azimuth) * Math.cos(elevation),
    ];
    return { right, up: vec3d.cross(back, right), back };
  }
}

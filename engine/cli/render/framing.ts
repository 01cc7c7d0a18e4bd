import { vec3d } from 'wgpu-matrix';
import type { Bounds } from '../../common/bounds.js';
import { centreOf, cornersOf, radiusOf, vec3Of } from '../../common/bounds.js';
import type { Vec3 } from '../../common/values.js';
import type { CameraOptions } from '../../scene/camera.js';

const radians = (degrees: number) => (degrees * Math.PI) / 180;

/** The three-quarter view, in degrees: to the right of the model's front, which is +z, and above it. */
const [AZIMUTH, ELEVATION] = [30, 20];
/** In degrees, across the picture's shorter side. */
const FIELD_OF_VIEW = 30;
/** How much of the picture the model's box may span. */
const FILL = 0.92;
/** Far is radius * DEPTH_RANGE and near is radius / DEPTH_RANGE, so that effects scale with the model. */
const DEPTH_RANGE = 100;
const TURN_SAMPLES = 72;

/** A camera that is just far enough from a box to see all of it. */
export class Framing {
  private readonly target: Vec3;
  private readonly distance: number;
  private readonly radius: number;
  /** The tangents of half the view's width and height. */
  private readonly slopes: [number, number];

  /** If `turns` is true, the box fits at every turntable angle. */
  constructor(
    private readonly bounds: Bounds,
    aspect: number,
    turns: boolean,
  ) {
    const slope = Math.tan(radians(FIELD_OF_VIEW / 2));
    this.slopes = [slope * Math.max(aspect, 1), slope / Math.min(aspect, 1)];
    // A single point has a radius of 0.
    this.radius = radiusOf(bounds) || 1;
    const centre = centreOf(bounds);
    let needed: number[];
    if (turns) {
      this.target = centre;
      needed = Array.from({ length: TURN_SAMPLES }, (_, at) => this.edgesAt(at / TURN_SAMPLES)).flat(2);
    } else {
      // Perspective enlarges the near side, so the middle of the picture is not the middle of the box.
      const [edges, { right, up }] = [this.edgesAt(0), axesAt(0)];
      const [across, above] = edges.map(([low, high], side) => ((high - low) / 2) * this.slopes[side] * FILL);
      this.target = vec3Of((axis) => centre[axis] + right[axis] * across + up[axis] * above);
      needed = edges.map(([low, high]) => (low + high) / 2);
    }
    this.distance = Math.max(...needed, this.radius * 1.1);
  }

  /** `turn` is the model's rotation as a fraction of a full turn, anticlockwise from above. */
  cameraAt(turn: number): CameraOptions {
    const { back } = axesAt(turn);
    return {
      position: vec3Of((axis) => this.target[axis] + back[axis] * this.distance),
      lookAt: this.target,
      fov: (Math.atan(this.slopes[1]) * 360) / Math.PI,
      near: this.radius / DEPTH_RANGE,
      far: this.radius * DEPTH_RANGE,
    };
  }

  /** The distance from the box's centre at which the box fits each edge of the picture: left, right, bottom, top. */
  private edgesAt(turn: number): number[][] {
    const [centre, { right, up, back }] = [centreOf(this.bounds), axesAt(turn)];
    const corners = cornersOf(this.bounds).map((corner) => vec3d.subtract([...corner], [...centre]));
    return [right, up].map((axis, side) =>
      [-FILL, FILL].map((edge) =>
        Math.max(
          ...corners.map((corner) => vec3d.dot(corner, back) + vec3d.dot(corner, axis) / (this.slopes[side] * edge)),
        ),
      ),
    );
  }
}

function axesAt(turn: number) {
  const [azimuth, elevation] = [radians(AZIMUTH - 360 * turn), radians(ELEVATION)];
  const right = [Math.cos(azimuth), 0, -Math.sin(azimuth)];
  const back = [Math.sin(azimuth) * Math.cos(elevation), Math.sin(elevation), Math.cos(azimuth) * Math.cos(elevation)];
  return { right, up: vec3d.cross(back, right), back };
}

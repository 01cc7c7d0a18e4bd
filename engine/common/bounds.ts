import type { Vec3 } from './values.js';

/** An axis-aligned bounding box. */
export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

export const vec3Of = (valueAt: (axis: number) => number): Vec3 => [valueAt(0), valueAt(1), valueAt(2)];

export const centreOf = ({ min, max }: Bounds) => vec3Of((axis) => (min[axis] + max[axis]) / 2);

/** Half of the diagonal. */
export const radiusOf = ({ min, max }: Bounds) => Math.hypot(...vec3Of((axis) => max[axis] - min[axis])) / 2;

export const cornersOf = ({ min, max }: Bounds): Vec3[] =>
  Array.from({ length: 8 }, (_, corner) => vec3Of((axis) => ((corner >> axis) & 1 ? max : min)[axis]));

export class BoundsBuilder {
  private readonly min: [number, number, number] = [Infinity, Infinity, Infinity];
  private readonly max: [number, number, number] = [-Infinity, -Infinity, -Infinity];

  addPoint(values: ArrayLike<number>, at = 0): void {
    for (let axis = 0; axis < 3; axis++) {
      this.min[axis] = Math.min(this.min[axis], values[at + axis]);
      this.max[axis] = Math.max(this.max[axis], values[at + axis]);
    }
  }

  addBox(box: Bounds, matrix: ArrayLike<number>): void {
    for (const [x, y, z] of cornersOf(box)) {
      this.addPoint(vec3Of((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]));
    }
  }

  /** An empty box at the origin, if nothing was added. */
  get bounds(): Bounds {
    return this.min[0] <= this.max[0] ? { min: this.min, max: this.max } : { min: [0, 0, 0], max: [0, 0, 0] };
  }
}

export function boundsOfPoints(points: ArrayLike<number>): Bounds {
  const builder = new BoundsBuilder();
  for (let at = 0; at < points.length; at += 3) builder.addPoint(points, at);
  return builder.bounds;
}

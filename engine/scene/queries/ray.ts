import type { Vec3 } from '../../common/values.js';
import type { Matrix } from './matrix.js';

/** Stands for 0 in a direction, so that slab tests make no NaN. */
const TINY = 1e-200;
/** Triangles overlap by this share, so that no ray slips between two that share an edge. */
const EDGE_TOLERANCE = 1e-9;
/** In a triangle that is thinner than this, or seen more nearly edge on, rounding alone would decide. */
const LEAST_SINE = 1e-10;

/** A ray that is being traced. Its direction need not be a unit vector: `length` counts in multiples of it. */
export class Ray {
  /** To the nearest hit so far. It is finite. */
  length = Number.NaN;
  private x = Number.NaN;
  private y = Number.NaN;
  private z = Number.NaN;
  private dx = Number.NaN;
  private dy = Number.NaN;
  private dz = Number.NaN;
  private inverseX = Number.NaN;
  private inverseY = Number.NaN;
  private inverseZ = Number.NaN;

  set(x: number, y: number, z: number, dx: number, dy: number, dz: number, length: number): void {
    this.x = x;
    this.y = y;
    this.z = z;
    this.dx = dx;
    this.dy = dy;
    this.dz = dz;
    this.inverseX = 1 / (Math.abs(dx) > TINY ? dx : TINY);
    this.inverseY = 1 / (Math.abs(dy) > TINY ? dy : TINY);
    this.inverseZ = 1 / (Math.abs(dz) > TINY ? dz : TINY);
    this.length = length;
  }

  /** Becomes `ray` in the frame that `matrix` places. `inverse` is of that matrix's first three columns. */
  setInside(ray: Ray, matrix: Matrix, inverse: Matrix): void {
    const { dx, dy, dz } = ray;
    const x = ray.x - matrix[3];
    const y = ray.y - matrix[7];
    const z = ray.z - matrix[11];
    this.set(
      inverse[0] * x + inverse[1] * y + inverse[2] * z,
      inverse[4] * x + inverse[5] * y + inverse[6] * z,
      inverse[8] * x + inverse[9] * y + inverse[10] * z,
      inverse[0] * dx + inverse[1] * dy + inverse[2] * dz,
      inverse[4] * dx + inverse[5] * dy + inverse[6] * dz,
      inverse[8] * dx + inverse[9] * dy + inverse[10] * dz,
      ray.length,
    );
  }

  get end(): Vec3 {
    return [this.x + this.dx * this.length, this.y + this.dy * this.length, this.z + this.dz * this.length];
  }

  /** The slab test of Kay and Kajiya, 1986. Returns where the ray enters the box at `at`, or Infinity. */
  entryInto(boxes: Float32Array, at: number): number {
    const { inverseX, inverseY, inverseZ } = this;
    const nearX = inverseX < 0 ? 3 : 0;
    const nearY = inverseY < 0 ? 3 : 0;
    const nearZ = inverseZ < 0 ? 3 : 0;
    let entry = (boxes[at + nearX] - this.x) * inverseX;
    let exit = (boxes[at + 3 - nearX] - this.x) * inverseX;
    const entryY = (boxes[at + 1 + nearY] - this.y) * inverseY;
    const exitY = (boxes[at + 4 - nearY] - this.y) * inverseY;
    const entryZ = (boxes[at + 2 + nearZ] - this.z) * inverseZ;
    const exitZ = (boxes[at + 5 - nearZ] - this.z) * inverseZ;
    if (entryY > entry) entry = entryY;
    if (entryZ > entry) entry = entryZ;
    if (exitY < exit) exit = exitY;
    if (exitZ < exit) exit = exitZ;
    return entry <= exit && exit >= 0 ? entry : Number.POSITIVE_INFINITY;
  }

  /**
   * Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997. `a`, `b` and `c` are where the corners
   * start in `positions`. A hit shortens the ray, and leaves a normal that faces it in `normal`.
   */
  hitTriangle(positions: Float32Array, a: number, b: number, c: number, hasBack: boolean, normal: Float64Array) {
    const { dx, dy, dz } = this;
    const abX = positions[b] - positions[a];
    const abY = positions[b + 1] - positions[a + 1];
    const abZ = positions[b + 2] - positions[a + 2];
    const acX = positions[c] - positions[a];
    const acY = positions[c + 1] - positions[a + 1];
    const acZ = positions[c + 2] - positions[a + 2];
    const normalX = abY * acZ - abZ * acY;
    const normalY = abZ * acX - abX * acZ;
    const normalZ = abX * acY - abY * acX;
    const facing = -(dx * normalX + dy * normalY + dz * normalZ);
    if (!(facing > 0 || (hasBack && facing < 0))) return false;

    const x = this.x - positions[a];
    const y = this.y - positions[a + 1];
    const z = this.z - positions[a + 2];
    const distance = (x * normalX + y * normalY + z * normalZ) / facing;
    if (!(distance >= 0 && distance <= this.length)) return false;
    const crossX = y * dz - z * dy;
    const crossY = z * dx - x * dz;
    const crossZ = x * dy - y * dx;
    const u = (acX * crossX + acY * crossY + acZ * crossZ) / facing;
    const v = -(abX * crossX + abY * crossY + abZ * crossZ) / facing;
    if (!(u >= -EDGE_TOLERANCE && v >= -EDGE_TOLERANCE && u + v <= 1 + EDGE_TOLERANCE)) return false;
    const sizes =
      (abX * abX + abY * abY + abZ * abZ) * (acX * acX + acY * acY + acZ * acZ) * (dx * dx + dy * dy + dz * dz);
    if (facing * facing < LEAST_SINE * LEAST_SINE * sizes) return false;

    const side = Math.sign(facing);
    normal[0] = normalX * side;
    normal[1] = normalY * side;
    normal[2] = normalZ * side;
    this.length = distance;
    return true;
  }
}

import type { Vec3 } from '../../common/values.js';

export const PLANE_COUNT = 5;

/** This thread's scratch. */
const plane = new Float64Array(4);

/**
 * Extracts culling planes: Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes from the
 * World-View-Projection Matrix", 2001. Returns the four sides and a far plane, each as an inward unit normal and a
 * distance. There is no near plane: the sides of a perspective meet at the eye, and shadow casters may be anywhere
 * towards the light.
 */
export function frustumPlanes(viewProjection: ArrayLike<number>, forward: Vec3, farthest: Vec3): Float32Array {
  const planes = new Float32Array(PLANE_COUNT * 4);
  for (let side = 0; side < 4; side++) {
    const sign = side & 1 ? -1 : 1;
    for (let column = 0; column < 4; column++)
      plane[column] = viewProjection[column * 4 + 3] + sign * viewProjection[column * 4 + (side >> 1)];
    const length = Math.sqrt(plane[0] * plane[0] + plane[1] * plane[1] + plane[2] * plane[2]);
    for (let column = 0; column < 4; column++) planes[side * 4 + column] = plane[column] / length;
  }
  for (let axis = 0; axis < 3; axis++) planes[16 + axis] = -forward[axis];
  planes[19] = forward[0] * farthest[0] + forward[1] * farthest[1] + forward[2] * farthest[2];
  return planes;
}

/** Whether the sphere at `at`, as a centre and a radius, is not wholly behind any of the planes. */
export function touchesSphere(planes: Float32Array, spheres: Float32Array, at: number): boolean {
  for (let word = 0; word < PLANE_COUNT * 4; word += 4) {
    const inside = planes[word] * spheres[at] + planes[word + 1] * spheres[at + 1] + planes[word + 2] * spheres[at + 2];
    if (inside + planes[word + 3] < -spheres[at + 3]) return false;
  }
  return true;
}

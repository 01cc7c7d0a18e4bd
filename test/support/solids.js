// Boxes in closed form, to check rays and sensors against. It shares no code with the engine.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';

export function matrixOf({ position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }) {
  const matrix = mat4d.scale(mat4d.fromQuat(quatd.normalize([...rotation])), [...scale]);
  return mat4d.setTranslation(matrix, [...position]);
}

/** Where a ray enters the unit cube that `matrix` places, in lengths of `direction`. `margin` is from the face's edge. */
function enter(matrix, origin, direction) {
  const inverse = mat4d.inverse(matrix);
  const [from, along] = [vec3d.transformMat4(origin, inverse), vec3d.transformMat4Upper3x3(direction, inverse)];
  for (let axis = 0; axis < 3; axis++) {
    const side = -Math.sign(along[axis]);
    const distance = (side / 2 - from[axis]) / along[axis];
    const local = vec3d.addScaled(from, along, distance);
    const margin = 0.5 - Math.max(Math.abs(local[(axis + 1) % 3]), Math.abs(local[(axis + 2) % 3]));
    if (!(distance >= 0 && margin >= 0)) continue;
    const normal = [...vec3d.normalize([0, 1, 2].map((column) => side * inverse[column * 4 + axis]))];
    return { distance, normal, margin, local };
  }
  return undefined;
}

/** The nearest of `boxes` along a ray, as `box`. Each has a `matrix`. */
export function nearestBox(boxes, origin, direction) {
  let nearest;
  for (const box of boxes) {
    const hit = enter(box.matrix, origin, direction);
    if (hit && !(nearest?.distance < hit.distance)) nearest = { ...hit, box };
  }
  return nearest;
}

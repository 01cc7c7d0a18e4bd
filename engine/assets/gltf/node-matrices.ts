// Turns nodes' matrices into translation, rotation and scale. glTF-Transform would divide by a scale of zero.
import type { GLTF } from '@gltf-transform/core';
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { isSheared, placementOf, unitRotation } from '../../animation/placement.js';

/** Jacobi's method converges quadratically, so this many reach double precision. */
const SWEEPS = 8;

function transformOf(matrix: readonly number[]) {
  const { position, rotation, scale } = placementOf(matrix);
  return { matrix: undefined, translation: [...position], rotation: [...rotation], scale: [...scale] };
}

/** A singular value decomposition: the matrix is `outer`, whose axes are perpendicular, times the `rotation`. */
function splitShear(matrix: readonly number[]) {
  const [outer, turn] = [Float64Array.from(matrix), mat4d.identity()];
  for (let step = 0; step < SWEEPS * 3; step++) {
    const [first, second] = [(step % 3) * 4, ((step + 1) % 3) * 4];
    const [a, b] = [outer.subarray(first, first + 3), outer.subarray(second, second + 3)];
    const angle = Math.atan((2 * vec3d.dot(a, b)) / (vec3d.lengthSq(a) - vec3d.lengthSq(b))) / 2 || 0;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    for (const each of [outer, turn]) {
      for (let row = 0; row < 3; row++) {
        const [x, y] = [each[first + row], each[second + row]];
        each[first + row] = cos * x + sin * y;
        each[second + row] = cos * y - sin * x;
      }
    }
  }
  return { outer: [...outer], rotation: [...unitRotation(quatd.fromMat(mat4d.transpose(turn)))] };
}

/** A sheared node keeps only a rotation, under a new parent that has the rest of its matrix. */
export function decomposeMatrices(
  { nodes = [], scenes = [], animations = [] }: GLTF.IGLTF,
  warnings: Set<string>,
): void {
  const targets = animations.flatMap(({ channels = [] }) => channels.map(({ target }) => target));
  const moved = new Set(targets.filter(({ path }) => path !== 'weights').map(({ node }) => node));
  const parents = new Map<number, GLTF.INode>();
  for (const [index, node] of nodes.entries()) {
    if (!node.matrix) continue;
    const hasShear = isSheared(node.matrix);
    if (hasShear && !moved.has(index)) {
      const { outer, rotation } = splitShear(node.matrix);
      Object.assign(node, { matrix: undefined, translation: undefined, rotation, scale: undefined });
      parents.set(index, { ...transformOf(outer), children: [index] });
      continue;
    }
    if (hasShear) warnings.add("an animated node's matrix is sheared, which glTF forbids, and the shear is ignored");
    Object.assign(node, transformOf(node.matrix));
  }

  const places = new Map([...parents.keys()].map((node, at) => [node, nodes.length + at]));
  const placeOf = (node: number) => places.get(node) ?? node;
  for (const node of nodes) node.children &&= node.children.map(placeOf);
  for (const scene of scenes) scene.nodes &&= scene.nodes.map(placeOf);
  for (const parent of parents.values()) nodes.push(parent);
}

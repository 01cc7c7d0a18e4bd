// A wanderer with a hat and a pack: one skinned mesh, which faces +z.
import type { Engine, Model, Vec2, Vec3 } from 'frameplan';
import { MeshBuilder } from '../common/mesh-builder.js';
import { add, smoothstep } from '../common/vectors.js';
import { animations, HIP_HEIGHT } from './gaits.js';

const [COAT, TROUSERS, LEATHER]: Vec3[] = [
  [0.36, 0.055, 0.035],
  [0.06, 0.075, 0.11],
  [0.09, 0.05, 0.025],
];
const [SKIN, STRAW, CANVAS]: Vec3[] = [
  [0.55, 0.33, 0.22],
  [0.42, 0.31, 0.13],
  [0.23, 0.19, 0.11],
];
const SIDES = Object.entries({ left: 1, right: -1 });

/** Each joint is given where it is at rest, in the figure's frame. */
const JOINTS: { name: string; parent?: string; at: Vec3 }[] = [
  { name: 'hips', at: [0, HIP_HEIGHT, 0] },
  { name: 'chest', parent: 'hips', at: [0, 1.06, 0] },
  { name: 'head', parent: 'chest', at: [0, 1.48, 0] },
  ...SIDES.flatMap(([side, x]): typeof JOINTS => [
    { name: `${side} thigh`, parent: 'hips', at: [0.09 * x, 0.88, 0] },
    { name: `${side} shin`, parent: `${side} thigh`, at: [0.09 * x, 0.49, 0] },
    { name: `${side} arm`, parent: 'chest', at: [0.215 * x, 1.37, 0] },
    { name: `${side} forearm`, parent: `${side} arm`, at: [0.215 * x, 1.11, 0] },
    { name: `${side} hand`, parent: `${side} forearm`, at: [0.215 * x, 0.84, 0] },
  ]),
];
const names = JOINTS.map(({ name }) => name);
const placeOf = (name: string) => JOINTS[names.indexOf(name)].at;

/** Pairs up a list of heights and radii. */
const rings = (...list: number[]) => list.flatMap((y, at): Vec2[] => (at % 2 ? [] : [[y, list[at + 1]]]));

/** Calls `part` before each shape, with its colour and the joints that move it above and below a bend. */
function sculpt(mesh: MeshBuilder, part: (color: Vec3, upper: string, lower?: string) => void): void {
  part(COAT, 'chest', 'hips');
  mesh.lathe([0, 0, 0], rings(0.78, 0, 0.72, 0.225, 0.86, 0.2, 1.02, 0.155, 1.14, 0.165, 1.3, 0.19), 0.75);
  mesh.lathe([0, 0, 0], rings(1.3, 0.19, 1.38, 0.19, 1.43, 0.14, 1.46, 0.05), 0.75);
  part(LEATHER, 'hips');
  mesh.lathe([0, 0.99, 0], rings(0, 0.16, 0.005, 0.172, 0.05, 0.167, 0.055, 0.15), 0.77);
  part(CANVAS, 'chest');
  mesh.lathe([0, 1.05, -0.19], rings(0, 0, 0.01, 0.11, 0.06, 0.145, 0.25, 0.135, 0.31, 0.1, 0.32, 0), 0.65);
  mesh.ellipsoid([0, 1.46, 0], [0.095, 0.04, 0.09]);
  part(LEATHER, 'chest');
  mesh.ellipsoid([0, 1.32, -0.195], [0.143, 0.07, 0.1]);
  for (const x of [-0.07, 0.05]) mesh.box([x, 1.12, -0.282], [x + 0.02, 1.33, -0.26]);

  part(SKIN, 'head');
  mesh.ellipsoid([0, 1.59, 0.01], [0.093, 0.12, 0.103]);
  mesh.ellipsoid([0, 1.575, 0.112], [0.016, 0.024, 0.018]);
  part([0.045, 0.025, 0.012], 'head');
  mesh.ellipsoid([0, 1.6, -0.025], [0.102, 0.105, 0.098]);
  for (const [, x] of SIDES) mesh.ellipsoid([0.036 * x, 1.605, 0.101], [0.01, 0.012, 0.008]);
  part(STRAW, 'head');
  mesh.lathe([0, 1.65, 0], rings(0.01, 0, -0.015, 0.21, -0.005, 0.21, 0.025, 0.11, 0.1, 0.095, 0.125, 0.06, 0.13, 0));

  for (const [side, x] of SIDES) {
    part(TROUSERS, `${side} thigh`, `${side} shin`);
    mesh.lathe([0.09 * x, 0, 0], rings(0.3, 0.052, 0.43, 0.06, 0.49, 0.063, 0.55, 0.068, 0.75, 0.083, 0.92, 0.07));
    part(LEATHER, `${side} shin`);
    mesh.lathe([0.09 * x, 0, 0], rings(0, 0, 0.005, 0.055, 0.12, 0.05, 0.3, 0.064, 0.35, 0.07, 0.355, 0.05));
    mesh.ellipsoid([0.09 * x, 0.045, 0.055], [0.055, 0.048, 0.125]);
    part(COAT, `${side} arm`, `${side} forearm`);
    const sleeve = rings(0.89, 0, 0.88, 0.045, 1.05, 0.048, 1.11, 0.05, 1.17, 0.053, 1.36, 0.064, 1.41, 0.048, 1.43, 0);
    mesh.lathe([0.215 * x, 0, 0], sleeve);
    part(SKIN, `${side} hand`);
    mesh.ellipsoid(placeOf(`${side} hand`), [0.04, 0.055, 0.045]);
  }
}

export function createFigure(engine: Engine): Model {
  const builder = new MeshBuilder();
  const parts: { first: number; upper: string; lower: string }[] = [];
  sculpt(builder, (color, upper, lower = upper) => {
    builder.color = color;
    parts.unshift({ first: builder.vertexCount, upper, lower });
  });

  const data = builder.data();
  const [joints, weights] = [new Uint8Array(builder.vertexCount * 4), new Float32Array(builder.vertexCount * 4)];
  for (let vertex = 0; vertex < builder.vertexCount; vertex++) {
    const { upper, lower } = parts.find(({ first }) => first <= vertex) ?? parts[0];
    const pair = [names.indexOf(upper), names.indexOf(lower)];
    // The bend is at the child of the two, which is listed later.
    const share = smoothstep(-0.07, 0.07, data.positions[vertex * 3 + 1] - JOINTS[Math.max(...pair)].at[1]);
    joints.set(pair, vertex * 4);
    weights.set([share, 1 - share], vertex * 4);
  }

  const skeleton = JOINTS.map(({ name, parent, at }) => ({
    name,
    parent,
    position: parent ? add(at, placeOf(parent), -1) : at,
  }));
  const mesh = engine.createMesh({ ...data, joints, weights });
  const material = engine.createMaterial({ roughness: 0.8 });
  return engine.createModel({ nodes: [...skeleton, { mesh, material, joints: names }], animations });
}

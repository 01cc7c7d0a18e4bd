// A wanderer with a hat and a pack: a jointed figure, which faces +z.
import type { Engine, Model, Vec2, Vec3 } from 'frameplan';
import { MeshBuilder } from '../common/mesh-builder.js';
import { add, times } from '../common/vectors.js';
import { animations, HIP_HEIGHT } from './gaits.js';

const [COAT, TROUSERS, LEATHER]: Vec3[] = [
  [0.36, 0.055, 0.035],
  [0.06, 0.075, 0.11],
  [0.09, 0.05, 0.025],
];
const [SKIN, HAIR, STRAW, CANVAS]: Vec3[] = [
  [0.55, 0.33, 0.22],
  [0.045, 0.025, 0.012],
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
const placeOf = (name?: string): Vec3 => JOINTS.find((joint) => joint.name === name)?.at ?? [0, 0, 0];

/** Pairs up a list of heights and radii. */
const rings = (...list: number[]) => list.flatMap((y, at): Vec2[] => (at % 2 ? [] : [[y, list[at + 1]]]));

/** Gives the mesh that a joint carries, ready for a shape of that colour, in the figure's frame. */
type Part = (joint: string, color: Vec3) => MeshBuilder;

function sculptBody(part: Part): void {
  part('hips', COAT).lathe([0, 0, 0], rings(0.8, 0, 0.74, 0.235, 0.86, 0.205, 1.02, 0.155), 0.8);
  part('hips', LEATHER).lathe([0, 1, 0], rings(0, 0.16, 0.005, 0.175, 0.06, 0.172, 0.065, 0.1), 0.8);
  const torso = rings(1, 0.12, 1.06, 0.155, 1.16, 0.168, 1.3, 0.19, 1.38, 0.19, 1.43, 0.14, 1.46, 0.05);
  part('chest', COAT).lathe([0, 0, 0], torso, 0.75);
  const pack = rings(0, 0, 0.01, 0.11, 0.06, 0.145, 0.25, 0.135, 0.31, 0.1, 0.32, 0);
  part('chest', CANVAS).lathe([0, 1.05, -0.19], pack, 0.65);
  part('chest', CANVAS).ellipsoid([0, 1.46, 0], [0.095, 0.04, 0.09]);
  part('chest', LEATHER).ellipsoid([0, 1.32, -0.195], [0.143, 0.07, 0.1]);
  for (const x of [-0.07, 0.05]) part('chest', LEATHER).box([x, 1.12, -0.282], [x + 0.02, 1.33, -0.26]);
}

function sculptHead(part: Part): void {
  part('head', SKIN).ellipsoid([0, 1.59, 0.01], [0.093, 0.12, 0.103]);
  part('head', SKIN).ellipsoid([0, 1.575, 0.112], [0.016, 0.024, 0.018]);
  part('head', HAIR).ellipsoid([0, 1.6, -0.025], [0.102, 0.105, 0.098]);
  for (const [, x] of SIDES) part('head', HAIR).ellipsoid([0.036 * x, 1.605, 0.101], [0.01, 0.012, 0.008]);
  const hat = rings(0.01, 0, -0.015, 0.21, -0.005, 0.21, 0.025, 0.11, 0.1, 0.095, 0.125, 0.06, 0.13, 0);
  part('head', STRAW).lathe([0, 1.65, 0], hat);
}

/** Each limb ends in a ball about its joint, so that a bend opens no gap. */
function sculptLimbs(part: Part, side: string, x: number): void {
  const [leg, arm]: Vec3[] = [0.09, 0.215].map((out) => [out * x, 0, 0]);
  part(`${side} thigh`, TROUSERS).lathe(leg, rings(0.49, 0.063, 0.75, 0.083, 0.92, 0.07));
  part(`${side} shin`, TROUSERS).lathe(leg, rings(0.3, 0.052, 0.43, 0.06, 0.49, 0.064, 0.535, 0.045, 0.555, 0));
  part(`${side} shin`, LEATHER).lathe(leg, rings(0, 0, 0.005, 0.055, 0.12, 0.05, 0.3, 0.064, 0.35, 0.07, 0.355, 0.05));
  part(`${side} shin`, LEATHER).ellipsoid(add(leg, [0, 0.045, 0.055]), [0.055, 0.048, 0.125]);
  part(`${side} arm`, COAT).lathe(arm, rings(1.11, 0.05, 1.36, 0.064, 1.41, 0.048, 1.43, 0));
  part(`${side} forearm`, COAT).lathe(arm, rings(0.89, 0, 0.88, 0.045, 1.11, 0.051, 1.145, 0.036, 1.16, 0));
  part(`${side} hand`, SKIN).ellipsoid(placeOf(`${side} hand`), [0.04, 0.055, 0.045]);
}

export function createFigure(engine: Engine): Model {
  const builders = Object.fromEntries(JOINTS.map(({ name }) => [name, new MeshBuilder()]));
  const part: Part = (joint, color) => Object.assign(builders[joint], { color });
  sculptBody(part);
  sculptHead(part);
  for (const [side, x] of SIDES) sculptLimbs(part, side, x);

  const material = engine.createMaterial({ roughness: 0.8 });
  const nodes = JOINTS.flatMap(({ name, parent, at }) => [
    { name, parent, position: add(at, placeOf(parent), -1) },
    { parent: name, position: times(at, -1), mesh: engine.createMesh(builders[name].data()), material },
  ]);
  return engine.createModel({ nodes, animations });
}

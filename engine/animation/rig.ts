// A model's clips and skeleton, flat and in shared memory, for the kernels. Any thread may build one.
import { mat4d } from 'wgpu-matrix';
import { sharedArray, sharedCopy } from '../common/shared-array.js';
import { CHANNEL_WORDS, type KernelRig } from '../gpu/kernels.js';
import { packMatrix, ROWS_PER_JOINT } from '../resources/meshes/poses.js';
import { packClips } from './clip-keys.js';
import type { Channel, Clip } from './skeleton-data.js';
import { piecesOf, type Skeleton, SkeletonPose } from './skeleton-pose.js';

/** A node's values, in order. Each is four floats. The morph weights follow the last node's. */
export const properties = ['position', 'rotation', 'scale'] as const;
export const [POSITION, ROTATION, SCALE, VALUES_PER_NODE] = [0, 1, 2, 3];
export const NO_PARENT = 0xffffffff;
/** In `bindingNodes`: the palette is mirrored in x, and the object that draws it mirrors it back. */
export const FLIPPED = 2 ** 31;
/** The same: the matrix is zeroed while it mirrors. A second binding, which is flipped, draws the mesh then. */
export const ONE_OF_TWO = 2 ** 30;
export const Moved = { no: 0, yes: 1, mayMirror: 2 } as const;

/**
 * It holds the model's nodes that a clip or a pose depends on, in preorder, so that a subtree is a range. A binding is a
 * node and a matrix, whose product is one matrix of a character's palette.
 */
export interface Rig extends KernelRig {
  /** The model's node for each of the rig's, and the other way round, with -1 for those that it leaves out. */
  readonly modelNodes: Uint32Array;
  readonly nodeOf: Int32Array;
  readonly subtreeEnds: Uint32Array;
  /** 1 for a joint of a skin, which the app may turn any way. */
  readonly isJoint: Uint8Array;
  /** For each node, its first row of morph weights in a palette. */
  readonly weightsRows: Uint32Array;
  /** The least and the most that any clip gives each float of the values. Infinite where none drives it. */
  readonly low: Float32Array;
  readonly high: Float32Array;
  /** The positions, rotations and scales that some clip drives. */
  readonly drivenValues: Uint32Array;
  readonly durations: Float64Array;
  /** Each skin's first binding, and then the first of the rigid pieces that clips move, which only groups need. */
  readonly skinStarts: Uint32Array;
  /** For each of the model's nodes, whether a clip moves it or an ancestor, as a Moved. */
  readonly isMoved: Uint8Array;
  /**
   * The ancestors of all bindings that no clip moves. Their positions are left out of `rest`, and go into the objects'
   * positions, which are doubles. So a skeleton that is far from its model's origin stays precise.
   */
  readonly trunk: readonly number[];
}

export const valueCountOf = ({ rest }: Rig): number => rest.length / 4;
export const weightRowsOf = (rig: Rig): number => valueCountOf(rig) - rig.parents.length * VALUES_PER_NODE;
export const skinBindingsOf = ({ skinStarts }: Rig): number => skinStarts[skinStarts.length - 1];
export const paletteRowsOf = (rig: Rig, bindings: number): number => weightRowsOf(rig) + bindings * ROWS_PER_JOINT;
export const isDriven = ({ low, high }: Pick<Rig, 'low' | 'high'>, value: number): boolean =>
  low[value * 4] <= high[value * 4];

/** `mask` is pairs of the first and the end of ranges of nodes. */
export function* valuesDrivenBy(
  { clipStarts, channels }: KernelRig,
  clip: number,
  mask?: readonly number[],
): Generator<number> {
  for (let channel = clipStarts[clip]; channel < clipStarts[clip + 1]; channel++) {
    const [value, node] = channels.subarray(channel * CHANNEL_WORDS);
    if (!mask || mask.findLastIndex((edge) => edge <= node) % 2 === 0) yield value;
  }
}

/** `needed` and their ancestors, in preorder. */
function orderNodes({ nodes }: Skeleton, needed: Iterable<number>) {
  const sizes = new Uint32Array(nodes.length);
  for (const node of needed) sizes[node] = 1;
  for (let node = nodes.length - 1; node >= 0; node--) {
    const { parent } = nodes[node];
    if (sizes[node] > 0 && parent >= 0) sizes[parent] = Math.max(sizes[parent], 1) + sizes[node];
  }
  const nodeOf = sharedArray(Int32Array, nodes.length).fill(-1);
  // For each node, and last for the world, the place of its next child.
  const next = new Uint32Array(nodes.length + 1);
  const [modelNodes, parents, subtreeEnds]: number[][] = [[], [], []];
  for (const [node, { parent }] of nodes.entries()) {
    if (sizes[node] === 0) continue;
    const above = parent < 0 ? nodes.length : parent;
    const own = next[above];
    next[above] += sizes[node];
    next[node] = own + 1;
    nodeOf[node] = own;
    modelNodes[own] = node;
    parents[own] = parent < 0 ? NO_PARENT : nodeOf[parent];
    subtreeEnds[own] = own + sizes[node];
  }
  const share = (list: number[]) => sharedCopy(Uint32Array, list);
  return { nodeOf, modelNodes: share(modelNodes), parents: share(parents), subtreeEnds: share(subtreeEnds) };
}

function restOf({ nodes }: Skeleton, modelNodes: Uint32Array) {
  const weightsRows = sharedArray(Uint32Array, modelNodes.length);
  let rows = 0;
  for (const [own, node] of modelNodes.entries()) {
    weightsRows[own] = rows;
    rows += Math.ceil(nodes[node].weights.length / 4);
  }
  const firstWeights = modelNodes.length * VALUES_PER_NODE;
  const rest = sharedArray(Float32Array, (firstWeights + rows) * 4);
  for (const [own, node] of modelNodes.entries()) {
    for (const [at, name] of properties.entries()) rest.set(nodes[node][name], (own * VALUES_PER_NODE + at) * 4);
    rest.set(nodes[node].weights, (firstWeights + weightsRows[own]) * 4);
  }
  return { rest, weightsRows };
}

/** Their nodes are the model's. */
function bindingsOf(skeleton: Skeleton, isMoved: Uint8Array) {
  const bindings: { node: number; matrix: ArrayLike<number>; flags?: number }[] = [];
  const skinStarts = [0];
  for (const { joints, inverseBindMatrices } of skeleton.skins) {
    for (const [joint, node] of joints.entries())
      bindings.push({ node, matrix: inverseBindMatrices.subarray(joint * 16) });
    skinStarts.push(bindings.length);
  }
  const rest = new SkeletonPose(skeleton);
  for (const piece of piecesOf(skeleton)) {
    if (piece.skin !== undefined || !isMoved[piece.node]) continue;
    const atRest = mat4d.determinant(rest.matrixOf(piece)) < 0 ? FLIPPED : 0;
    for (const flags of isMoved[piece.node] === Moved.mayMirror ? [ONE_OF_TWO, ONE_OF_TWO + FLIPPED] : [atRest])
      bindings.push({ node: piece.node, matrix: piece.matrix, flags });
  }
  return { bindings, skinStarts: sharedCopy(Uint32Array, skinStarts) };
}

function trunkOf(rig: Pick<Rig, 'subtreeEnds' | 'low' | 'high'>, bound: readonly number[]): number[] {
  const [first, last] = [Math.min, Math.max].map((pick) => bound.reduce((a, b) => pick(a, b), bound[0]));
  const trunk: number[] = [];
  for (let node = 0; node <= first; node++) {
    if (rig.subtreeEnds[node] <= last) continue;
    const value = node * VALUES_PER_NODE;
    if (isDriven(rig, value + POSITION)) break;
    trunk.push(node);
    if (isDriven(rig, value + ROTATION) || isDriven(rig, value + SCALE)) break;
  }
  return trunk;
}

/** Undefined for a model in which nothing moves or deforms. `maskable` are other nodes that masks must reach. */
export function buildRig(
  skeleton: Skeleton,
  clips: readonly Clip[],
  maskable: readonly number[] = [],
): Rig | undefined {
  const { nodes, skins } = skeleton;
  const channels = clips.flatMap((clip) => clip.channels);
  const isMoved = sharedArray(Uint8Array, nodes.length);
  for (const { node, property } of channels) if (property !== 'weights') isMoved[node] ||= Moved.yes;
  for (const { node, property, values } of channels)
    if (property === 'scale' && [nodes[node].scale, values].some((scales) => scales.some((scale) => scale < 0)))
      isMoved[node] = Moved.mayMirror;
  const morphed = [...nodes.keys()].filter((node) => nodes[node].weights.length > 0);
  if (nodes.length === 0 || clips.length + skins.length + morphed.length === 0) return undefined;
  for (const [node, { parent }] of nodes.entries())
    isMoved[node] = Math.max(isMoved[node], isMoved[parent] ?? Moved.no);

  const { bindings, skinStarts } = bindingsOf(skeleton, isMoved);
  // The kernels need a node, even for clips that drive none.
  const order = orderNodes(skeleton, [
    0,
    ...morphed,
    ...maskable,
    ...[...channels, ...bindings].map(({ node }) => node),
  ]);
  const { nodeOf, modelNodes } = order;
  const { rest, weightsRows } = restOf(skeleton, modelNodes);
  const firstWeights = modelNodes.length * VALUES_PER_NODE;
  const packed = packClips(clips, rest.length / 4, ({ node, property }: Channel) => {
    const own = nodeOf[node];
    if (property === 'weights') return { node: own, value: firstWeights + weightsRows[own] };
    return { node: own, value: own * VALUES_PER_NODE + properties.indexOf(property) };
  });

  const bound = bindings.map(({ node }) => nodeOf[node]);
  const trunk = trunkOf({ ...order, ...packed }, bound);
  for (const node of trunk) rest.set([0, 0, 0], (node * VALUES_PER_NODE + POSITION) * 4);
  const matrices = sharedArray(Float32Array, bindings.length * 12);
  for (const [at, { matrix }] of bindings.entries()) packMatrix(matrix, 0, matrices, at * 12);
  const isJoint = sharedArray(Uint8Array, modelNodes.length);
  for (const node of bound.slice(0, skinStarts[skins.length])) isJoint[node] = 1;
  const driven = Array.from({ length: firstWeights }, (_, value) => value).filter((value) => isDriven(packed, value));
  return {
    ...order,
    ...packed,
    rest,
    weightsRows,
    isJoint,
    isMoved,
    trunk,
    skinStarts,
    bindings: matrices,
    bindingNodes: sharedCopy(
      Uint32Array,
      bound.map((node, at) => node + (bindings[at].flags ?? 0)),
    ),
    drivenValues: sharedCopy(Uint32Array, driven),
    durations: sharedCopy(
      Float64Array,
      clips.map(({ duration }) => duration),
    ),
  };
}

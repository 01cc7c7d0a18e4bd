import { FrameplanError } from '../../common/errors.js';
import type { Vec4 } from '../../common/values.js';
import { RangeAllocator } from '../../gpu/range-allocator.js';
import { StagedTable } from '../../scene/storage/staged-table.js';
import { boundSkin } from './mesh-bounds.js';
import type { PreparedMesh } from './prepare-mesh.js';

/** An omitted field keeps its value. Both arrays are copied. */
export interface PoseValues {
  /** For each joint a column-major 4x4 matrix, from the mesh at rest to the posed mesh, both in object space. */
  jointMatrices?: ArrayLike<number>;
  /** One for each morph target. */
  morphWeights?: ArrayLike<number>;
}

/** A pose is a run of rows: a header, three rows of each joint's matrix, then the morph weights. See pose.glsl. */
export const POSE_ROW_WORDS = 4;
const HEADER_ROWS = 2;
const FIRST_CAPACITY = 1024;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** The rows of all of an engine's poses. */
export class PoseTable {
  readonly table = new StagedTable({ record: [Uint32Array, POSE_ROW_WORDS] } as const);
  private readonly ranges = new RangeAllocator(FIRST_CAPACITY);
  private serial = 0;
  private readonly floats = new Float32Array(POSE_ROW_WORDS);
  private readonly bits = new Uint32Array(this.floats.buffer);

  /** Row 0 is the header of the rest shape, which has no joints and no targets. */
  constructor() {
    this.ranges.allocate(HEADER_ROWS);
    this.table.reserve(HEADER_ROWS);
    this.table.write('record', 0, [0, 0, 0, 0]);
  }

  /** One past the last row that is in use. */
  get count(): number {
    return this.ranges.end;
  }

  add(joints: number, targets: number, morphStart: number, floatsEach: number): number {
    const rows = HEADER_ROWS + joints * 3 + Math.ceil(targets / POSE_ROW_WORDS);
    const first = this.ranges.allocate(rows);
    if (first === undefined) {
      this.ranges.grow(this.ranges.capacity * 2 + rows);
      return this.add(joints, targets, morphStart, floatsEach);
    }
    this.table.reserve(this.count);
    this.table.write('record', first, [++this.serial, joints, targets, morphStart]);
    this.table.write('record', first + 1, [floatsEach, 0, 0, 0]);
    return first;
  }

  remove(first: number): void {
    this.ranges.free(first);
  }

  /** Fills a row with every `step`th of `values`, from `start`. */
  writeFloats(row: number, values: Float32Array, start: number, step: number): void {
    for (let word = 0; word < POSE_ROW_WORDS; word++) this.floats[word] = values[start + word * step] ?? 0;
    this.table.write('record', row, this.bits);
  }
}

function checkValues(name: string, values: ArrayLike<number> | undefined, least: number, most: number): void {
  if (values === undefined) return;
  if (!(values?.length >= least && values.length <= most)) {
    const wanted = `${least === most ? '' : 'at least '}${least} numbers`;
    throw new FrameplanError('BAD_ARGUMENT', `this mesh's ${name} take ${wanted}, not ${values?.length}`);
  }
  for (let at = 0; at < least; at++) {
    if (!Number.isFinite(values[at])) throw new FrameplanError('BAD_ARGUMENT', `${name}[${at}] is ${values[at]}`);
  }
}

/** One pose's values, and its rows. It starts at rest. */
export class Pose {
  readonly first: number;
  private readonly matrices: Float32Array;
  private readonly weights: Float32Array;

  constructor(
    private readonly poses: PoseTable,
    private readonly shape: PreparedMesh,
    morphStart: number,
  ) {
    const [joints, targets] = [shape.jointSpheres.length / 4, shape.morphs.reaches.length];
    this.matrices = Float32Array.from({ length: joints * 16 }, (_, at) => IDENTITY[at % 16]);
    this.weights = new Float32Array(targets);
    this.first = poses.add(joints, targets, morphStart, shape.morphs.floatsEach);
    this.set({ jointMatrices: this.matrices, morphWeights: this.weights });
  }

  /** A skeleton may have more joints than this mesh uses. */
  set({ jointMatrices, morphWeights }: PoseValues): void {
    const { poses, matrices, weights } = this;
    checkValues('jointMatrices', jointMatrices, matrices.length, Number.POSITIVE_INFINITY);
    checkValues('morphWeights', morphWeights, weights.length, weights.length);
    const [firstJoint, joints] = [this.first + HEADER_ROWS, matrices.length / 16];
    if (jointMatrices) {
      for (let at = 0; at < matrices.length; at++) matrices[at] = jointMatrices[at];
      for (let joint = 0; joint < joints; joint++) {
        for (let row = 0; row < 3; row++)
          poses.writeFloats(firstJoint + joint * 3 + row, matrices, joint * 16 + row, 4);
      }
    }
    if (morphWeights) {
      weights.set(morphWeights);
      for (let at = 0, row = firstJoint + joints * 3; at < weights.length; at += POSE_ROW_WORDS)
        poses.writeFloats(row++, weights, at, 1);
    }
  }

  get sphere(): Vec4 {
    const { sphere, jointSpheres, morphs } = this.shape;
    const slack = morphs.reaches.reduce((sum, reach, target) => sum + reach * Math.abs(this.weights[target]), 0);
    if (jointSpheres.length > 0) return boundSkin(jointSpheres, this.matrices, slack);
    return [sphere[0], sphere[1], sphere[2], sphere[3] + slack];
  }
}

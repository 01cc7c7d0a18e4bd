import { FrameplanError } from '../../common/errors.js';
import type { Vec4 } from '../../common/values.js';
import { GrowingRanges } from '../../gpu/range-allocator.js';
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

/** draws/pose.glsl gives the layout of the rows. */
export const POSE_ROW_WORDS = 4;
export const HEADER_ROWS = 2;
export const ROWS_PER_JOINT = 3;
export const PoseKind = { own: 0, character: 1, replaced: 2 } as const;
const FIRST_CAPACITY = 1024;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Where a pose's joint matrices and morph weights are. A character's count from the start of its palette. */
export interface PoseRows {
  jointCount: number;
  jointsRow: number;
  weightsRow: number;
}

/** The rows of all of an engine's poses. */
export class PoseTable {
  readonly table = new StagedTable({ record: [Float32Array, POSE_ROW_WORDS] } as const);
  private readonly ranges = new GrowingRanges(FIRST_CAPACITY);
  private serial = 0;

  /** Row 0 is no pose. A frame that has characters writes there where they are. */
  constructor() {
    this.table.write('record', this.add(1), [0, 0, 0, 0]);
  }

  /** One past the last row that is in use. */
  get count(): number {
    return this.ranges.end;
  }

  /** Returns the first of them. */
  add(rows: number): number {
    const first = this.ranges.take(rows);
    this.table.reserve(this.count);
    return first;
  }

  remove(first: number): void {
    this.ranges.free(first);
  }

  /** `words` follow the serial number and the kind. */
  writeHeader(first: number, kind: number, words: readonly number[], serial = ++this.serial): number {
    const { buffer } = this.table.staging.record;
    new Uint32Array(buffer, first * POSE_ROW_WORDS * 4).set([serial, kind, ...words]);
    this.table.markRange('record', first, HEADER_ROWS);
    return serial;
  }

  /** `morphStart` is the first word of the mesh's morph targets. */
  writeSkinHeader(first: number, kind: number, shape: PreparedMesh, morphStart: number, rows: PoseRows): void {
    const { morphs } = shape;
    const { jointCount, jointsRow, weightsRow } = rows;
    this.writeHeader(first, kind, [
      jointCount,
      morphs.reaches.length,
      jointsRow,
      weightsRow,
      morphStart,
      morphs.floatsEach,
    ]);
  }

  /** The staging copy of those rows, which the next frame sends. */
  edit(first: number, count: number): Float32Array {
    this.table.markRange('record', first, count);
    return this.table.staging.record.subarray(first * POSE_ROW_WORDS, (first + count) * POSE_ROW_WORDS);
  }
}

/** Copies the first three rows of a column-major 4x4 matrix. */
export function packMatrix(matrices: ArrayLike<number>, from: number, rows: Float32Array, to: number): void {
  for (let word = 0; word < 12; word++) rows[to + word] = matrices[from + (word % 4) * 4 + (word >> 2)];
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
  readonly rows: PoseRows;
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
    this.first = poses.add(HEADER_ROWS + joints * ROWS_PER_JOINT + Math.ceil(targets / POSE_ROW_WORDS));
    const jointsRow = this.first + HEADER_ROWS;
    this.rows = { jointCount: joints, jointsRow, weightsRow: jointsRow + joints * ROWS_PER_JOINT };
    poses.writeSkinHeader(this.first, PoseKind.own, shape, morphStart, this.rows);
    this.set({ jointMatrices: this.matrices, morphWeights: this.weights });
  }

  /** A skeleton may have more joints than this mesh uses. */
  set({ jointMatrices, morphWeights }: PoseValues): void {
    const { poses, matrices, weights } = this;
    checkValues('jointMatrices', jointMatrices, matrices.length, Number.POSITIVE_INFINITY);
    checkValues('morphWeights', morphWeights, weights.length, weights.length);
    const { jointCount, jointsRow, weightsRow } = this.rows;
    if (jointMatrices) {
      const words = poses.edit(jointsRow, jointCount * ROWS_PER_JOINT);
      for (let at = 0; at < matrices.length; at++) matrices[at] = jointMatrices[at];
      for (let joint = 0; joint < jointCount; joint++) packMatrix(matrices, joint * 16, words, joint * 12);
    }
    if (morphWeights) {
      weights.set(morphWeights);
      poses.edit(weightsRow, Math.ceil(weights.length / POSE_ROW_WORDS)).set(weights);
    }
  }

  get sphere(): Vec4 {
    const { sphere, jointSpheres, morphs } = this.shape;
    const slack = morphs.reaches.reduce((sum, reach, target) => sum + reach * Math.abs(this.weights[target]), 0);
    if (jointSpheres.length > 0) return boundSkin(jointSpheres, this.matrices, slack);
    return [sphere[0], sphere[1], sphere[2], sphere[3] + slack];
  }
}

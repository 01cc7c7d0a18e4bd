import { FrameplanError } from '../../common/errors.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import type { Columns } from '../../scene/storage/columns.js';
import { NO_ID, Rows, rowOf } from '../../scene/storage/rows.js';
import { StagedTable } from '../../scene/storage/staged-table.js';
import { Feature } from '../draw-features.js';
import { GrowingBuffer } from './growing-buffer.js';
import { POSE_ROW_WORDS, PoseTable } from './poses.js';
import type { PreparedMesh } from './prepare-mesh.js';

/** Row 0 is the mesh that draws nothing. */
const meshLayout = {
  id: [Uint32Array, 1],
  /** Index count, first index, and the first word of its vertices. */
  draw: [Uint32Array, 3],
  /** For a character's mesh, one past the last vertex that it uses. Otherwise 0. */
  skinnedVertices: [Uint32Array, 1],
  features: [Uint32Array, 1],
  /** Its first row in the pose table. */
  pose: [Uint32Array, 1],
  sphere: [Float32Array, 4],
  coarser: [Uint32Array, 1],
  /** The squared distance, in radii and in the reference view, past which `coarser` is drawn. */
  lodLimit: [Float32Array, 1],
  /** 1 if `coarser` is a generated level. `lodLimit` then counts from the object's near side, not its centre. */
  isLodGenerated: [Uint32Array, 1],
  /** For a generated level, the row of the mesh that it was made from. Otherwise its own. */
  finest: [Uint32Array, 1],
  /** The largest `lodLimit` along its chain of coarser meshes. Past it, nothing is drawn. */
  lastLimit: [Float32Array, 1],
  /** The version of the frame that first sees the mesh's latest pose change, or its disposal. */
  invalidatedAt: [Float64Array, 1],
} as const;
export type MeshColumns = Columns<typeof meshLayout>;

/** A prepared mesh's place in the buffers, which a mesh shares with its poses. */
export interface Geometry {
  readonly shape: PreparedMesh;
  /** Byte offsets of the vertices, the indices and, if it has any, the morph targets. */
  readonly offsets: readonly number[];
  readonly poses: Set<{ dispose(): void }>;
}

/** All of an engine's meshes, in one vertex buffer and one index buffer, so that no draw rebinds them. */
export class Meshes {
  readonly vertices: GrowingBuffer;
  readonly indices: GrowingBuffer;
  readonly morphs: GrowingBuffer;
  readonly poses = new PoseTable();
  readonly table = new StagedTable(meshLayout);
  /** The largest value in the `invalidatedAt` column. */
  invalidatedAt = 0;
  /** The same, counting only the changes to meshes that had no pose, such as disposals. */
  removedAt = 0;
  /** Counts the changes to any mesh's vertices, pose or life. */
  revision = 0;
  /** The Mesh that has each id. */
  readonly objects = new Map<number, object>();
  private readonly rows = new Rows('meshes and poses');

  constructor(readonly loop: FrameLoop) {
    // Shaders bind them whole.
    const largest = loop.device.info.largestBinding;
    this.vertices = new GrowingBuffer(loop, 'vertices', largest);
    this.indices = new GrowingBuffer(loop, 'indices', largest);
    this.morphs = new GrowingBuffer(loop, 'morph targets', largest);
    this.table.reserve(1);
    this.table.write('lodLimit', this.rows.take(), Number.POSITIVE_INFINITY);
  }

  get count(): number {
    return this.rows.count;
  }

  /** Returns its id. */
  addRow({ shape, offsets }: Geometry, indexCount = shape.indices.length, firstIndex = offsets[1] / 4): number {
    const { table } = this;
    const id = this.rows.take();
    const row = rowOf(id);
    table.reserve(this.count);
    table.write('id', row, id);
    table.write('finest', row, row);
    table.write('draw', row, [indexCount, firstIndex, offsets[0] / 4]);
    table.write('features', row, shape.features);
    for (const column of ['pose', 'skinnedVertices'] as const) table.write(column, row, 0);
    table.write('sphere', row, shape.sphere);
    for (const limit of ['lodLimit', 'lastLimit'] as const) table.write(limit, row, Number.POSITIVE_INFINITY);
    return id;
  }

  removeRow(id: number): void {
    this.invalidateEverywhere(id);
    this.table.write('id', rowOf(id), NO_ID);
    // Its pose may be freed, so it must draw nothing even if its objects are not transformed again.
    this.table.write('draw', rowOf(id), [0, 0, 0]);
    // The same goes for its levels of detail, whose rows may be reused.
    this.clearLevels(id);
    this.rows.give(id);
  }

  clearLevels(id: number): void {
    this.table.write('coarser', rowOf(id), 0);
    this.table.write('lodLimit', rowOf(id), Number.POSITIVE_INFINITY);
    this.table.write('isLodGenerated', rowOf(id), 0);
  }

  /** `pose` is its header's row in the pose table. */
  givePose(id: number, pose: number): void {
    this.table.write('pose', rowOf(id), pose);
    this.table.write('features', rowOf(id), this.table.read('features', rowOf(id)) | Feature.posed);
  }

  /** Shaders bind the table whole, and a frame's characters need room in it too. */
  checkPoseRoom(rows: number): void {
    const most = this.loop.device.info.largestBinding / 2;
    if ((this.poses.count + rows) * POSE_ROW_WORDS * 4 > most)
      throw new FrameplanError('LIMIT_EXCEEDED', `an engine holds at most ${most / 2 ** 20} MiB of updated vertices`);
  }

  /** Makes each scene transform the objects that use this mesh again in its next frame. The mesh has a pose. */
  invalidate(id: number): void {
    this.invalidatedAt = this.loop.frameNumber + 1;
    this.table.write('invalidatedAt', rowOf(id), this.invalidatedAt);
  }

  /** The same for any mesh, which makes scenes look through all their objects. */
  invalidateEverywhere(id: number): void {
    this.invalidate(id);
    this.removedAt = this.invalidatedAt;
  }

  removeGeometry({ offsets }: Pick<Geometry, 'offsets'>): void {
    const buffers = [this.vertices, this.indices, this.morphs];
    for (const [index, offset] of offsets.entries()) buffers[index].remove(offset);
  }

  addGeometry(shape: PreparedMesh): Geometry {
    const offsets: number[] = [];
    try {
      offsets.push(this.vertices.add(shape.vertices));
      offsets.push(this.indices.add(shape.indices));
      if (shape.morphs.offsets.length > 0) offsets.push(this.morphs.add(shape.morphs.offsets));
    } catch (error) {
      this.removeGeometry({ offsets });
      throw error;
    }
    return { shape, offsets, poses: new Set() };
  }
}

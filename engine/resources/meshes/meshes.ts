import { FrameplanError } from '../../common/errors.js';
import { checkKeys } from '../../common/options.js';
import { checkNumbers, checkOwner } from '../../common/values.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import type { Columns } from '../../scene/storage/columns.js';
import { NO_ID, Rows, rowOf } from '../../scene/storage/rows.js';
import { StagedTable } from '../../scene/storage/staged-table.js';
import { generateLods } from './generate-lods.js';
import { GrowingBuffer } from './growing-buffer.js';
import { distanceHiding } from './lod-metric.js';
import type { VertexData } from './mesh-data.js';
import { Pose, PoseTable, type PoseValues } from './poses.js';
import { type PreparedLods, type PreparedMesh, prepareMesh } from './prepare-mesh.js';
import { VERTEX_GRANULE, vertexStreamFor } from './vertex-layouts.js';

/** A larger mesh would block the app thread for too long. A decoding thread can generate its levels instead. */
const MAX_BLOCKING_TRIANGLES = 2 ** 18;
const OUT_OF_ROOM = ['LIMIT_EXCEEDED', 'OUT_OF_MEMORY', 'UPLOAD_OVERFLOW'];

/** What `engine.createMesh` and `engine.loadMesh` take. */
export interface MeshData extends VertexData {
  /**
   * By default the engine generates levels of detail for a dense mesh, and `false` turns that off. Or give your own:
   * `mesh`, or nothing, is drawn once the object looks smaller than it does from `beyond` radii of its bounding sphere,
   * in a picture 1080 pixels high with a field of view of 50 degrees.
   */
  lod?: { beyond: number; mesh: Mesh | null } | false;
}

export const wantsGeneratedLods = ({ lod }: Pick<MeshData, 'lod'>): boolean => !lod && lod !== false;

/** Row 0 is the mesh that draws nothing. */
const meshLayout = {
  id: [Uint32Array, 1],
  /** Index count, first index and base vertex. */
  draw: [Uint32Array, 3],
  features: [Uint32Array, 1],
  /** Its first row in the pose table. */
  pose: [Uint32Array, 1],
  sphere: [Float32Array, 4],
  coarser: [Uint32Array, 1],
  /** The squared distance, in radii and in the reference view, past which `coarser` is drawn. */
  lodLimit: [Float32Array, 1],
  /** 1 if `coarser` is a generated level. `lodLimit` then counts from the object's near side, not its centre. */
  isLodGenerated: [Uint32Array, 1],
  /** The largest `lodLimit` along its chain of coarser meshes. Past it, nothing is drawn. */
  lastLimit: [Float32Array, 1],
  /** The version of the frame that first sees the mesh's latest pose change, or its disposal. */
  invalidatedAt: [Float64Array, 1],
} as const;
export type MeshColumns = Columns<typeof meshLayout>;

/** A prepared mesh's place in the buffers, which a mesh shares with its poses. */
interface Geometry {
  readonly shape: PreparedMesh;
  /** Byte offsets of the vertices, the indices and, if it has any, the morph targets. */
  readonly offsets: readonly number[];
  readonly poses: Set<PosedMesh>;
}

/** A mesh's generated levels of detail: the byte offset of their indices, and the ids of their rows. */
interface LodRows {
  readonly offset: number;
  readonly ids: number[];
}

/** Vertices on the GPU, from `engine.createMesh`. Any number of objects in any of the engine's scenes can show it. */
export class Mesh {
  /** Its id, as stored in a group's `mesh` column. */
  readonly index: number;
  /** @internal Absent once it is disposed of. */
  geometry: Geometry | undefined;
  /** @internal The meshes whose `lod` names it. */
  readonly finer = new Set<Mesh>();
  /** @internal */
  coarser: Mesh | undefined;
  /** @internal */
  lods: LodRows | undefined;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: Meshes,
    geometry: Geometry,
  ) {
    this.geometry = geometry;
    this.index = owner.addRow(geometry);
  }

  get isDisposed(): boolean {
    return this.geometry === undefined;
  }

  /**
   * A mesh that shares this one's vertices, and moves them by joints and morph targets of its own.
   *
   * @example
   * const posed = mesh.createPose();
   * scene.add({ mesh: posed, material });
   * posed.setPose({ morphWeights: [0.5] });
   */
  createPose(): PosedMesh {
    this.owner.loop.checkNotDisposed();
    checkOwner('mesh', this, this.owner);
    return new PosedMesh(this.owner, this.geometry as Geometry);
  }

  /** Frees it and its poses. Objects that still have it draw nothing. Frames that are already frozen still show it. */
  dispose(): void {
    const { geometry } = this;
    if (!geometry) return;
    for (const pose of geometry.poses) pose.dispose();
    this.owner.removeLods(this);
    this.owner.removeGeometry(geometry);
    this.retire();
  }

  /** @internal */
  protected retire(): void {
    for (const finer of this.finer) this.owner.setLod(finer, undefined);
    this.coarser?.finer.delete(this);
    this.owner.removeRow(this.index);
    this.geometry = undefined;
  }
}

/** A mesh with a pose, from `mesh.createPose()`. It starts at rest. */
export class PosedMesh extends Mesh {
  private readonly pose: Pose;

  /** @internal */
  constructor(owner: Meshes, geometry: Geometry) {
    super(owner, geometry);
    this.pose = new Pose(owner.poses, geometry.shape, (geometry.offsets[2] ?? 0) / 4);
    owner.table.write('pose', rowOf(this.index), this.pose.first);
    geometry.poses.add(this);
  }

  /** Takes effect from the next frame on, in every object that shows it. */
  setPose(values: PoseValues): void {
    this.owner.loop.checkNotDisposed();
    checkOwner('pose', this, this.owner);
    checkKeys('a pose', values, { jointMatrices: 0, morphWeights: 0 });
    this.pose.set(values);
    this.owner.table.write('sphere', rowOf(this.index), this.pose.sphere);
    this.owner.invalidate(this.index);
  }

  /** Frees the pose alone. */
  override dispose(): void {
    if (!this.geometry) return;
    this.geometry.poses.delete(this);
    this.owner.poses.remove(this.pose.first);
    this.retire();
  }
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
  /** The same, counting only disposals. */
  removedAt = 0;
  private readonly rows = new Rows('meshes and poses');

  constructor(readonly loop: FrameLoop) {
    // Shaders bind them whole.
    const largest = loop.device.info.largestBinding;
    this.vertices = new GrowingBuffer(loop, 'vertices', { granule: VERTEX_GRANULE, largest });
    this.indices = new GrowingBuffer(loop, 'indices', { largest });
    this.morphs = new GrowingBuffer(loop, 'morph targets', { largest });
    this.table.reserve(1);
    this.table.write('lodLimit', this.rows.take(), Number.POSITIVE_INFINITY);
  }

  get count(): number {
    return this.rows.count;
  }

  add(data: MeshData | (PreparedMesh & Pick<MeshData, 'lod'>)): Mesh {
    const shape = (data as PreparedMesh)?.isPrepared ? (data as PreparedMesh) : prepareMesh(data as MeshData);
    const lod = data.lod || undefined;
    if (lod) checkNumbers('lod.beyond', lod.beyond, 1);
    if (lod && lod.mesh === undefined) throw new FrameplanError('BAD_ARGUMENT', 'lod.mesh must be a mesh, or null');
    if (lod?.mesh) checkOwner('coarser mesh', lod.mesh, this);
    const generates = shape !== data && wantsGeneratedLods(data) && shape.indices.length <= MAX_BLOCKING_TRIANGLES * 3;
    const lods = generates ? generateLods(shape) : shape.lods;
    const mesh = new Mesh(this, this.addGeometry(shape));
    this.setLod(mesh, lod);
    if (lods) this.addLods(mesh, lods);
    return mesh;
  }

  /** Returns its id. */
  addRow({ shape, offsets }: Geometry, indexCount = shape.indices.length, firstIndex = offsets[1] / 4): number {
    const { table } = this;
    const { features } = shape;
    const id = this.rows.take();
    const row = rowOf(id);
    table.reserve(this.count);
    table.write('id', row, id);
    table.write('draw', row, [indexCount, firstIndex, offsets[0] / vertexStreamFor(features).stride]);
    table.write('features', row, features);
    table.write('pose', row, 0);
    table.write('sphere', row, shape.sphere);
    for (const limit of ['lodLimit', 'lastLimit'] as const) table.write(limit, row, Number.POSITIVE_INFINITY);
    return id;
  }

  removeRow(id: number): void {
    this.invalidate(id);
    this.removedAt = this.invalidatedAt;
    this.table.write('id', rowOf(id), NO_ID);
    // Its pose may be freed, so it must draw nothing even if its objects are not transformed again.
    this.table.write('draw', rowOf(id), [0, 0, 0]);
    // The same goes for its levels of detail, whose rows may be reused.
    this.table.write('lodLimit', rowOf(id), Number.POSITIVE_INFINITY);
    this.table.write('isLodGenerated', rowOf(id), 0);
    this.rows.give(id);
  }

  setLod(mesh: Mesh, lod: Exclude<MeshData['lod'], false>): void {
    mesh.coarser = lod?.mesh ?? undefined;
    mesh.coarser?.finer.add(mesh);
    this.table.write('coarser', rowOf(mesh.index), rowOf(mesh.coarser?.index ?? 0));
    this.table.write('lodLimit', rowOf(mesh.index), lod ? lod.beyond ** 2 : Number.POSITIVE_INFINITY);
    this.updateLastLimit(mesh);
  }

  /** Levels only save time, so a mesh does without those that there is no room for. */
  private addLods(mesh: Mesh, { indices, levels }: PreparedLods): void {
    const { table } = this;
    try {
      mesh.lods = { offset: this.indices.add(indices), ids: [] };
      let [finer, firstIndex] = [rowOf(mesh.index), mesh.lods.offset / 4];
      for (const { indexCount, error } of levels) {
        const id = this.addRow(mesh.geometry as Geometry, indexCount, firstIndex);
        mesh.lods.ids.push(id);
        // No object can name a level as its mesh.
        table.write('id', rowOf(id), NO_ID);
        table.write('coarser', finer, rowOf(id));
        table.write('lodLimit', finer, distanceHiding(error) ** 2);
        table.write('isLodGenerated', finer, 1);
        finer = rowOf(id);
        firstIndex += indexCount;
      }
    } catch (error) {
      if (!(error instanceof FrameplanError && OUT_OF_ROOM.includes(error.code))) throw error;
    }
  }

  removeLods(mesh: Mesh): void {
    if (!mesh.lods) return;
    for (const id of mesh.lods.ids) this.removeRow(id);
    this.indices.remove(mesh.lods.offset);
    mesh.lods = undefined;
  }

  private updateLastLimit({ index, coarser, finer }: Mesh): void {
    const { table } = this;
    const coarserLimit = coarser ? table.read('lastLimit', rowOf(coarser.index)) : 0;
    table.write('lastLimit', rowOf(index), Math.max(table.read('lodLimit', rowOf(index)), coarserLimit));
    for (const mesh of finer) this.updateLastLimit(mesh);
  }

  /** Makes each scene transform the objects that use this mesh again in its next frame. */
  invalidate(id: number): void {
    this.invalidatedAt = this.loop.frameNumber + 1;
    this.table.write('invalidatedAt', rowOf(id), this.invalidatedAt);
  }

  removeGeometry({ offsets }: Pick<Geometry, 'offsets'>): void {
    const buffers = [this.vertices, this.indices, this.morphs];
    for (const [index, offset] of offsets.entries()) buffers[index].remove(offset);
  }

  private addGeometry(shape: PreparedMesh): Geometry {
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

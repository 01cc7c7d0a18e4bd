import { type Bounds, boundsOfPoints } from '../../common/bounds.js';
import { checkInteger, FrameplanError } from '../../common/errors.js';
import { checkKeys } from '../../common/options.js';
import { checkNumbers, checkOwner } from '../../common/values.js';
import { rowOf } from '../../scene/storage/rows.js';
import { Feature } from '../draw-features.js';
import { generateLods } from './generate-lods.js';
import { GeneratedLevels } from './generated-levels.js';
import { checkMeshUpdate, type VertexAttributes, type VertexData } from './mesh-data.js';
import { type MeshGeometry, posedPositionsOf, restPositionsOf, topologyOf } from './mesh-geometry.js';
import type { Geometry, Meshes } from './meshes.js';
import { Pose, type PoseValues } from './poses.js';
import { type PreparedMesh, prepareMesh, vertexCountOf } from './prepare-mesh.js';
import { ReplacedVertices } from './replaced-vertices.js';
import { SPRITE_CORNERS } from './sprite.js';

/** A larger mesh would block the app thread for too long. A decoding thread can generate its levels instead. */
const MAX_BLOCKING_TRIANGLES = 2 ** 18;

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

/** Vertices on the GPU, from `engine.createMesh`. Any number of objects in any of the engine's scenes can show it. */
export class Mesh {
  /** Its id, as stored in a group's `mesh` column. */
  readonly index: number;
  /** @internal Absent once it is disposed of. */
  geometry: Geometry | undefined;
  /** @internal */
  lod: Exclude<MeshData['lod'], false>;
  /** @internal */
  levels: GeneratedLevels | undefined;
  /** @internal Its owner's revision when its vertices last moved, or it was disposed of. */
  revision = 0;
  private knownBounds: Bounds | undefined;
  /** The meshes whose `lod` names it. */
  private readonly finer = new Set<Mesh>();
  private replaced: ReplacedVertices | undefined;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: Meshes,
    geometry: Geometry,
  ) {
    this.geometry = geometry;
    this.index = owner.addRow(geometry);
    owner.objects.set(this.index, this);
  }

  get isDisposed(): boolean {
    return this.geometry === undefined;
  }

  /** The box around its vertices, as its updates or its pose have left them. */
  get bounds(): Bounds {
    this.checkedGeometry('mesh');
    if (!this.knownBounds) {
      const { min, max } = this.updatedBounds ?? boundsOfPoints(this.readPositions());
      this.knownBounds = Object.freeze({ min: Object.freeze(min), max: Object.freeze(max) });
    }
    return this.knownBounds;
  }

  /** @internal Undefined unless `update` has replaced its positions. */
  get updatedBounds(): Bounds | undefined {
    return this.replaced?.bounds;
  }

  /** @internal What no palette can move its vertices out of. */
  get boundsInAnyPose(): Bounds {
    return this.bounds;
  }

  /**
   * Copies its finest level of detail, as its updates or its pose have left it.
   *
   * @example
   * const { positions, indices } = mesh.readGeometry();
   */
  readGeometry(): MeshGeometry {
    const { shape } = this.checkedGeometry('mesh');
    const all = this.readPositions();
    const positions = shape.features & Feature.sprite ? all.slice(0, SPRITE_CORNERS * 3) : all;
    return { positions, indices: shape.indices.slice(), topology: topologyOf(shape) };
  }

  /**
   * Replaces the given attributes of the vertices from `first` on, from the next frame. The arrays are copied.
   * Shadows, motion vectors and bounds follow.
   *
   * @example
   * mesh.update({ positions: Float32Array.of(-1, 0, 0, 1, 0, 0, 0, 2, 0) });
   */
  update(values: VertexAttributes, first = 0): void {
    const { owner, index } = this;
    const { shape, poses } = this.checkedGeometry('mesh');
    if (shape.features & Feature.sprite) throw new FrameplanError('BAD_ARGUMENT', 'a sprite cannot be updated');
    const vertices = vertexCountOf(shape);
    const count = checkMeshUpdate(values, vertices - checkInteger('the first vertex', first, 0, vertices - 1));
    if (shape.features & Feature.skinned || shape.morphs.reaches.length > 0 || poses.size > 0)
      throw new FrameplanError('BAD_ARGUMENT', 'a mesh with joints, morph targets or poses cannot be updated');
    if ((values.tangents || values.uvs1) && !(shape.features & Feature.wide))
      throw new FrameplanError('BAD_ARGUMENT', 'only a mesh that was made with tangents or uvs1 can update them');
    owner.checkPoseRoom(ReplacedVertices.rowsFor(values, shape, this.replaced));
    if (count === 0) return;
    if (!this.replaced) {
      this.dropLevels();
      this.replaced = new ReplacedVertices(owner.poses, shape);
      owner.givePose(index, this.replaced.first);
      owner.invalidateEverywhere(index);
    }
    this.replaced.set(values, first, count);
    owner.table.write('sphere', rowOf(index), this.replaced.sphere);
    owner.invalidate(index);
    if (values.positions) this.noteMove();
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
    return new PosedMesh(this.owner, this.geometryToPose());
  }

  /**
   * Frees it and its poses. Objects that still have it draw nothing. Frames that are already frozen still show it.
   *
   * @example
   * mesh.dispose();
   */
  dispose(): void {
    const { geometry } = this;
    if (!geometry) return;
    for (const pose of geometry.poses) pose.dispose();
    this.dropLevels();
    this.replaced?.dispose();
    this.owner.removeGeometry(geometry);
    this.retire();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  readPositions(): Float32Array {
    return this.replaced?.readPositions() ?? restPositionsOf((this.geometry as Geometry).shape);
  }

  /** @internal */
  geometryToPose(): Geometry {
    if (this.replaced) throw new FrameplanError('BAD_ARGUMENT', 'a mesh that has been updated cannot be posed');
    const geometry = this.checkedGeometry('mesh');
    if (geometry.shape.features & Feature.sprite) throw new FrameplanError('BAD_ARGUMENT', 'a sprite cannot be posed');
    return geometry;
  }

  /** @internal */
  setLod(lod: Mesh['lod']): void {
    this.lod = lod && { ...lod };
    lod?.mesh?.finer.add(this);
    this.owner.table.write('coarser', rowOf(this.index), rowOf(lod?.mesh?.index ?? 0));
    this.owner.table.write('lodLimit', rowOf(this.index), lod ? lod.beyond ** 2 : Number.POSITIVE_INFINITY);
    this.updateLastLimit();
  }

  /** @internal */
  protected checkedGeometry(name: string): Geometry {
    this.owner.loop.checkNotDisposed();
    checkOwner(name, this, this.owner);
    return this.geometry as Geometry;
  }

  /** @internal */
  protected noteMove(): void {
    this.revision = ++this.owner.revision;
    this.knownBounds = undefined;
  }

  /** @internal */
  protected retire(): void {
    this.noteMove();
    this.owner.objects.delete(this.index);
    for (const finer of this.finer) finer.setLod(undefined);
    this.lod?.mesh?.finer.delete(this);
    this.owner.removeRow(this.index);
    this.geometry = undefined;
  }

  private dropLevels(): void {
    if (!this.levels) return;
    this.levels.removeRows();
    this.owner.indices.remove(this.levels.offset);
    this.levels = undefined;
  }

  private updateLastLimit(): void {
    const { table } = this.owner;
    const coarser = this.lod?.mesh;
    const coarserLimit = coarser ? table.read('lastLimit', rowOf(coarser.index)) : 0;
    table.write('lastLimit', rowOf(this.index), Math.max(table.read('lodLimit', rowOf(this.index)), coarserLimit));
    for (const mesh of this.finer) mesh.updateLastLimit();
  }
}

/** A mesh with a pose, from `mesh.createPose()`. It starts at rest. */
export class PosedMesh extends Mesh {
  private readonly pose: Pose;

  /** @internal */
  constructor(owner: Meshes, geometry: Geometry) {
    super(owner, geometry);
    this.pose = new Pose(owner.poses, geometry.shape, (geometry.offsets[2] ?? 0) / 4);
    owner.givePose(this.index, this.pose.first);
    geometry.poses.add(this);
  }

  /**
   * Takes effect from the next frame on, in every object that shows it.
   *
   * @example
   * const posed = mesh.createPose();
   * posed.setPose({ jointMatrices });
   */
  setPose(values: PoseValues): void {
    this.checkedGeometry('pose');
    checkKeys('a pose', values, { jointMatrices: 0, morphWeights: 0 });
    this.pose.set(values);
    this.owner.table.write('sphere', rowOf(this.index), this.pose.sphere);
    this.owner.invalidate(this.index);
    this.noteMove();
  }

  /** @internal */
  override readPositions(): Float32Array {
    return posedPositionsOf((this.geometry as Geometry).shape, this.pose.rows, this.owner.poses.table.staging.record);
  }

  /**
   * Frees the pose alone.
   *
   * @example
   * const posed = mesh.createPose();
   * posed.dispose();
   */
  override dispose(): void {
    if (!this.geometry) return;
    this.geometry.poses.delete(this);
    this.owner.poses.remove(this.pose.first);
    this.retire();
  }
}

/** Undefined for an id that no live mesh has. */
export const meshWithId = ({ objects }: Meshes, id: number) => objects.get(id) as Mesh | undefined;

export function addMesh(meshes: Meshes, data: MeshData | (PreparedMesh & Pick<MeshData, 'lod'>)): Mesh {
  const shape = (data as PreparedMesh)?.isPrepared ? (data as PreparedMesh) : prepareMesh(data as MeshData);
  const lod = data.lod || undefined;
  if (lod) checkNumbers('lod.beyond', lod.beyond, 1);
  if (lod && lod.mesh === undefined) throw new FrameplanError('BAD_ARGUMENT', 'lod.mesh must be a mesh, or null');
  if (lod?.mesh) checkOwner('coarser mesh', lod.mesh, meshes);
  const generates = shape !== data && wantsGeneratedLods(data) && shape.indices.length <= MAX_BLOCKING_TRIANGLES * 3;
  const lods = generates ? generateLods(shape) : shape.lods;
  const geometry = meshes.addGeometry(shape);
  const mesh = new Mesh(meshes, geometry);
  mesh.setLod(lod);
  mesh.levels = lods && GeneratedLevels.upload(meshes, geometry, mesh.index, lods);
  return mesh;
}

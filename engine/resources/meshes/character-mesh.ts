import { type Bounds, vec3Of } from '../../common/bounds.js';
import type { Vec4 } from '../../common/values.js';
import { rowOf } from '../../scene/storage/rows.js';
import { GeneratedLevels } from './generated-levels.js';
import { Mesh } from './mesh.js';
import { posedPositionsOf } from './mesh-geometry.js';
import type { Geometry } from './meshes.js';
import { HEADER_ROWS, PoseKind, type PoseRows } from './poses.js';
import { vertexCountOf } from './prepare-mesh.js';

/** The sphere that holds a mesh in any pose, and the radius that the mesh has at rest, in the same frame. */
export interface CharacterBounds {
  sphere: Vec4;
  restRadius: number;
}

const boxAround = (sphere: Vec4): Bounds => ({
  min: vec3Of((axis) => sphere[axis] - sphere[3]),
  max: vec3Of((axis) => sphere[axis] + sphere[3]),
});

/**
 * A mesh as characters draw it, with its levels of detail. Each object takes its pose from its own palette, so that all
 * of them share their draws.
 */
export class CharacterMesh extends Mesh {
  private readonly pose: number;
  private readonly coarser: CharacterMesh | undefined;
  private readonly beyond: number | undefined;
  private allPoses: Bounds;

  constructor(
    source: Mesh,
    private readonly rows: PoseRows,
    bounds: CharacterBounds,
  ) {
    const geometry = source.geometryToPose();
    const { owner, levels, lod } = source;
    super(owner, geometry);
    geometry.poses.add(this);
    this.pose = owner.poses.add(HEADER_ROWS);
    owner.poses.writeSkinHeader(this.pose, PoseKind.character, geometry.shape, (geometry.offsets[2] ?? 0) / 4, rows);
    this.levels = levels && new GeneratedLevels(owner, geometry, this.index, levels.levels, levels.offset);
    for (const [at, id] of this.ids.entries()) {
      owner.givePose(id, this.pose);
      owner.table.write(
        'skinnedVertices',
        rowOf(id),
        levels?.levels[at - 1]?.vertexCount ?? vertexCountOf(geometry.shape),
      );
    }
    this.beyond = lod?.beyond;
    this.coarser = lod?.mesh ? new CharacterMesh(lod.mesh, rows, bounds) : undefined;
    this.allPoses = boxAround(bounds.sphere);
    this.writeBounds(bounds);
  }

  override get boundsInAnyPose(): Bounds {
    return this.allPoses;
  }

  /** An object that only borrows a character's mesh has no palette, and shows it at rest. */
  positionsPosedBy(palette: Float32Array | undefined): Float32Array {
    if (!palette) return this.readPositions();
    return posedPositionsOf((this.geometry as Geometry).shape, this.rows, palette);
  }

  setBounds(bounds: CharacterBounds): void {
    if (this.isDisposed) return;
    this.coarser?.setBounds(bounds);
    this.writeBounds(bounds);
    this.allPoses = boxAround(bounds.sphere);
    this.owner.invalidate(this.index);
    this.noteMove();
  }

  /** Frees its rows alone. */
  override dispose(): void {
    if (!this.geometry) return;
    this.geometry.poses.delete(this);
    this.owner.poses.remove(this.pose);
    this.levels?.removeRows();
    this.retire();
  }

  /** Frees the rows of the user's coarser meshes too, which stay when only the source of this one is disposed of. */
  disposeAll(): void {
    this.dispose();
    this.coarser?.disposeAll();
  }

  private get ids(): number[] {
    return [this.index, ...(this.levels?.ids ?? [])];
  }

  /** Levels change at the distances that they do for the mesh at rest. */
  private writeBounds({ sphere, restRadius }: CharacterBounds): void {
    const { beyond, coarser = null } = this;
    for (const id of this.ids) this.owner.table.write('sphere', rowOf(id), sphere);
    this.levels?.setLimits(restRadius / sphere[3]);
    if (beyond !== undefined && !coarser?.isDisposed)
      this.setLod({ beyond: (beyond * restRadius) / sphere[3], mesh: coarser });
  }
}

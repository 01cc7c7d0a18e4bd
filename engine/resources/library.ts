import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { PendingFrame } from '../frame/app/pending-frame.js';
import { repin } from '../gpu/pin.js';
import type { Pipeline } from '../gpu/pipelines.js';
import type { GpuBuffer } from '../gpu/resources.js';
import { createPipelineTable, type PipelineTable } from '../gpu/shaders/shared-pipelines.js';
import type { EditList } from '../scene/storage/edit-list.js';
import { MATERIAL_WORDS } from './materials/material-layout.js';
import { type MaterialColumns, Materials, type PipelineKey } from './materials/materials.js';
import { type MeshColumns, Meshes } from './meshes/meshes.js';
import { POSE_ROW_WORDS, type PoseTable } from './meshes/poses.js';
import { Atlas, type AtlasOptions } from './textures/atlas.js';
import type { SampledImage } from './textures/sampled-image.js';
import { TextureUpdates } from './textures/updates/texture-updates.js';

/** The most severe change to meshes and materials since a scene's last frame. */
export type Invalidation = 'none' | 'posed' | 'disposed';

/** What workers need to turn objects into draws. */
export interface DrawSource {
  meshes: MeshColumns;
  meshCount: number;
  materials: MaterialColumns;
  pipelineKeys: readonly PipelineKey[];
  pipelines: PipelineTable;
  /** Whether any material displaces vertices. */
  hasDisplacement: boolean;
}

/** A table of records for the GPU, as one frame sealed it. */
export interface TableSnapshot {
  records: Float32Array | Uint32Array;
  rowWords: number;
  rows: number;
  /** The last version that changed each cell, and then the last that changed any. */
  versions: Float64Array;
  changedAt: number;
}

/** The library as the passes of one frame see it. */
export interface LibraryFrame {
  vertices: GpuBuffer;
  indices: GpuBuffer;
  morphs: GpuBuffer;
  drawSource: DrawSource;
  materialTable: TableSnapshot;
  poseTable: TableSnapshot;
  /** The versions of the last disposal of a mesh or material or change of its bounds, and of the last change of a pose. */
  removedAt: number;
  posedAt: number;
  /** The version of the first frame that shows the latest update of a texture. */
  texturesUpdatedAt: number;
  /** It grows whenever a shadow may have changed with no change to any object. */
  castersVersion: number;
  /** The render targets that materials sample. */
  shownTargets: SampledImage[];
  /** Whether any material displaces vertices, and whether one that does has textures in its surface. */
  displacement: 'none' | 'plain' | 'textured';
}

export function invalidationSince({ removedAt, posedAt }: LibraryFrame, version: number): Invalidation {
  if (removedAt > version) return 'disposed';
  return posedAt > version ? 'posed' : 'none';
}

function snapshotOf(
  previous: TableSnapshot | undefined,
  { table, count }: Materials | PoseTable,
  rowWords: number,
  editedAt: number | false,
): TableSnapshot {
  if (previous?.rows === count && !editedAt) return previous;
  const changedAt = editedAt || (previous?.changedAt ?? 0);
  return { records: table.columns.record, rowWords, rows: count, versions: table.cells.columns.version, changedAt };
}

/** What all the scenes of an engine share. Its edits are sealed by the next frame of any of them. */
export class Library {
  readonly meshes: Meshes;
  readonly materials: Materials;
  readonly pipelines: PipelineTable;
  /** What must hear that the engine is being disposed of. */
  readonly dependents = new Set<{ dispose(): void }>();
  private readonly atlases = new Set<Atlas>();
  private surfaces = 0;
  private sealed: LibraryFrame | undefined;

  constructor(
    private readonly loop: FrameLoop,
    nextMip: Pipeline,
  ) {
    const textureUpdates = new TextureUpdates(loop, nextMip);
    loop.onFreeze = (frame) => {
      textureUpdates.addTo(frame);
      this.materials.alphaImages.drawStale();
    };
    this.meshes = new Meshes(loop);
    this.pipelines = createPipelineTable(loop.shared);
    this.materials = new Materials(loop, textureUpdates, this.pipelines);
  }

  addAtlas(options: AtlasOptions): Atlas {
    const atlas = new Atlas(this.loop, this.materials, options);
    this.atlases.add(atlas);
    return atlas;
  }

  nextSurfaceId(): number {
    return ++this.surfaces;
  }

  /** Returns the same object while nothing is edited. */
  seal(edits: EditList, frame: PendingFrame): LibraryFrame {
    const { meshes, materials, pipelines } = this;
    const version = frame.number + 1;
    const hasNewMaterials = materials.seal(edits);
    const hasNewPoses = meshes.poses.table.seal(edits);
    const hasNewMeshes = meshes.table.seal(edits);
    for (const atlas of this.atlases) {
      if (atlas.isDisposed) this.atlases.delete(atlas);
      else if (hasNewMaterials || atlas.hasPendingPages) atlas.recycle(frame.number);
    }
    materials.textures.addTo(frame, this.loop.isValidating);
    const last = this.sealed;
    if (last && !hasNewMaterials && !hasNewPoses && !hasNewMeshes) return last;

    const drawSource = repin(last?.drawSource, {
      meshes: meshes.table.columns,
      meshCount: meshes.count,
      materials: materials.table.columns,
      pipelineKeys: materials.pipelineKeys,
      pipelines,
      hasDisplacement: materials.displacing.size > 0,
    });
    this.sealed = {
      vertices: meshes.vertices.buffer,
      indices: meshes.indices.buffer,
      morphs: meshes.morphs.buffer,
      drawSource,
      materialTable: snapshotOf(last?.materialTable, materials, MATERIAL_WORDS, hasNewMaterials && version),
      poseTable: snapshotOf(last?.poseTable, meshes.poses, POSE_ROW_WORDS, hasNewPoses && version),
      removedAt: Math.max(meshes.removedAt, materials.removedAt),
      posedAt: meshes.invalidatedAt,
      texturesUpdatedAt: materials.textureUpdates.updatedAt,
      castersVersion: meshes.removedAt + materials.shadowChanges,
      shownTargets: materials.textures.shownTargets(),
      displacement:
        materials.displacingByTexture.size > 0 ? 'textured' : materials.displacing.size > 0 ? 'plain' : 'none',
    };
    return this.sealed;
  }
}

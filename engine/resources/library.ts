import type { FrameLoop } from '../frame/app/frame-loop.js';
import { repin } from '../gpu/pin.js';
import type { GpuBuffer } from '../gpu/resources.js';
import { createPipelineLog, type PipelineLog } from '../gpu/shared-pipelines.js';
import type { EditList } from '../scene/storage/edit-list.js';
import type { Surface } from './materials/material-options.js';
import { type MaterialColumns, Materials, type PipelineKey } from './materials/materials.js';
import { type MeshColumns, Meshes } from './meshes/meshes.js';
import { Atlas, type AtlasOptions } from './textures/atlas.js';
import type { FrameTextures } from './textures/texture-uses.js';

/** The most that has happened to meshes and materials since a scene's last frame. */
export type Invalidation = 'none' | 'posed' | 'disposed';

/** What workers need to turn objects into draws. */
export interface DrawSource {
  meshes: MeshColumns;
  meshCount: number;
  /** Every value in the meshes' `features`. */
  featureSets: readonly number[];
  materials: MaterialColumns;
  pipelineKeys: readonly PipelineKey[];
  pipelines: PipelineLog;
}

/** The library as the passes of one frame see it. */
export interface LibraryFrame {
  vertices: GpuBuffer;
  indices: GpuBuffer;
  morphs: GpuBuffer;
  drawSource: DrawSource;
  textures: FrameTextures;
  hasBlendedMaterials: boolean;
}

/** What all the scenes of an engine share. Its edits are sealed by the next frame of any of them. */
export class Library {
  readonly meshes: Meshes;
  readonly materials: Materials;
  readonly pipelines: PipelineLog;
  /** The versions of the last frames that changed them. */
  readonly changedAt = { materials: 0, poses: 0 };
  private readonly atlases = new Set<Atlas>();
  private surfaces = 0;
  private drawSource: DrawSource | undefined;

  constructor(private readonly loop: FrameLoop) {
    this.meshes = new Meshes(loop);
    this.materials = new Materials(loop);
    this.pipelines = createPipelineLog(loop.shared);
  }

  /** Since the frame with that version. */
  invalidationSince(version: number): Invalidation {
    if (Math.max(this.meshes.removedAt, this.materials.removedAt) > version) return 'disposed';
    return this.meshes.invalidatedAt > version ? 'posed' : 'none';
  }

  addAtlas(options: AtlasOptions): Atlas {
    const atlas = new Atlas(this.loop, this.materials, options);
    this.atlases.add(atlas);
    return atlas;
  }

  addSurface(url: string): Surface {
    return { owner: this.materials, url, id: ++this.surfaces };
  }

  seal(edits: EditList, version: number): LibraryFrame {
    const { meshes, materials, pipelines } = this;
    if (materials.seal(edits)) this.changedAt.materials = version;
    if (meshes.poses.table.seal(edits)) this.changedAt.poses = version;
    meshes.table.seal(edits);

    const textures = materials.textures.forFrame();
    for (const atlas of this.atlases) {
      if (atlas.isDisposed) this.atlases.delete(atlas);
      else atlas.declareUses(version - 1, textures.uses);
    }
    this.drawSource = repin(this.drawSource, {
      meshes: meshes.table.columns,
      meshCount: meshes.count,
      featureSets: meshes.featureSets,
      materials: materials.table.columns,
      pipelineKeys: materials.pipelineKeys,
      pipelines,
    });
    return {
      vertices: meshes.vertices.buffer,
      indices: meshes.indices.buffer,
      morphs: meshes.morphs.buffer,
      drawSource: this.drawSource,
      textures,
      hasBlendedMaterials: materials.blended.size > 0,
    };
  }
}

import type { Mesh } from '../../resources/meshes/mesh.js';
import type { Meshes } from '../../resources/meshes/meshes.js';
import { ALL_LAYERS } from '../layers.js';
import { ChangedRows, type RowWatcher } from '../storage/changed-rows.js';
import { BOX_WORDS, Bvh } from './bvh.js';
import { addToBox, emptyBox } from './matrix.js';
import { forEachPiece, type PieceVisitor, type Placements } from './placements.js';

const box = new Float64Array(BOX_WORDS);

/** The boxes of the hierarchy's objects, or of one group's rows. It notes what changes, and catches up in `update`. */
export class ObjectIndex implements RowWatcher {
  readonly tree = new Bvh();
  private readonly stale = new ChangedRows();
  private capacity = 0;
  private isAllStale = true;
  /** The meshes that its boxes depend on, and their owner's revision when they were last looked at. */
  private readonly used = new Set<Mesh>();
  private lastUsed: Mesh | undefined;
  private revision: number;

  constructor(
    readonly placements: Placements,
    private readonly meshes: Meshes,
  ) {
    this.revision = meshes.revision;
  }

  noteChange(item: number): void {
    if (item >= this.capacity) {
      this.capacity = 2 * item + 16;
      this.stale.grow(this.capacity);
    }
    this.stale.add(item);
  }

  noteAll(): void {
    this.isAllStale = true;
  }

  update(): void {
    const { placements, meshes, tree, stale } = this;
    if (this.revision !== meshes.revision) this.noteMovedMeshes();
    if (!this.isAllStale && stale.count === 0) return;
    const listed = stale.take();
    const ranges = this.isAllStale ? [0, placements.end] : listed;
    this.isAllStale = false;
    tree.reserve(placements.end);
    for (let at = 0; at < ranges.length; at += 2) {
      for (let item = ranges[at]; item < ranges[at] + ranges[at + 1]; item++) {
        emptyBox(box);
        forEachPiece(placements, item, ALL_LAYERS, meshes, this.addPiece);
        tree.place(item, box);
      }
    }
    tree.commit();
  }

  private readonly addPiece: PieceVisitor = (mesh, _, matrix) => {
    if (mesh !== this.lastUsed) this.used.add(mesh);
    this.lastUsed = mesh;
    addToBox(box, mesh.boundsInAnyPose, matrix);
  };

  private noteMovedMeshes(): void {
    const { placements, used } = this;
    const moved = new Set<number>();
    for (const mesh of used) {
      if (mesh.revision > this.revision) moved.add(mesh.index);
      if (mesh.isDisposed) used.delete(mesh);
    }
    this.revision = this.meshes.revision;
    if (moved.size === 0) return;
    if (placements.parts.length > 0) this.noteAll();
    else
      for (let item = 0; item < placements.end; item++) if (moved.has(placements.meshOf(item))) this.noteChange(item);
  }
}

import { FrameplanError } from '../../common/errors.js';
import { NO_ID, rowOf } from '../../scene/storage/rows.js';
import { distanceHiding } from './lod-metric.js';
import type { Geometry, Meshes } from './meshes.js';
import type { PreparedLods } from './prepare-mesh.js';

const OUT_OF_ROOM = ['LIMIT_EXCEEDED', 'OUT_OF_MEMORY', 'UPLOAD_OVERFLOW'];

/** Levels only save time, so a mesh does without those that there is no room for. */
function ifThereIsRoom<Made>(make: () => Made): Made | undefined {
  try {
    return make();
  } catch (error) {
    if (error instanceof FrameplanError && OUT_OF_ROOM.includes(error.code)) return undefined;
    throw error;
  }
}

/** The rows of a mesh's generated levels of detail. */
export class GeneratedLevels {
  readonly ids: number[] = [];

  constructor(
    private readonly meshes: Meshes,
    geometry: Geometry,
    private readonly finest: number,
    readonly levels: PreparedLods['levels'],
    /** The byte offset of their indices. */
    readonly offset: number,
  ) {
    const { table } = meshes;
    let firstIndex = offset / 4;
    for (const { indexCount } of levels) {
      const id = ifThereIsRoom(() => meshes.addRow(geometry, indexCount, firstIndex));
      if (id === undefined) break;
      const finer = rowOf(this.ids.at(-1) ?? finest);
      // No object can name a level as its mesh.
      table.write('id', rowOf(id), NO_ID);
      table.write('finest', rowOf(id), rowOf(finest));
      table.write('coarser', finer, rowOf(id));
      table.write('isLodGenerated', finer, 1);
      this.ids.push(id);
      firstIndex += indexCount;
    }
    this.setLimits(1);
  }

  static upload(meshes: Meshes, geometry: Geometry, finest: number, { indices, levels }: PreparedLods) {
    return ifThereIsRoom(() => new GeneratedLevels(meshes, geometry, finest, levels, meshes.indices.add(indices)));
  }

  /** `radius` is the mesh's own, as a share of the radius that it is culled by. */
  setLimits(radius: number): void {
    for (const level of this.ids.keys()) {
      const limit = distanceHiding(this.levels[level].error * radius) ** 2;
      this.meshes.table.write('lodLimit', rowOf(this.ids[level - 1] ?? this.finest), limit);
    }
  }

  removeRows(): void {
    this.meshes.clearLevels(this.finest);
    for (const id of this.ids) this.meshes.removeRow(id);
  }
}

import { sharedArray } from '../../common/shared-array.js';
import { pin } from '../../gpu/pin.js';
import { sceneLayout } from '../../gpu/protocol.js';
import type { DrawSource } from '../../resources/library.js';
import { CELL_ROWS } from '../storage/columns.js';

/** The scene alone decides the partitions, so draws and their order are the same for any number of workers. */
const MAX_PARTITIONS = 16;
/** Each partition costs a call into C++, and a draw for each mesh in it. */
const MIN_CELLS_PER_PARTITION = 8;

/** Twice the pipeline key, plus 1 if the objects are mirrored; the mesh; and the instance count. */
export const DRAW_WORDS = sceneLayout.drawWords;

/** What a view draws, in partitions that are each sorted by pipeline key and mesh. */
export interface DrawList {
  readonly partitions: number;
  readonly instancesEach: number;
  readonly drawsEach: number;
  /** Objects' indices, in the order of their partition's draws. */
  readonly instances: Uint32Array;
  readonly draws: Uint32Array;
  /** For each partition, its numbers of draws and of instances. */
  readonly counts: Uint32Array;
}

/** Partition p of a view holds cells p, p + partitions and so on. */
export const partitionsFor = (cells: number): number =>
  Math.min(Math.max(Math.floor(cells / MIN_CELLS_PER_PARTITION), 1), MAX_PARTITIONS);

/** Returns `previous` if it is large enough. One list serves every frame, since one frame's jobs run at a time. */
export function fitDrawList(
  previous: DrawList | undefined,
  partitions: number,
  cellsEach: number,
  { meshCount, pipelineKeys }: DrawSource,
): DrawList {
  const instances = cellsEach * CELL_ROWS;
  const draws = Math.min(meshCount * pipelineKeys.length * 2, instances);
  if (previous?.partitions === partitions && previous.instancesEach >= instances && previous.drawsEach >= draws)
    return previous;
  const [instancesEach, drawsEach] = [instances, draws].map((count) => Math.ceil(count * 1.25));
  return pin({
    partitions,
    instancesEach,
    drawsEach,
    instances: sharedArray(Uint32Array, partitions * instancesEach),
    draws: sharedArray(Uint32Array, partitions * drawsEach * DRAW_WORDS),
    counts: sharedArray(Uint32Array, partitions * 2),
  });
}

/** One partition as a DrawList that shares the list's memory. */
export function partitionAsList(list: DrawList, partition: number): DrawList {
  const { instancesEach, drawsEach } = list;
  const shareOf = (words: Uint32Array, each: number) => words.subarray(partition * each, (partition + 1) * each);
  return {
    partitions: 1,
    instancesEach,
    drawsEach,
    instances: shareOf(list.instances, instancesEach),
    draws: shareOf(list.draws, drawsEach * DRAW_WORDS),
    counts: shareOf(list.counts, 2),
  };
}

import type { DrawSource } from '../../../resources/library.js';
import type { PipelineKey } from '../../../resources/materials/materials.js';
import { DRAW_WORDS, type DrawList } from '../../../scene/jobs/draw-list.js';
import { featuresOf } from './mesh-pass.js';

/** All the features of the list's draws that have `wanted`, or 0 if none has. */
export function featuresWith(
  source: DrawSource,
  list: DrawList,
  wanted: number,
  isCounted: (key: PipelineKey) => boolean = () => true,
): number {
  const { partitions, draws, drawsEach, counts } = list;
  let all = 0;
  for (let partition = 0; partition < partitions; partition++) {
    const first = partition * drawsEach * DRAW_WORDS;
    for (let at = first; at < first + counts[partition * 2] * DRAW_WORDS; at += DRAW_WORDS) {
      const features = featuresOf(source, draws[at], draws[at + 1]);
      if (features & wanted && isCounted(source.pipelineKeys[draws[at] >> 1])) all |= features;
    }
  }
  return all;
}

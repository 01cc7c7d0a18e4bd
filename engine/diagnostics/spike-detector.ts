import type { Diagnosis, SpikeCategory } from '../common/diagnosis.js';
import { formatMs } from './diagnosis-text.js';
import { costsOf, evidenceOf, type FrameCosts, type TimedCategory } from './frame-costs.js';
import type { GraphPass } from './pass-graph.js';
import { explanations } from './spike-explanations.js';
import { type FrameTimeline, largestBy } from './timeline.js';

/** The first frames include the JIT and the first uploads, and have no baseline to compare with. */
export const WARM_UP_FRAMES = 8;
const FRAMES_COMPARED = 64;
const SPIKE_RATIO = 2;
/** A smaller increase is OS scheduling noise, however short the usual frame is. */
const MIN_SPIKE_MS = 4;

type Measures = FrameCosts & { overflowBytes: number };

/** Compares each frame with the median of those before it, and blames the cost that grew most. */
export class SpikeDetector {
  private readonly recent: Measures[] = [];

  examine(frame: FrameTimeline, graph: () => GraphPass[]): Diagnosis | undefined {
    const measures = { ...costsOf(frame), overflowBytes: frame.overflowBytes };
    const category = this.recent.length < WARM_UP_FRAMES ? undefined : this.categoryOf(measures);
    const diagnosis = category && {
      frame: frame.number,
      category,
      symptom: `the frame took ${formatMs(measures.frame)}, where ${formatMs(this.usual('frame'))} is usual`,
      ...evidenceOf(frame),
      ...explanations[category](frame, graph()),
    };
    if (this.recent.push(measures) > FRAMES_COMPARED) this.recent.shift();
    return diagnosis;
  }

  private usual(key: keyof Measures): number {
    return new Float64Array(this.recent.map((measures) => measures[key])).sort()[this.recent.length >> 1];
  }

  private categoryOf(measures: Measures): SpikeCategory | undefined {
    // An overflow allocates memory mid-frame, and the next one may hit the cap, so report it even if it is quick.
    if (measures.overflowBytes > SPIKE_RATIO * this.usual('overflowBytes')) return 'upload ring overflow';
    const usual = this.usual('frame');
    const limit = Math.max(usual * SPIKE_RATIO, usual + MIN_SPIKE_MS);
    if (measures.frame <= limit) return undefined;
    const categories = Object.keys(explanations).filter((key): key is TimedCategory => key in measures);
    const category = largestBy(categories, (each) => measures[each] - this.usual(each));
    // If slots are freed in pairs, every other frame waits twice as long at a steady frame rate. That is no spike.
    const meanOfPair = (measures.frame + this.recent[this.recent.length - 1].frame) / 2;
    return category === 'CPU waiting on a fence' && meanOfPair <= limit ? undefined : category;
  }
}

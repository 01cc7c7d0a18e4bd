import type { Diagnosis, SpikeCategory } from '../common/diagnosis.js';
import { formatMs } from './diagnosis-text.js';
import { jobsEndOf, slowestJobOf, stallOf } from './frame-costs.js';
import { describeTables, type GraphPass } from './pass-graph.js';
import { describePoints, type FrameTimeline, largestBy, lengthOf, totalOf, workerName } from './timeline.js';

type Explanation = Pick<Diagnosis, 'resource' | 'hypothesis' | 'nextCheck'>;
type Explain = (frame: FrameTimeline, graph: readonly GraphPass[]) => Explanation;

export const formatMiB = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

function explainJobs(frame: FrameTimeline): Explanation {
  const job = slowestJobOf(frame);
  const jobsMs = jobsEndOf(frame) - frame.dispatch.start;
  if (!job || lengthOf(frame.freeze) > jobsMs) {
    return {
      hypothesis: `The workers had nothing to do while the app thread froze the frame for ${formatMs(lengthOf(frame.freeze))}.`,
      nextCheck: 'Look for many scene edits, new targets or a garbage collection on the app thread.',
    };
  }
  if (lengthOf(job) > jobsMs / 2) {
    return {
      hypothesis: `One job, "${job.name}", held ${workerName(job.worker)} for ${formatMs(lengthOf(job))} of the ${formatMs(jobsMs)} that the jobs took.`,
      nextCheck: `Split "${job.name}" into more chunks, or even out the work between them.`,
    };
  }
  const busyWorkers = (totalOf(frame.jobs) / jobsMs).toFixed(1);
  return {
    hypothesis: `The jobs took ${formatMs(jobsMs)} with ${busyWorkers} workers busy on average, and no one job is to blame.`,
    nextCheck: 'Look at the workers in --trace. Gaps mean too few free cores; no gaps mean more work than usual.',
  };
}

function explainFenceWait({ fenceWait, slot }: FrameTimeline): Explanation {
  if (fenceWait.reclaimMs > lengthOf(fenceWait) / 2) {
    return {
      hypothesis: `Frame ${fenceWait.frame} had completed, but slot ${slot} was held for the ${formatMs(fenceWait.reclaimMs)} that the submit thread took to reclaim it.`,
      nextCheck: 'Look at "reclaim" in --trace. Some drivers wait for every queue before they give a timestamp.',
    };
  }
  return {
    hypothesis: `Slot ${slot} was held for ${formatMs(lengthOf(fenceWait))} by frame ${fenceWait.frame}, until ${describePoints(fenceWait.points)}.`,
    nextCheck: `See why frame ${fenceWait.frame} was late on the GPU. More frames in flight absorb a short delay.`,
  };
}

function explainOverflow({ overflowBytes }: FrameTimeline): Explanation {
  return {
    hypothesis: `A ring was full, so workers allocated ${formatMiB(overflowBytes)} of overflow blocks.`,
    nextCheck: 'Look at the ring counters in --trace. Raise --upload-ring, or spread the uploads over more frames.',
  };
}

function explainStall(frame: FrameTimeline, graph: readonly GraphPass[]): Explanation {
  const batch = largestBy(frame.batches, stallOf) ?? frame.batches[0];
  const fences = batch.waits.map(({ fence, value }) => `${fence} fence ${value}`).join(' and ');
  const passes = graph.filter(({ queue, signal }) => queue === batch.queue && signal === batch.signal);
  const awaited = ({ queue, signal }: GraphPass) =>
    batch.waits.some(({ fence, value }) => fence === queue && signal <= value);
  const inputs = passes.flatMap((reader) => reader.inputs.map((input) => ({ reader, ...input })));
  const input = largestBy(
    inputs.filter(({ writer }) => awaited(writer)),
    ({ writer }) => writer.signal,
  );
  return {
    resource: input && {
      name: input.resource,
      lastWriter: `"${input.writer.name}" on the ${input.writer.queue} queue`,
      firstReader: `"${input.reader.name}" on the ${input.reader.queue} queue`,
      descriptorBlock: describeTables(frame.slot),
    },
    hypothesis: `The ${batch.queue} queue stood for ${formatMs(stallOf(batch))} before "${batch.passes[0].name}", waiting for ${fences}.`,
    nextCheck: 'Follow the arrow back to the Signal in --trace. Start that work sooner, or read its result later.',
  };
}

function explainGpuTime({ batches }: FrameTimeline): Explanation {
  const passes = batches.flatMap(({ run }) => run?.passes ?? []);
  const { name, ...span } = largestBy(passes, lengthOf) ?? { name: '', start: 0, end: 0 };
  return {
    hypothesis: `The pass "${name}" took ${formatMs(lengthOf(span))} of the ${formatMs(totalOf(passes))} that the GPU worked.`,
    nextCheck: `Compare "${name}" with passMs in --stats. If it shrinks with --size, its cost is in pixels.`,
  };
}

function explainPresent({ presentCalls }: FrameTimeline): Explanation {
  return {
    hypothesis: `The display held the submit thread in Present for ${formatMs(totalOf(presentCalls))}.`,
    nextCheck: 'Run with --headless. If the spike goes, look at vsync, the compositor, or a window that was resized.',
  };
}

export const explanations: Record<SpikeCategory, Explain> = {
  'worker imbalance': explainJobs,
  'CPU waiting on a fence': explainFenceWait,
  'upload ring overflow': explainOverflow,
  'a queue waiting on a queue': explainStall,
  'GPU-bound': explainGpuTime,
  'present pacing': explainPresent,
};

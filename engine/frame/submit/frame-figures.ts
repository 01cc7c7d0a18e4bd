// Submit thread: sums up what a frame's jobs and passes took, so that the app thread need not.

import type { GpuBuffer } from '../../gpu/resources.js';
import { readBuffer } from '../../gpu/resources.js';
import type { JobResult } from '../../jobs/job-table.js';
import type { Bucket } from '../plan/bucket.js';
import type { FramePlan } from '../plan/frame-plan.js';
import type { GpuFigures, JobFigures } from '../plan/report-encoding.js';

function coveredMs(spans: { start: number; end: number }[]): number {
  let [total, reached] = [0, 0];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

/** After the frame's last job, and before its bucket is released. */
export function reportJobs(
  { tasks, outline }: FramePlan,
  resultOf: (job: number) => JobResult,
  bucket: Bucket,
  submittedAt: number,
): JobFigures {
  const perWorker = Array.from({ length: outline.binding.workers }, () => ({ jobs: 0, lists: 0, draws: 0, busyMs: 0 }));
  const spans = new Map<string, { start: number; end: number }[]>();
  let drawCalls = 0;
  for (const { firstJob, chunks, outline: task } of tasks) {
    const { phase } = task;
    for (let job = firstJob; job < firstJob + chunks; job++) {
      const result = resultOf(job);
      if (result.thread === 0) continue;
      const worker = perWorker[result.workerIndex];
      worker.jobs++;
      worker.lists += result.list ? 1 : 0;
      worker.draws += result.draws;
      worker.busyMs += result.end - result.start;
      drawCalls += result.draws;
      if (!spans.get(phase)?.push(result)) spans.set(phase, [result]);
    }
  }
  return {
    submittedAt,
    drawCalls,
    uploadedBytes: bucket.uploadedBytes,
    overflowBytes: bucket.overflowBytes,
    perWorker,
    phaseMs: new Map(Array.from(spans, ([phase, jobs]) => [phase, coveredMs(jobs)])),
  };
}

function sumTallies({ outline }: FramePlan) {
  const sums = { visibleLights: 0, instancesDrawn: 0, trianglesDrawn: 0 };
  for (const { kind, slot, size } of outline.plan.tallies) {
    const words = new Int32Array(size / 4);
    readBuffer(outline.binding.resources[slot] as GpuBuffer, 0, words);
    if (kind === 'lights') {
      for (const word of words) for (let bits = word; bits !== 0; bits &= bits - 1) sums.visibleLights++;
    } else {
      sums.instancesDrawn += words[0];
      sums.trianglesDrawn += words[1];
    }
  }
  return sums;
}

/** After the frame's fence points. */
export function reportGpu(plan: FramePlan, gpuTimes: Float64Array): GpuFigures {
  const passMs = new Map<string, number>();
  let gpuMs = 0;
  plan.tasks.forEach(({ name, pass }, task) => {
    const ms = gpuTimes[task * 2 + 1] - gpuTimes[task * 2];
    if (!pass || Number.isNaN(ms)) return;
    passMs.set(name, (passMs.get(name) ?? 0) + ms);
    if (pass.queue === 'graphics') gpuMs += ms;
  });
  return { gpuMs, passMs, ...sumTallies(plan) };
}

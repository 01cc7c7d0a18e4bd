import type { JobTable } from '../../jobs/job-table.js';
import type { DeclaredTask } from '../app/frame-builder.js';
import type { FramePlan } from './frame-plan.js';

export interface WorkerReport {
  jobs: number;
  lists: number;
  draws: number;
  busyMs: number;
}

/** What a frame's declarations add to its report. */
export interface FrameFigures {
  /** The lights that reach a cluster in which a surface is seen. */
  visibleLights: number;
  /** The memory of the targets that live within a frame, and how much more they would need without aliasing. */
  transientBytes: number;
  transientSavedBytes: number;
}

/** What one frame cost. */
export interface FrameReport extends FrameFigures {
  /** From the start of the freeze to the return of the last submit, less `slotWaitMs`. */
  cpuMs: number;
  slotWaitMs: number;
  /** Freezing and dispatching. */
  appThreadMs: number;
  /** The sum of the graphics queue's passes. */
  gpuMs: number;
  drawCalls: number;
  uploadedBytes: number;
  /** What did not fit in a ring. */
  overflowBytes: number;
  perWorker: WorkerReport[];
  /** For each phase, the time during which at least one of its jobs ran. */
  phaseMs: Record<string, number>;
  /** GPU time, by the name of the pass. */
  passMs: Record<string, number>;
}

function coveredMs(spans: { start: number; end: number }[]): number {
  let [total, reached] = [0, 0];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

/** After the frame's last job, and before the table is reset. */
export function reportJobs(
  tasks: readonly DeclaredTask[],
  table: JobTable,
  threadIds: readonly number[],
): Pick<FrameReport, 'drawCalls' | 'perWorker' | 'phaseMs'> {
  const perWorker = threadIds.map(() => ({ jobs: 0, lists: 0, draws: 0, busyMs: 0 }));
  const spans = new Map<string, { start: number; end: number }[]>();
  let drawCalls = 0;
  for (const { firstJob, chunks, pass, phase = pass ? 'record' : 'other' } of tasks) {
    for (let job = firstJob; job < firstJob + chunks; job++) {
      const result = table.resultOf(job);
      const worker = perWorker[threadIds.indexOf(result.worker)];
      if (!worker) continue;
      worker.jobs++;
      worker.lists += result.list ? 1 : 0;
      worker.draws += result.draws;
      worker.busyMs += result.end - result.start;
      drawCalls += result.draws;
      if (!spans.get(phase)?.push(result)) spans.set(phase, [result]);
    }
  }
  return {
    drawCalls,
    perWorker,
    phaseMs: Object.fromEntries(Array.from(spans, ([phase, jobs]) => [phase, coveredMs(jobs)])),
  };
}

export function reportPasses(plan: FramePlan, gpuTimes: Float64Array): Pick<FrameReport, 'gpuMs' | 'passMs'> {
  const passMs = new Map<string, number>();
  let gpuMs = 0;
  plan.tasks.forEach(({ name, pass }, task) => {
    const ms = gpuTimes[task * 2 + 1] - gpuTimes[task * 2];
    if (!pass || Number.isNaN(ms)) return;
    passMs.set(name, (passMs.get(name) ?? 0) + ms);
    if (pass.queue === 'graphics') gpuMs += ms;
  });
  return { gpuMs, passMs: Object.fromEntries(passMs) };
}

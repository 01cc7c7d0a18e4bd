// The submit thread writes a frame's statistics into its bucket as numbers. Names are sent only when they change.

import { MAX_TASKS, MAX_WORKERS } from '../../jobs/job-table.js';
import type { FrameReport, WorkerReport } from './frame-report.js';

export interface JobFigures extends Pick<FrameReport, 'drawCalls' | 'uploadedBytes' | 'overflowBytes' | 'perWorker'> {
  /** When the last submit returned. */
  submittedAt: number;
  phaseMs: Map<string, number>;
}

export interface GpuFigures extends Pick<FrameReport, 'gpuMs' | 'visibleLights' | 'instancesDrawn' | 'trianglesDrawn'> {
  passMs: Map<string, number>;
}

export interface FigureNames {
  phases: string[];
  passes: string[];
}

/** The statistics that the app thread records itself. */
export interface AppFigures
  extends Record<
    'freezeStart' | 'freezeEnd' | 'prepareStart' | 'prepareEnd' | 'dispatchStart' | 'dispatchEnd' | 'returnMs',
    number
  > {
  layout: { bytes: number; savedBytes: number } | undefined;
}

/** Nine totals, four for each worker, and one for each phase and pass. */
export const MAX_FIGURES = 9 + 4 * MAX_WORKERS + MAX_TASKS + 64;

export function writeFigures(numbers: Float64Array, jobs: JobFigures, gpu: GpuFigures): FigureNames {
  const { submittedAt, drawCalls, uploadedBytes, overflowBytes, perWorker, phaseMs } = jobs;
  numbers.set([
    ...[submittedAt, drawCalls, uploadedBytes, overflowBytes, gpu.gpuMs, gpu.visibleLights, perWorker.length],
    ...[gpu.instancesDrawn, gpu.trianglesDrawn],
    ...perWorker.flatMap(({ jobs, lists, draws, busyMs }) => [jobs, lists, draws, busyMs]),
    ...phaseMs.values(),
    ...gpu.passMs.values(),
  ]);
  return { phases: [...phaseMs.keys()], passes: [...gpu.passMs.keys()] };
}

/** App thread. */
export class FigureReader {
  /** Copying one of these is much faster than adding its keys one by one. */
  private readonly phaseMs: Record<string, number>;
  private readonly passMs: Record<string, number>;

  constructor(private readonly names: FigureNames = { phases: [], passes: [] }) {
    this.phaseMs = Object.fromEntries(names.phases.map((name) => [name, Number.NaN]));
    this.passMs = Object.fromEntries(names.passes.map((name) => [name, Number.NaN]));
  }

  read(numbers: Float64Array, own: AppFigures): FrameReport {
    const slotWaitMs = own.prepareStart - own.freezeEnd + own.dispatchStart - own.prepareEnd;
    const { phases, passes } = this.names;
    const perWorker: WorkerReport[] = [];
    const phaseMs = { ...this.phaseMs };
    const passMs = { ...this.passMs };
    let at = 9;
    for (; perWorker.length < numbers[6]; at += 4)
      perWorker.push({ jobs: numbers[at], lists: numbers[at + 1], draws: numbers[at + 2], busyMs: numbers[at + 3] });
    for (let index = 0; index < phases.length; index++) phaseMs[phases[index]] = numbers[at++];
    for (let index = 0; index < passes.length; index++) passMs[passes[index]] = numbers[at++];
    return {
      cpuMs: numbers[0] - own.freezeStart - slotWaitMs,
      slotWaitMs,
      appThreadMs: own.dispatchEnd - own.freezeStart - slotWaitMs + own.returnMs,
      gpuMs: numbers[4],
      drawCalls: numbers[1],
      instancesDrawn: numbers[7],
      trianglesDrawn: numbers[8],
      uploadedBytes: numbers[2],
      overflowBytes: numbers[3],
      perWorker,
      phaseMs,
      passMs,
      visibleLights: numbers[5],
      transientBytes: own.layout?.bytes ?? 0,
      transientSavedBytes: own.layout?.savedBytes ?? 0,
    };
  }
}

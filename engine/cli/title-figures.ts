import type { FrameReport } from '../frame/plan/frame-report.js';

const INTERVAL_MS = 500;

/** Averages frame times into a line for a window's title, updated slowly enough to read. */
export class TitleFigures {
  private sum = { frames: 0, frameMs: 0, cpuMs: 0, gpuMs: 0 };

  /** Returns the line when a new one is due. */
  add(report: FrameReport, frameMs: number): string | undefined {
    const { sum } = this;
    sum.frames++;
    sum.frameMs += frameMs;
    sum.cpuMs += report.cpuMs;
    sum.gpuMs += report.gpuMs;
    if (sum.frameMs < INTERVAL_MS) return undefined;

    this.sum = { frames: 0, frameMs: 0, cpuMs: 0, gpuMs: 0 };
    const workers = report.perWorker.length;
    return [
      `${((1000 * sum.frames) / sum.frameMs).toFixed(1)} fps`,
      `CPU ${(sum.cpuMs / sum.frames).toFixed(1)} ms`,
      `GPU ${(sum.gpuMs / sum.frames).toFixed(1)} ms`,
      `${workers} worker${workers > 1 ? 's' : ''}`,
    ].join(' | ');
  }
}

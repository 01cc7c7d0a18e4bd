// The one place where the app thread may block: a scene's first query must not read columns that systems are writing.

import { JobTable, type JobTableMemory } from '../../jobs/job-table.js';
import { FramePlan } from '../plan/frame-plan.js';
import type { PendingFrame } from './pending-frame.js';

/**
 * Calls `read` until it has run with no tick's jobs in progress. It is given the version of `frame` if that frame's tick
 * is done, or else 0. The wait is for the tick alone, and ends early if a worker dies, or at `timeoutMs`.
 */
export function readWholeTick(
  frame: PendingFrame | undefined,
  jobs: JobTableMemory,
  timeoutMs: number,
  read: (version: number) => void,
): void {
  const table = new JobTable(jobs);
  if (!frame?.isStarted || !frame.outline) {
    read(0);
    return;
  }
  const { tasks } = new FramePlan(frame.outline);
  // A worker that has not begun may need this thread's event loop, so only one that has is waited for.
  if (!table.hasBegun(tasks)) read(0);
  if (!table.hasBegun(tasks)) return;
  const tick = [...tasks.keys()].filter((task) => tasks[task].outline.essential && !tasks[task].pass);
  read(table.waitFor(tasks, tick, timeoutMs) ? frame.number + 1 : 0);
}

import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { checkInteger } from '../common/errors.js';
import { MAX_WORKERS } from './job-table.js';

/** Past this, waking the workers costs a frame more than their help saves. */
const MAX_AUTOMATIC_WORKERS = 8;

function readIfPresent(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** A container's CPU quota in cores, from "QUOTA PERIOD" in microseconds. Infinite if there is none. */
function parseCpuQuota(text: string): number {
  const [quota, period] = text.trim().split(/\s+/).map(Number);
  return quota > 0 && period > 0 ? quota / period : Number.POSITIVE_INFINITY;
}

/** The tightest quota, in cores, of the process's control group and those above it. */
export function cpuQuota(read = readIfPresent): number {
  const groups = read('/proc/self/cgroup');
  const foldersDownTo = (mount: string, line: RegExp) =>
    (line.exec(groups)?.[1] ?? '').split('/').map((_, depth, names) => mount + names.slice(0, depth + 1).join('/'));
  const version2 = foldersDownTo('/sys/fs/cgroup', /^0::(.*)/m).map((folder) => read(`${folder}/cpu.max`));
  const version1 = foldersDownTo('/sys/fs/cgroup/cpu', /[:,]cpu(?:,\w+)*:(.*)/).map(
    (folder) => `${read(`${folder}/cpu.cfs_quota_us`)} ${read(`${folder}/cpu.cfs_period_us`)}`,
  );
  return Math.min(...[...version2, ...version1].map(parseCpuQuota));
}

/** Node 20 counts the cores that the process may run on, but not a quota on its time. */
export function usableCores(): number {
  return Math.max(1, Math.min(availableParallelism(), Math.floor(cpuQuota())));
}

export function resolveWorkerCount(workers: number | 'auto', cores = usableCores()): number {
  if (workers !== 'auto') return checkInteger('workers', workers, 1, MAX_WORKERS);
  // The app and submit threads are mostly asleep while workers run, so only a larger machine spares them a core.
  return Math.min(cores <= 4 ? cores : cores - 1, MAX_AUTOMATIC_WORKERS);
}

import { nameOf, workOf } from './rows.js';

const WIDTHS = [-24, -20, 8, 10, 10, 8, 10, 9, 11];

const format = (cells) =>
  cells.map((cell, at) => (WIDTHS[at] < 0 ? cell.padEnd(-WIDTHS[at]) : cell.padStart(WIDTHS[at]))).join('');

export const heading = format([
  'work',
  'contestant',
  'workers',
  'frame p50',
  'frame p99',
  'fps',
  'CPU path',
  'GPU',
  'processor',
]);

export function line(row) {
  const { workers, frameMs, cpuMs, gpuMs, processorMs, failure } = row;
  const names = [workOf(row), nameOf(row), String(workers)];
  if (failure) return `${format(names)}  failed: ${failure}`;
  const ms = (value) => value?.toFixed(2) ?? '-';
  const fps = (1000 / frameMs.p50).toFixed(1);
  const figures = [ms(frameMs.p50), ms(frameMs.p99), fps, ms(cpuMs.p50), ms(gpuMs?.p50), ms(processorMs)];
  const details = Object.entries(row.details ?? {}).map(([name, text]) => `\n  ${name}: ${text}`);
  return format([...names, ...figures]) + details.join('');
}

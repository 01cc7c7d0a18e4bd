import type { Percentiles, RunStats } from './stats.js';

const ms = (value: number) => value.toFixed(2);
const count = (value: number) => value.toLocaleString('en');
const fps = ({ p50 }: Percentiles) => (p50 > 0 ? (1000 / p50).toFixed(1) : '-');
const spread = ({ p50, p99 }: Percentiles) => `${ms(p50)} ms (p99 ${ms(p99)})`;

function sceneRows({ adapter, backend, size, objects, lights, frames, dedicatedCopyQueue }: RunStats): string[][] {
  return [
    ['adapter', `${adapter}, ${backend}${dedicatedCopyQueue ? '' : ', copies share the graphics queue'}`],
    ['scene', `${count(objects)} objects, ${count(lights)} lights, ${size.join('x')}, ${count(frames)} frames`],
  ];
}

const labelled = (rows: string[][]) => rows.map(([label, value]) => `${label.padEnd(11)}${value}`).join('\n');

export function summaryTable(stats: RunStats): string {
  return labelled([
    ...sceneRows(stats),
    ['workers', String(stats.workers)],
    ['frame', `${spread(stats.frameMs)}, ${fps(stats.frameMs)} fps`],
    ['CPU path', spread(stats.cpuMs)],
    ['GPU', spread(stats.gpuMs)],
    ['processor', `${ms(stats.processorMs)} ms on all threads`],
    ['drawn', `${count(stats.instancesDrawn)} instances, ${count(stats.trianglesDrawn)} triangles`],
    ['draws', count(stats.drawCalls)],
  ]);
}

/** Speed-up is that of the frame rate, against the first run. */
export function scalingTable(runs: readonly RunStats[]): string {
  const phases = [...new Set(runs.flatMap(({ phaseMs }) => Object.keys(phaseMs)))];
  const rows = [
    [
      'workers',
      'frame p50',
      'frame p99',
      'fps',
      'speed-up',
      'CPU path',
      'GPU',
      'processor',
      'app',
      ...phases,
      'draws',
      'limit',
    ],
    ...runs.map(({ workers, cpuMs, appThreadMs, phaseMs, gpuMs, frameMs, processorMs, drawCalls }) => [
      String(workers),
      ms(frameMs.p50),
      ms(frameMs.p99),
      fps(frameMs),
      `${ms(runs[0].frameMs.p50 / frameMs.p50)}x`,
      ms(cpuMs.p50),
      ms(gpuMs.p50),
      ms(processorMs),
      ms(appThreadMs.p50),
      ...phases.map((phase) => ms(phaseMs[phase] ?? 0)),
      count(drawCalls),
      gpuMs.p50 > cpuMs.p50 ? 'GPU' : 'CPU',
    ]),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const lines = rows.map((row) => row.map((cell, column) => cell.padStart(widths[column])).join('  '));
  return [
    labelled(sceneRows(runs[0])),
    '',
    ...lines,
    '',
    'Times are ms a frame, after warm-up. Processor is the mean of all threads together, and the rest are medians.',
    'Phases overlap.',
  ].join('\n');
}

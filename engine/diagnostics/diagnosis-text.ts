import type { Diagnosis } from '../common/diagnosis.js';

type Fact = [label: string, value: string | number | undefined];

export const formatMs = (ms: number): string => `${ms.toFixed(ms < 10 ? 2 : 1)} ms`;
const knownMs = (ms: number | undefined) => (ms === undefined ? undefined : formatMs(ms));

const listed = (...facts: Fact[]) =>
  facts.flatMap(([label, value]) => (value === undefined ? [] : `${label} ${value}`.trim())).join('; ');

export const titleOf = ({ frame, code, category }: Diagnosis): string => `Frame ${frame}: ${code ?? category}`;

/** The parts that are known, each with its label. */
export function rowsOf({ symptom, cpu = {}, gpu = {}, resource, hypothesis, nextCheck }: Diagnosis): string[][] {
  const { slowestJob: job } = cpu;
  const { graphicsWaitedFor: wait } = gpu;
  return [
    ['symptom', symptom],
    [
      'CPU',
      listed(
        ['slowest job', job && `"${job.name}" ${formatMs(job.ms)} on ${job.thread}`],
        ['submit wait', knownMs(cpu.submitWaitMs)],
        ['fence wait', knownMs(cpu.fenceWaitMs)],
      ),
    ],
    [
      'GPU',
      listed(
        ['queue gap', knownMs(gpu.queueGapMs)],
        ['copy fence done', gpu.copyFenceDone],
        ['graphics waited for', wait === null ? 'nothing' : wait && `${wait.fence} fence ${wait.value}`],
      ),
    ],
    [
      'resource',
      listed(
        ['', resource && `"${resource.name}"`],
        ['last writer', resource?.lastWriter],
        ['first reader', resource?.firstReader],
        ['descriptor block', resource?.descriptorBlock],
      ),
    ],
    ['hypothesis', hypothesis],
    ['next check', nextCheck],
  ].filter(([, text]) => text !== '');
}

/** Users' names may hold control characters, which a terminal would obey. */
const printable = (text: string) => text.replace(/\p{Cc}+/gu, ' ');

export function formatDiagnosis(diagnosis: Diagnosis): string {
  const rows = rowsOf(diagnosis).map(([label, text]) => `  ${label.padEnd(12)}${printable(text)}`);
  return [titleOf(diagnosis), ...rows].join('\n');
}

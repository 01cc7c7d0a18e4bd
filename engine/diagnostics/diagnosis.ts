import type { ErrorCode } from '../common/errors.js';

export type SpikeCategory =
  | 'worker imbalance'
  | 'CPU waiting on a fence'
  | 'upload ring overflow'
  | 'a queue waiting on a queue'
  | 'GPU-bound'
  | 'present pacing';

/** What went wrong in one frame, with the evidence. It is plain data. A part that is not known is absent. */
export interface Diagnosis {
  frame: number;
  /** A broken rule has a code, and a slow frame has a category. */
  code?: ErrorCode;
  category?: SpikeCategory;
  symptom: string;
  cpu?: {
    slowestJob?: { name: string; thread: string; ms: number };
    /** From dispatch to the last submit, outside the submits: how long the queues waited for lists. */
    submitWaitMs?: number;
    /** How long the frozen frame waited for the fence points of its slot. */
    fenceWaitMs?: number;
  };
  gpu?: {
    /** The longest time that the graphics queue stood idle before one of the frame's batches. */
    queueGapMs?: number;
    /** The completed value of the copy fence when graphics was given its work. */
    copyFenceDone?: number;
    /** `null` if graphics waited for no fence. */
    graphicsWaitedFor?: { fence: string; value: number } | null;
  };
  resource?: {
    name: string;
    lastWriter?: string;
    firstReader?: string;
    descriptorBlock?: string;
  };
  hypothesis: string;
  nextCheck: string;
}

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

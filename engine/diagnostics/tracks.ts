// The timeline layout that the trace and the report share: tracks of non-overlapping slices, and fence arrows.
import { queueTypes } from '../gpu/protocol.js';
import { describePoints, type FrameTimeline, type Span, type TimedBatch, workerName } from './timeline.js';

export interface Slice {
  name: string;
  kind: 'app' | 'job' | 'submit' | 'pass' | 'wait' | 'signal';
  track: string;
  frame: number;
  /** Whole microseconds from the layout's origin. */
  start: number;
  end: number;
  details: Record<string, string | number>;
}

export interface Layout {
  /** The time of microsecond 0, on the CPU's clock. */
  origin: number;
  /** Threads come first. */
  tracks: { name: string; side: 'CPU' | 'GPU' }[];
  slices: Slice[];
  arrows: { signal: Slice; wait: Slice }[];
}

const [APP, SLOT_WAIT, SUBMIT] = ['app thread', 'wait for a slot', 'submit thread'];
/** Long enough for an arrow to start or end inside it. */
const SHORTEST_SLICE = 2;

export const microsecondsAt = (origin: number, time: number): number => Math.round((time - origin) * 1000);

class LayoutBuilder {
  readonly slices: Slice[] = [];
  readonly arrows: Layout['arrows'] = [];
  private readonly reached = new Map<string, number>();
  private readonly signals = new Map<string, Slice>();

  constructor(private readonly origin: number) {}

  /** Add a track's slices in time order. One that would overlap the previous slice starts at that slice's end. */
  add(span: Span, slice: Omit<Slice, 'start' | 'end' | 'details'>, details = {}, earliestEnd = 0): Slice {
    const start = Math.max(microsecondsAt(this.origin, span.start), this.reached.get(slice.track) ?? 0);
    const end = Math.max(microsecondsAt(this.origin, span.end), start + SHORTEST_SLICE, earliestEnd);
    const placed = { ...slice, start, end, details };
    this.reached.set(slice.track, end);
    this.slices.push(placed);
    return placed;
  }

  addBatch({ queue, waits, signal, run }: TimedBatch, frame: number): void {
    if (!run) return;
    const on = { track: `${queue} queue`, frame };
    if (waits.length > 0) {
      const names = waits.map(({ fence, value }) => `${fence} fence ${value}`);
      const signals = names.flatMap((name) => this.signals.get(name) ?? []);
      const wait = this.add(
        { start: run.ready, end: run.start },
        { ...on, name: `Wait ${names.join(', ')}`, kind: 'wait' },
        {},
        Math.max(0, ...signals.map(({ end }) => end)),
      );
      this.arrows.push(...signals.map((from) => ({ signal: from, wait })));
    }
    for (const pass of run.passes) this.add(pass, { ...on, name: pass.name, kind: 'pass' });
    const name = `${queue} fence ${signal}`;
    this.signals.set(
      name,
      this.add({ start: run.end, end: run.end }, { ...on, name: `Signal ${name}`, kind: 'signal' }),
    );
  }
}

type ThreadSlice = [Span, Pick<Slice, 'name' | 'kind' | 'track'>, Slice['details']?];

function threadSlicesOf(frame: FrameTimeline, next: FrameTimeline | undefined): ThreadSlice[] {
  const { freeze, prepare, fenceWait, dispatch, jobs, batches, presentCalls, reclaim } = frame;
  const slices: ThreadSlice[] = [
    [freeze, { name: 'freeze', kind: 'app', track: APP }],
    [prepare, { name: 'prepare', kind: 'app', track: APP }],
    [dispatch, { name: 'dispatch', kind: 'app', track: APP }],
  ];
  if (fenceWait.end > fenceWait.start) {
    const until = describePoints(fenceWait.points);
    slices.push([fenceWait, { name: `frame ${fenceWait.frame} in flight`, kind: 'wait', track: SLOT_WAIT }, { until }]);
  }
  for (const job of jobs) {
    const { name, worker, chunk, draws } = job;
    slices.push([job, { name, kind: 'job', track: workerName(worker) }, { chunk, draws }]);
  }
  for (const { queue, signal, passes, submit } of batches) {
    const details = { passes: passes.map(({ name }) => name).join(', '), signal };
    if (submit) slices.push([submit, { name: `Execute ${queue}`, kind: 'submit', track: SUBMIT }, details]);
  }
  for (const call of presentCalls) slices.push([call, { name: 'Present', kind: 'submit', track: SUBMIT }]);
  if (reclaim && reclaim !== next?.reclaim) slices.push([reclaim, { name: 'reclaim', kind: 'submit', track: SUBMIT }]);
  return slices;
}

/** `frames` come oldest first. */
export function layOut(frames: readonly FrameTimeline[]): Layout {
  const origin = frames.at(0)?.freeze.start ?? 0;
  const builder = new LayoutBuilder(origin);
  const onThreads = frames.flatMap((frame, index) =>
    threadSlicesOf(frame, frames.at(index + 1)).map((slice) => [frame.number, ...slice] as const),
  );
  for (const [frame, span, slice, details] of onThreads.sort((a, b) => a[1].start - b[1].start)) {
    builder.add(span, { ...slice, frame }, details);
  }
  for (const { batches, number } of frames) for (const batch of batches) builder.addBatch(batch, number);

  const workers = [...new Set(frames.flatMap(({ jobs }) => jobs.map(({ worker }) => worker)))].sort((a, b) => a - b);
  const tracks = [
    ...[APP, SLOT_WAIT, ...workers.map(workerName), SUBMIT].map((name) => ({ name, side: 'CPU' as const })),
    ...queueTypes.map((queue) => ({ name: `${queue} queue`, side: 'GPU' as const })),
  ];
  return { origin, tracks, slices: builder.slices, arrows: builder.arrows };
}

// The Trace Event Format of Chrome, which Perfetto opens.
import type { Diagnosis } from '../common/diagnosis.js';
import { queueTypes } from '../gpu/protocol.js';
import { rowsOf, titleOf } from './diagnosis-text.js';
import type { FrameTimeline } from './timeline.js';
import { layOut, microsecondsAt } from './tracks.js';

const processIds = { CPU: 1001, GPU: 1002 };

export function chromeTrace(frames: readonly FrameTimeline[], diagnoses: readonly Diagnosis[]): string {
  const { origin, tracks, slices, arrows } = layOut(frames);
  const places = new Map(tracks.map(({ name, side }, index) => [name, { pid: processIds[side], tid: index + 1 }]));
  const timeOf = (time: number) => Math.max(0, microsecondsAt(origin, time));

  const names = [
    ...Object.entries(processIds).map(([name, pid]) => ({ ph: 'M', name: 'process_name', pid, args: { name } })),
    ...Array.from(places).flatMap(([name, place]) => [
      { ph: 'M', name: 'thread_name', ...place, args: { name } },
      { ph: 'M', name: 'thread_sort_index', ...place, args: { sort_index: place.tid } },
    ]),
  ];
  const spans = slices.map(({ name, kind, track, frame, start, end, details }) => ({
    ph: 'X',
    name,
    cat: kind,
    ...places.get(track),
    ts: start,
    dur: end - start,
    args: { frame, ...details },
  }));
  // Each end of a flow binds to the slice that encloses it.
  const flows = arrows.flatMap(({ signal, wait }, index) => {
    const flow = { name: 'fence', cat: 'fence', id: index + 1 };
    return [
      { ph: 's', ...flow, ...places.get(signal.track), ts: signal.start },
      { ph: 'f', bp: 'e', ...flow, ...places.get(wait.track), ts: wait.end - 1 },
    ];
  });
  const counters = frames
    .flatMap(({ samples }) => samples)
    .flatMap(({ at, completed, uploadRingBytes, scratchRingBytes }) =>
      [
        { name: 'upload ring', pid: processIds.CPU, args: { bytes: uploadRingBytes } },
        { name: 'scratch ring', pid: processIds.CPU, args: { bytes: scratchRingBytes } },
        ...queueTypes.map((queue) => ({
          name: `${queue} fence`,
          pid: processIds.GPU,
          args: { completed: completed[queue] },
        })),
      ].map((counter) => ({ ph: 'C', ...counter, ts: timeOf(at) })),
    );
  const marks = diagnoses.map((diagnosis) => ({
    ph: 'i',
    s: 'g',
    name: titleOf(diagnosis),
    cat: 'diagnosis',
    ...places.get(tracks[0].name),
    ts: timeOf((frames.find(({ number }) => number === diagnosis.frame) ?? frames.at(-1))?.freeze.start ?? origin),
    args: Object.fromEntries(rowsOf(diagnosis)),
  }));

  const events = [...names, ...spans, ...flows, ...counters, ...marks].map((event) => JSON.stringify(event));
  return `{"displayTimeUnit":"ms","traceEvents":[\n${events.join(',\n')}\n]}\n`;
}

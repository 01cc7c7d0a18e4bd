// One HTML file with no script and no link to anything else.
import type { Diagnosis } from '../../common/diagnosis.js';
import { queueTypes } from '../../gpu/protocol.js';
import { formatMs, rowsOf, titleOf } from '../diagnosis-text.js';
import type { FlightRecorder } from '../flight-recorder.js';
import { costsOf } from '../frame-costs.js';
import { ownershipOf } from '../ownership.js';
import type { GraphPass } from '../pass-graph.js';
import type { FrameTimeline } from '../timeline.js';
import { framesChart } from './frames-chart.js';
import { graphChart } from './graph-chart.js';
import { html, type Markup } from './markup.js';
import { style } from './style.js';
import { timelineChart } from './timeline-chart.js';

export interface RunDescription {
  title: string;
  /** For example, the adapter and the back end. */
  subtitle: string;
  /** The error that ended the run. */
  failure?: string;
}

/** Timelines make up most of the page's size, so only the last few diagnoses have one. */
const DIAGNOSIS_TIMELINES = 12;

const tags = (...names: readonly string[]) => names.map((name) => html`<span class="tag ${name}">${name}</span>`);

/** The frame of median time. */
function typicalOf(frames: readonly FrameTimeline[]): FrameTimeline | undefined {
  const timed = frames.map((frame) => ({ frame, ms: costsOf(frame).frame })).sort((a, b) => a.ms - b.ms);
  return timed.at(timed.length >> 1)?.frame;
}

function figures(typical: FrameTimeline, frames: readonly FrameTimeline[], diagnosisCount: number): Markup {
  const costs = costsOf(typical);
  const rows = [
    ['Frames', String(frames[frames.length - 1].number + 1)],
    ['Median frame', formatMs(costs.frame)],
    ['Its freeze and jobs', formatMs(costs['worker imbalance'])],
    ['Its wait for a slot', formatMs(costs['CPU waiting on a fence'])],
    ['Its GPU work', formatMs(costs['GPU-bound'])],
    ['Diagnoses', String(diagnosisCount)],
  ];
  return html`<dl class="figures">${rows.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;
}

function diagnosesSection(diagnoses: readonly Diagnosis[], total: number, frames: readonly FrameTimeline[]): Markup {
  const cards = diagnoses.map((diagnosis, index) => {
    const age = diagnoses.length - 1 - index;
    const frame = age < DIAGNOSIS_TIMELINES && frames.find(({ number }) => number === diagnosis.frame);
    const rows = rowsOf(diagnosis).map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`);
    return html`<details ${age === 0 && 'open'}><summary><b>${titleOf(diagnosis)}</b>${diagnosis.symptom}</summary>
      <dl id="diagnosis-${index}">${rows}</dl>${frame && timelineChart(frame, frames)}</details>`;
  });
  const kept = total > diagnoses.length ? `The last ${diagnoses.length} of ${total}, newest first.` : 'Newest first.';
  const json = html`<details class="json"><summary><b>As JSON</b></summary><pre id="diagnoses-json">${JSON.stringify(diagnoses, null, 2)}</pre></details>`;
  return html`<section id="diagnoses"><h2>Diagnoses</h2>
    <p>${total > 0 ? kept : 'No frame stood out from those before it.'}</p>${total > 0 && [cards.toReversed(), json]}</section>`;
}

function timelineSection(typical: FrameTimeline, frames: readonly FrameTimeline[], diagnoses: readonly Diagnosis[]) {
  return html`<section id="frames"><h2>Frames</h2>
    <p>The longer of each frame's time on the CPU and on the GPU. A red bar has a diagnosis.</p>
    ${framesChart(frames, diagnoses)}</section>
    <section id="timeline"><h2>Timeline of frame ${typical.number}</h2>
    <p>The median frame, with its neighbours' work faint. A white line joins a Signal to its Wait.
    ${tags('app', 'job', 'submit', 'pass', 'wait')}</p>${timelineChart(typical, frames)}</section>`;
}

function graphSections(frame: FrameTimeline, passes: readonly GraphPass[]): Markup {
  const rows = ownershipOf(frame, passes).map(
    ({ object, cpuOwner, queues, evidence }) =>
      html`<tr><td>${object}</td><td>${cpuOwner}</td><td>${tags(...queues)}</td><td>${evidence}</td></tr>`,
  );
  return html`<section id="graph"><h2>Pass graph of frame ${frame.number}</h2>
    <p>As planned, in the order of submission, each with the barriers before it. An arc joins a writer to a reader.
    ${tags(...queueTypes)}</p>${graphChart(frame, passes)}</section>
    <section id="ownership"><h2>Ownership in frame ${frame.number}</h2>
    <p>Who may touch each object, and which fence hands it on. Times count from the start of the freeze.</p>
    <div class="panel"><table><thead><tr><th>Object</th><th>CPU owner</th><th>Queue</th><th>Hand-over evidence</th></tr></thead>
    <tbody>${rows}</tbody></table></div></section>`;
}

export function reportPage(recorder: FlightRecorder, { title, subtitle, failure }: RunDescription): string {
  const { frames, diagnoses, diagnosisCount } = recorder;
  const typical = typicalOf(frames);
  const graph = recorder.graphOf(diagnoses.findLast(({ code }) => code)?.frame);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: frame report</title>${style}</head><body>
<h1>${title}</h1><p>${subtitle}</p>
${failure && html`<div class="panel failure" role="alert">${failure}</div>`}
${typical && figures(typical, frames, diagnosisCount)}
${diagnosesSection(diagnoses, diagnosisCount, frames)}
${typical && timelineSection(typical, frames, diagnoses)}
${graph && graphSections(graph.frame, graph.passes)}
</body></html>
`.text;
}

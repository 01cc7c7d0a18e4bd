import { formatMs } from '../diagnosis-text.js';
import type { FrameTimeline } from '../timeline.js';
import { layOut, microsecondsAt, type Slice } from '../tracks.js';
import { CHARACTER_WIDTH, CHART_WIDTH, chart, html, type Markup, shortened } from './markup.js';

const [LEFT, TOP, ROW, BAR] = [124, 24, 26, 20];
const LABEL_WIDTH = 60;
/** The frames drawn on each side, which covers all that can be in flight at the same time. */
const NEIGHBOURS = 4;

/** 1, 2 or 5 times a power of ten, so that about eight fit. */
function tickFor(length: number): number {
  const power = 10 ** Math.floor(Math.log10(length / 8));
  return power * ([1, 2, 5].find((factor) => power * factor * 10 >= length) ?? 10);
}

/** Every thread and queue from one frame's freeze until its fences were seen. Other frames' work is faint. */
export function timelineChart(frame: FrameTimeline, frames: readonly FrameTimeline[]): Markup {
  const { origin, tracks, slices, arrows } = layOut(
    frames.filter(({ number }) => Math.abs(number - frame.number) <= NEIGHBOURS),
  );
  const from = microsecondsAt(origin, frame.freeze.start);
  const to = slices.reduce((end, slice) => (slice.frame === frame.number ? Math.max(end, slice.end) : end), from);
  const xOf = (time: number) =>
    LEFT + (Math.min(Math.max(time - from, 0), to - from) / (to - from)) * (CHART_WIDTH - LEFT - 4);
  const yOf = (track: string) => TOP + tracks.findIndex(({ name }) => name === track) * ROW;
  const isShown = ({ start, end }: Slice) => end > from && start < to;
  const height = TOP + tracks.length * ROW;

  const lanes = tracks.map(
    ({
      name,
      side,
    }) => html`<rect class="lane ${side}" x="0" y="${yOf(name) - 2}" width="${CHART_WIDTH}" height="${ROW - 2}" rx="4"/>
      <text x="8" y="${yOf(name) + 14}">${name}</text>`,
  );
  const tick = tickFor(to - from);
  const ticks = Array.from({ length: Math.ceil((to - from) / tick) }, (_, index) => {
    const x = xOf(from + index * tick);
    return html`<path class="grid" d="M${x} 4V${height - 4}"/>${x < CHART_WIDTH - LABEL_WIDTH && html`<text class="faint" x="${x + 4}" y="13">${(index * tick) / 1000} ms</text>`}`;
  });
  const bars = slices.filter(isShown).map((slice) => {
    const [x, y] = [xOf(slice.start), yOf(slice.track)];
    const width = Math.max(xOf(slice.end) - x - 0.5, 0.8);
    const label = shortened(slice.name, Math.floor((width - 8) / CHARACTER_WIDTH));
    return html`<g class="${slice.frame === frame.number ? 'own' : 'other'}"><title>${slice.name}, ${formatMs((slice.end - slice.start) / 1000)}, frame ${slice.frame}</title>
      <rect class="${slice.kind}" x="${x}" y="${y}" width="${width}" height="${BAR}" rx="2"/>
      ${label && html`<text class="on-${slice.kind}" x="${x + 4}" y="${y + 14}">${label}</text>`}</g>`;
  });
  const links = arrows
    .filter(({ wait }) => wait.frame === frame.number)
    .map(({ signal, wait }) => {
      const [x1, y1, x2, y2] = [
        xOf(signal.start),
        yOf(signal.track) + BAR / 2,
        xOf(wait.end),
        yOf(wait.track) + BAR / 2,
      ];
      const middle = (y1 + y2) / 2;
      return html`<path class="arrow" d="M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}"/><circle class="signal" cx="${x2}" cy="${y2}" r="3"/>`;
    });
  return chart('timeline', `The threads and queues in frame ${frame.number}`, height, [lanes, ticks, bars, links]);
}

import type { Diagnosis } from '../../common/diagnosis.js';
import { formatMs, titleOf } from '../diagnosis-text.js';
import { costsOf } from '../frame-costs.js';
import type { FrameTimeline } from '../timeline.js';
import { CHART_WIDTH, chart, html, type Markup } from './markup.js';

const [LEFT, TOP, BASE, HEIGHT] = [76, 12, 122, 144];
const WIDEST_BAR = 40;

/** A bar for each frame. One with a diagnosis stands out, and links to it. */
export function framesChart(frames: readonly FrameTimeline[], diagnoses: readonly Diagnosis[]): Markup {
  const times = frames.map((frame) => costsOf(frame).frame);
  const longest = Math.max(...times);
  const step = Math.min((CHART_WIDTH - LEFT) / frames.length, WIDEST_BAR);
  const bars = frames.map(({ number }, index) => {
    const diagnosis = diagnoses.findLast(({ frame }) => frame === number);
    const height = Math.max(1, (times[index] / longest) * (BASE - TOP));
    const bar = html`<rect class="${diagnosis ? 'bad' : 'job'}" x="${LEFT + index * step}" y="${BASE - height}"
      width="${step * 0.85}" height="${height}"><title>${diagnosis ? titleOf(diagnosis) : `Frame ${number}`},
      ${formatMs(times[index])}</title></rect>`;
    return diagnosis ? html`<a href="#diagnosis-${diagnoses.indexOf(diagnosis)}">${bar}</a>` : bar;
  });
  const levels = [0, 0.5, 1].map((share) => {
    const y = BASE - share * (BASE - TOP);
    return html`<path class="grid" d="M${LEFT} ${y}H${CHART_WIDTH}"/>
      <text class="faint" x="${LEFT - 8}" y="${y + 4}" text-anchor="end">${formatMs(longest * share)}</text>`;
  });
  const every = Math.ceil(60 / step);
  const numbers = frames.map(
    ({ number }, index) =>
      index % every === 0 && html`<text class="faint" x="${LEFT + index * step}" y="${BASE + 16}">${number}</text>`,
  );
  return chart('frames', 'The time of each frame', HEIGHT, [levels, bars, numbers]);
}

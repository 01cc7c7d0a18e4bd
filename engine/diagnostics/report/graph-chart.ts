import type { GraphPass } from '../pass-graph.js';
import type { FrameTimeline } from '../timeline.js';
import { CHARACTER_WIDTH, CHART_WIDTH, chart, html, type Markup, shortened } from './markup.js';

const [NODE_LEFT, NODE_WIDTH, NODE_HEIGHT, NOTES_LEFT, LINE, GAP] = [150, 210, 22, 376, 17, 12];
const NOTE_LENGTH = Math.floor((CHART_WIDTH - NOTES_LEFT) / CHARACTER_WIDTH);

interface Note {
  kind: 'fence' | 'barrier';
  head: string;
  tail: string;
}

/** The wait before the pass, its barriers grouped by transition, and the signal after it. */
function notesOf(pass: GraphPass, passes: readonly GraphPass[], { batches }: FrameTimeline): Note[] {
  const inBatch = ({ queue, signal }: Pick<GraphPass, 'queue' | 'signal'>) =>
    queue === pass.queue && signal === pass.signal;
  const siblings = passes.filter(inBatch);
  const waits = pass === siblings[0] ? (batches.find(inBatch)?.waits ?? []) : [];
  const fenceNote = (head: string): Note => ({ kind: 'fence', head, tail: '' });
  return [
    ...waits.map(({ fence, value }) => fenceNote(`Wait ${fence} fence ${value}`)),
    ...Array.from(new Set(pass.barriers.map(({ change }) => change)), (head): Note => {
      const resources = pass.barriers.filter(({ change }) => change === head).map(({ resource }) => resource);
      return { kind: 'barrier', head, tail: [...new Set(resources)].join(', ') };
    }),
    ...(pass === siblings.at(-1) ? [fenceNote(`Signal ${pass.queue} fence ${pass.signal}`)] : []),
  ];
}

/** The passes from top to bottom, with an arc from each writer to its readers. */
export function graphChart(frame: FrameTimeline, passes: readonly GraphPass[]): Markup {
  let height = GAP / 2;
  const rows = passes.map((pass) => {
    const notes = notesOf(pass, passes, frame);
    const top = height;
    height += Math.max(NODE_HEIGHT, notes.length * LINE + 4) + GAP;
    return { pass, notes, top };
  });
  const middleOf = (pass: GraphPass) => rows[passes.indexOf(pass)].top + NODE_HEIGHT / 2;

  const arcs = passes.flatMap((reader) =>
    Array.from(new Set(reader.inputs.map(({ writer }) => writer)), (writer) => {
      const [from, to] = [middleOf(writer), middleOf(reader)];
      const bend = NODE_LEFT - 12 - 175 * Math.sqrt(Math.abs(to - from) / height);
      const resources = reader.inputs.filter((input) => input.writer === writer).map(({ resource }) => resource);
      return html`<path class="edge ${writer.queue}" d="M${NODE_LEFT} ${from + 4}C${bend} ${from + 4} ${bend} ${to - 4} ${NODE_LEFT} ${to - 4}">
        <title>${writer.name} to ${reader.name}: ${resources.join(', ')}</title></path>`;
    }),
  );
  const nodes = rows.map(({ pass, notes, top }) => {
    const lines = notes.map(
      (
        { kind, head, tail },
        line,
      ) => html`<text x="${NOTES_LEFT}" y="${top + 15 + line * LINE}"><title>${head} ${tail}</title><tspan
        class="${kind}">${head}</tspan> ${shortened(tail, NOTE_LENGTH - head.length - 1)}</text>`,
    );
    return html`<g class="node"><path class="grid" d="M${NODE_LEFT} ${top - GAP / 2}H${CHART_WIDTH}"/>
      <rect class="${pass.queue}" x="${NODE_LEFT}" y="${top}" width="${NODE_WIDTH}" height="${NODE_HEIGHT}" rx="5"/>
      <text class="on-pass" x="${NODE_LEFT + 8}" y="${top + 15}"><title>${pass.name}, on the ${pass.queue} queue</title>${shortened(pass.name, Math.floor((NODE_WIDTH - 16) / CHARACTER_WIDTH))}</text>
      ${lines}</g>`;
  });
  return chart('graph', `The passes of frame ${frame.number}`, height, [arcs, nodes]);
}

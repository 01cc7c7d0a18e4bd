// Every thread clones every journal entry. A structured clone's cost is per object, so long lists are sent as numbers.
import { enumerations } from '../../gpu/protocol.js';
import type { Work } from './clocks.js';
import type { Hold } from './holds.js';
import type { ListDigest, Touch, Transition } from './list-digest.js';
import { accesses } from './state-rules.js';

export interface PackedDigest extends Omit<ListDigest, 'commands'> {
  commands: Float64Array;
}

export interface PackedHolds {
  rows: Float64Array;
  /** The rows refer to these by index. */
  names: string[];
  works: Work[];
}

const [ABSENT, BINDLESS] = [-1, -2];
const states = enumerations.ResourceState;

class Rows {
  private at = 0;

  constructor(private readonly numbers: Float64Array) {}

  get isDone(): boolean {
    return this.at >= this.numbers.length;
  }

  number(): number {
    return this.numbers[this.at++];
  }

  flag(): boolean {
    return this.number() === 1;
  }
}

function putCommand(rows: number[], command: Transition | Touch): void {
  const { mip, mipCount, layer, layerCount } = command.part;
  rows.push(command.resource, mip, mipCount, layer, layerCount, +('access' in command));
  if ('access' in command) {
    const { access, bytes, descriptor = ABSENT } = command;
    rows.push(accesses.indexOf(access), bytes?.start ?? ABSENT, bytes?.end ?? ABSENT);
    rows.push(descriptor === 'bindless' ? BINDLESS : descriptor);
  } else {
    const { before, after, discard, aliasing, implicit } = command;
    rows.push(states.indexOf(before), states.indexOf(after), +discard, +aliasing, +implicit);
  }
}

function takeCommand(rows: Rows): Transition | Touch {
  const resource = rows.number();
  const part = { mip: rows.number(), mipCount: rows.number(), layer: rows.number(), layerCount: rows.number() };
  const isTouch = rows.flag();
  if (!isTouch) {
    const [before, after] = [states[rows.number()], states[rows.number()]];
    return { resource, part, before, after, discard: rows.flag(), aliasing: rows.flag(), implicit: rows.flag() };
  }
  const access = accesses[rows.number()];
  const bytes = { start: rows.number(), end: rows.number() };
  const table = rows.number();
  const descriptor = table === BINDLESS ? 'bindless' : table === ABSENT ? undefined : table;
  return { resource, part, access, bytes: bytes.start === ABSENT ? undefined : bytes, descriptor };
}

export function packDigest({ name, pass, commands, tables, pipelines }: ListDigest): PackedDigest {
  const rows: number[] = [];
  for (const command of commands) putCommand(rows, command);
  return { name, pass, commands: new Float64Array(rows), tables, pipelines };
}

export function unpackDigest({ name, pass, commands: packed, tables, pipelines }: PackedDigest): ListDigest {
  const commands: ListDigest['commands'] = [];
  for (const rows = new Rows(packed); !rows.isDone; ) commands.push(takeCommand(rows));
  return { name, pass, commands, tables, pipelines };
}

function positionIn<Value>(positions: Map<Value, number>, value: Value): number {
  if (!positions.has(value)) positions.set(value, positions.size);
  return positions.get(value) as number;
}

export function packHolds(holds: readonly Hold[]): PackedHolds {
  const [names, works] = [new Map<string, number>(), new Map<Work, number>()];
  const rows: number[] = [];
  for (const { key, name, work, lastWriter, start, end, writes } of holds) {
    const writer = lastWriter ? positionIn(works, lastWriter) : ABSENT;
    rows.push(writer, key, positionIn(names, name), positionIn(works, work), start, end, +writes);
  }
  return { rows: new Float64Array(rows), names: [...names.keys()], works: [...works.keys()] };
}

export function unpackHolds({ rows: packed, names, works }: PackedHolds): Hold[] {
  const holds: Hold[] = [];
  for (const rows = new Rows(packed); !rows.isDone; ) {
    const writer = rows.number();
    holds.push({
      key: rows.number(),
      name: names[rows.number()],
      work: works[rows.number()],
      lastWriter: writer === ABSENT ? undefined : works[writer],
      start: rows.number(),
      end: rows.number(),
      writes: rows.flag(),
    });
  }
  return holds;
}

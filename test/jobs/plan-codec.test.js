import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pin, pinIfItRecurs } from '../../dist/engine/gpu/pin.js';
import { copyPlainData } from '../../dist/engine/jobs/plain-data.js';
import { PlanReader, PlanWriter } from '../../dist/engine/jobs/plan-codec.js';
import { failure, seeded } from '../support/common.js';

function send(writer, reader, value, frame = 0, since = 0) {
  writer.begin(frame);
  writer.put(value);
  writer.end();
  const planBuffer = writer.buffer.slice();
  const update = structuredClone(writer.updateFor(since));
  return { accepted: reader.apply(update), update, planBuffer, value: reader.begin(planBuffer).take() };
}

test('shared memory inside a pinned object counts towards a collection, once', () => {
  const writer = new PlanWriter();
  const array = new Uint8Array(new SharedArrayBuffer(1000));
  writer.begin(0);
  writer.put([pin({ nested: [{ array }] }), pin({ array })]);
  expect(writer.updateFor(0).sharedBytes).toBe(1000);
});

test('plain data arrives equal', () => {
  const key = fc.string().filter((text) => text !== '__proto__');
  fc.assert(
    fc.property(
      fc.anything({
        key,
        values: [
          fc.double(),
          fc.string(),
          fc.boolean(),
          fc.constantFrom(null, undefined),
          fc.float32Array(),
          fc.uint32Array(),
        ],
      }),
      (value) => {
        expect(send(new PlanWriter(), new PlanReader(), copyPlainData(value)).value).toStrictEqual(value);
      },
    ),
    seeded,
  );
});

test('shared arrays and pinned objects are sent once, keep their identity, and are forgotten when unused', () => {
  const [writer, reader] = [new PlanWriter(), new PlanReader()];
  const plan = [new Int32Array(new SharedArrayBuffer(4)), pin({ name: 'pinned' })];
  const first = send(writer, reader, plan);
  const second = send(writer, reader, plan, 1, first.update.version);
  plan[0][0] = 7;
  expect([second.update.added, second.value[0][0]]).toEqual([[], 7]);
  expect(second.value[1]).toBe(first.value[1]);
  expect(send(writer, new PlanReader(), plan, 2, first.update.version).accepted).toBe(false);
  expect([...send(writer, reader, 1, 64, first.update.version).update.live]).toEqual([]);
});

test('frames of different data follow each other through one writer', () => {
  const object = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.oneof(fc.integer(), fc.constant({ b: 1 })), {
    noNullPrototype: true,
  });
  fc.assert(
    fc.property(fc.array(fc.array(object, { maxLength: 3 }), { minLength: 12, maxLength: 12 }), (frames) => {
      const [writer, reader] = [new PlanWriter(), new PlanReader()];
      // Far enough apart that the writer forgets some of their keys.
      for (const [index, value] of frames.entries())
        expect(send(writer, reader, value, index * 8, writer.version).value).toEqual(value);
    }),
    seeded,
  );
});

test('what may recur is sent only when a second frame has it', () => {
  const [writer, reader] = [new PlanWriter(), new PlanReader()];
  const list = pinIfItRecurs([1, 2]);
  const frames = [1, 2, 3].map((frame) => send(writer, reader, list, frame, writer.version));
  expect(frames.map(({ update }) => update.added.length)).toEqual([0, 1, 0]);
  expect(frames.map(({ value }) => value)).toEqual([list, list, list]);
});

test('a reader lets go of what the writer has forgotten, and keeps the rest', () => {
  const [writer, reader] = [new PlanWriter(), new PlanReader()];
  const first = send(writer, reader, ['dropped', 'kept']);
  const later = send(writer, reader, ['kept', 'new'], 64, first.update.version);
  expect(later.value).toEqual(['kept', 'new']);
  expect(reader.begin(first.planBuffer).take()).toEqual([undefined, 'kept']);
});

test('what cannot cross threads is refused', () => {
  const cycle = [];
  cycle.push(cycle);
  for (const value of [() => {}, new Map(), cycle])
    expect(() => copyPlainData({ value })).toThrow(failure('BAD_ARGUMENT'));
});

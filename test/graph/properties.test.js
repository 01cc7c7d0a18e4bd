import fc from 'fast-check';
import { expect, test } from 'vitest';
import { use } from '../../dist/engine/frame/plan/declarations.js';
import { packByLifetime } from '../../dist/engine/graph/aliasing.js';
import { queueCanName, stateFor } from '../../dist/engine/graph/declarations.js';
import { schedule } from '../../dist/engine/graph/schedule.js';
import { ScheduleCache } from '../../dist/engine/graph/schedule-cache.js';
import { noFencePoints, StateHistory } from '../../dist/engine/graph/state-history.js';
import { seeded } from '../support/common.js';

const resources = [
  { kind: 'texture', name: 'chain', mips: 2, layers: 2 },
  { kind: 'texture', name: 'plain', mips: 1, layers: 1 },
  { kind: 'buffer', name: 'first' },
  { kind: 'buffer', name: 'second' },
];
const waysOn = {
  graphics: ['read', 'write', 'modify', 'copySource', 'copyDest'],
  compute: ['read', 'write', 'modify', 'copyDest'],
  copy: ['copySource', 'copyDest'],
};
const someUse = (queue, resource) => {
  const part =
    resource.mips > 1
      ? fc.constantFrom({}, { mip: 0 }, { mip: 1 }, { layer: 1 }, { mip: 1, layer: 0 })
      : fc.constant({});
  return fc.tuple(fc.constantFrom(...waysOn[queue]), part).map(([way, chosen]) => use[way](resource, chosen));
};
const somePass = fc
  .tuple(fc.constantFrom(...Object.keys(waysOn)), fc.subarray(resources, { minLength: 1 }), fc.boolean())
  .chain(([queue, used, startsBatch]) =>
    fc.tuple(...used.map((each) => someUse(queue, each))).map((uses) => ({ name: 'pass', queue, uses, startsBatch })),
  );

function* cellsOf({ resource, mip, mipCount, layer, layerCount }) {
  for (let index = 0; index < mipCount * layerCount; index++) {
    yield `${resource.name} ${mip + (index % mipCount)} ${layer + Math.floor(index / mipCount)}`;
  }
}

/** Replays batches as D3D12 would, and fails on a wrong state or on two accesses that nothing orders. */
class Replay {
  clocks = { graphics: noFencePoints(), compute: noFencePoints(), copy: noFencePoints() };
  signals = new Map();
  states = new Map();
  accesses = new Map();
  passes = [];

  run({ queue, waits, steps, signal }) {
    const clock = this.clocks[queue];
    for (const wait of waits) {
      const known = this.signals.get(`${wait.queue} ${wait.value}`);
      expect(known, 'a Wait is submitted after its Signal').toBeDefined();
      for (const other in known) clock[other] = Math.max(clock[other], known[other]);
    }
    expect(signal).toBe(++clock[queue]);
    const batch = { queue, signal, bufferStates: new Map(), promoted: new Map(), unflushed: new Map() };
    for (const step of steps) this.step(batch, step);
    this.signals.set(`${queue} ${signal}`, { ...clock });
  }

  step(batch, { pass, barriers }) {
    const statesOf = ({ kind }) => (kind === 'buffer' ? batch.bufferStates : this.states);
    for (const barrier of barriers) {
      expect(queueCanName(batch.queue, barrier.before) && queueCanName(batch.queue, barrier.after)).toBe(true);
      for (const cell of cellsOf(barrier)) {
        const states = statesOf(barrier.resource);
        expect(barrier.before).toBe(states.get(cell) ?? 'common');
        if (barrier.resource.kind === 'texture') {
          expect(barrier.discard).toBe(!states.has(cell));
          expect(barrier.implicit).toBe(false);
        } else {
          // After a promotion, only the driver knows the state that a real barrier would have to name.
          expect(barrier.implicit).toBe(batch.promoted.get(cell) ?? barrier.implicit);
          batch.promoted.set(cell, barrier.implicit);
        }
        // A transition counts as a write, even a buffer's.
        if (!barrier.implicit && (barrier.before !== barrier.after || barrier.discard)) this.access(batch, cell, true);
        states.set(cell, barrier.after);
        batch.unflushed.delete(cell);
      }
    }
    for (const each of pass?.uses ?? []) {
      for (const cell of cellsOf(each)) {
        expect(statesOf(each.resource).get(cell) ?? 'common').toBe(stateFor(batch.queue, each.purpose));
        expect(batch.unflushed.has(cell) && (each.writes || batch.unflushed.get(cell)), 'a barrier parts them').toBe(
          false,
        );
        expect(each.writes && batch.promoted.get(cell) === true, 'a write has a real barrier').toBe(false);
        batch.unflushed.set(cell, each.writes);
        this.access(batch, cell, each.writes, pass);
      }
    }
    if (pass) this.passes.push(pass);
  }

  access({ queue, signal }, cell, writes, pass) {
    const earlier = this.accesses.get(cell) ?? [];
    for (const other of earlier.filter((each) => each.writes || writes)) {
      expect(this.clocks[queue][other.queue], `${cell} is ordered`).toBeGreaterThanOrEqual(other.signal);
      if (pass && other.pass) expect(other.pass.order).toBeLessThan(pass.order);
    }
    this.accesses.set(cell, [...earlier, { queue, signal, writes, pass }]);
  }
}

test('every schedule runs each pass once, in the right states, with every conflict in its declared order', () => {
  fc.assert(
    fc.property(fc.array(fc.array(somePass, { maxLength: 8 }), { minLength: 1, maxLength: 3 }), (frames) => {
      const [history, replay] = [new StateHistory(), new Replay()];
      let order = 0;
      for (const frame of frames) {
        const passes = frame.map((pass) => ({ ...pass, order: order++ }));
        for (const batch of schedule(passes, history, noFencePoints())) replay.run(batch);
      }
      expect(replay.passes.map((pass) => pass.order).sort((a, b) => a - b)).toEqual([...Array(order).keys()]);
    }),
    seeded,
  );
});

test('a kept schedule is the one that the frame would have got anew, whatever ran between', () => {
  const relative = (batches, base) =>
    batches.map(({ queue, waits, steps, signal }) => ({
      queue,
      steps,
      signal: signal - base[queue],
      waits: waits.map((wait) => [wait.queue, wait.value - base[wait.queue]]),
    }));
  const somePlans = fc.array(fc.array(somePass, { minLength: 1, maxLength: 5 }), { minLength: 2, maxLength: 2 });
  const someTurns = fc.array(fc.constantFrom(0, 0, 0, 1), { minLength: 16, maxLength: 16 });
  let replays = 0;
  fc.assert(
    fc.property(somePlans, someTurns, fc.integer({ min: 1, max: 3 }), (plans, turns, framesInFlight) => {
      const [kept, fresh] = [new StateHistory(), new StateHistory()];
      const caches = plans.map(() => new ScheduleCache());
      const fencePoints = [];
      for (const turn of turns) {
        const completed = fencePoints.at(-framesInFlight) ?? noFencePoints();
        const base = { ...fresh.promised };
        const tracked = caches[turn].track(kept, resources, []);
        replays++;
        const got = caches[turn].get(kept, tracked, completed, () => {
          replays--;
          return relative(schedule(plans[turn], kept, completed), base);
        });
        expect(got).toEqual(relative(schedule(plans[turn], fresh, completed), base));
        expect(kept.promised).toEqual(fresh.promised);
        fencePoints.push({ ...fresh.promised });
      }
    }),
    seeded,
  );
  expect(replays).toBeGreaterThan(100);
});

test('targets whose lifetimes meet never share a byte', () => {
  const tenant = fc
    .record({
      first: fc.nat(8),
      length: fc.nat(4),
      size: fc.integer({ min: 1, max: 300 }),
      alignment: fc.constantFrom(1, 16, 64),
    })
    .map((each) => ({ ...each, last: each.first + each.length }));
  fc.assert(
    fc.property(fc.array(tenant, { maxLength: 12 }), (tenants) => {
      const { offsets, size } = packByLifetime(tenants);
      tenants.forEach((a, i) => {
        expect([offsets[i] % a.alignment, offsets[i] + a.size <= size]).toEqual([0, true]);
        tenants.slice(0, i).forEach((b, j) => {
          const apartInMemory = offsets[i] + a.size <= offsets[j] || offsets[j] + b.size <= offsets[i];
          expect(apartInMemory || a.last < b.first || b.last < a.first).toBe(true);
        });
      });
    }),
    seeded,
  );
  const oneAfterAnother = [0, 1].map((first) => ({ first, last: first, size: 10, alignment: 1 }));
  expect(packByLifetime(oneAfterAnother).size).toBe(10);
});

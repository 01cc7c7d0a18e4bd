// The graph plans random frames and the validator judges their packets. What is "needed" is decided here, by search
// and with no vector clock, so that neither of the two vouches for itself.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { use, useIdle } from '../../dist/engine/frame/plan/declarations.js';
import { checkPasses } from '../../dist/engine/graph/check-passes.js';
import { overlaps } from '../../dist/engine/graph/declarations.js';
import { schedule } from '../../dist/engine/graph/schedule.js';
import { noFencePoints, StateHistory } from '../../dist/engine/graph/state-history.js';
import { seeded } from '../support/common.js';
import { cellsOf, judgeOf, listOf } from '../support/judge.js';

const texture = (handle, name, mips, layers, start, end) => ({
  kind: 'texture',
  format: 'rgba8unorm',
  handle,
  name,
  mips,
  layers,
  placement: { heap: 1, start, end },
});
const lasting = [
  texture(1, 'chain', 3, 2, 10, 11),
  texture(2, 'plain', 1, 1, 11, 12),
  { kind: 'buffer', handle: 3, name: 'first' },
  { kind: 'buffer', handle: 4, name: 'second' },
];
/** The two groups take turns in the same memory. */
const tenants = [[texture(5, 'large', 2, 2, 0, 2)], [texture(6, 'left', 2, 1, 0, 1), texture(7, 'right', 1, 1, 1, 2)]];
const aliased = new Set(tenants.flat());
const resources = [...lasting, ...aliased];

/** A texture that shares memory takes it over at its first use in the frame. */
function withActivations(passes) {
  const inactive = new Set(aliased);
  for (const use of passes.flatMap(({ uses }) => uses)) use.activates = inactive.delete(use.resource);
  return passes;
}

const onAnyQueue = ['copySource', 'copyDest'];
const declarers = { ...use, idle: useIdle };
const inShaders = [...onAnyQueue, 'read', 'write', 'write', 'modify', 'modify', 'idle'];
const ways = {
  graphics: { texture: [...inShaders, 'color', 'depth', 'depthTest'], buffer: [...inShaders, 'geometry', 'indirect'] },
  compute: { texture: inShaders, buffer: inShaders },
  copy: { texture: onAnyQueue, buffer: onAnyQueue },
};
const parts = [{}, {}, { mip: 0 }, { mip: 1 }, { layer: 1 }, { mip: 1, layer: 0 }, { mip: 1, mipCount: 2 }];

const someUse = fc.record({ resource: fc.nat(5), way: fc.nat(999), part: fc.constantFrom(...parts) });
const somePass = fc.record({
  queue: fc.constantFrom('graphics', 'graphics', 'compute', 'copy'),
  uses: fc.array(someUse, { minLength: 1, maxLength: 4 }),
  startsBatch: fc.constantFrom(false, false, true),
});
const someFrame = fc.record({
  passes: fc.array(somePass, { maxLength: 8, size: 'max' }),
  firstGroup: fc.nat(1),
  groupsChangeAt: fc.nat(8),
});
const someRun = fc.record({
  frames: fc.array(someFrame, { minLength: 1, maxLength: 4 }),
  framesInFlight: fc.integer({ min: 1, max: 3 }),
});

/** Keeps the uses that the graph accepts. */
function declare({ passes, firstGroup, groupsChangeAt }, number) {
  const declared = [];
  for (const [position, { queue, uses, startsBatch }] of passes.entries()) {
    const group = tenants[(firstGroup + (position < groupsChangeAt ? 0 : 1)) % 2];
    const usable = queue === 'graphics' ? [...lasting, ...group, ...group] : lasting;
    const pass = { name: `pass ${number}.${position}`, queue, startsBatch, uses: [] };
    declared.push(pass);
    for (const choice of uses) {
      const resource = usable[choice.resource % usable.length];
      const possible = ways[queue][resource.kind];
      pass.uses.push(declarers[possible[choice.way % possible.length]](resource, choice.part));
      try {
        checkPasses(declared, (each) => aliased.has(each));
      } catch {
        pass.uses.pop();
      }
    }
  }
  return declared;
}

const withList = (step) => ({ ...step, list: listOf(step.pass?.name ?? 'hand-over', step.barriers, step.pass?.uses) });

/** Every batch of the run, each with what the CPU had waited for before its frame. */
function plan({ frames, framesInFlight }) {
  const [history, fencePoints] = [new StateHistory(), []];
  return frames.flatMap((frame, number) => {
    const completed = fencePoints[number - framesInFlight] ?? noFencePoints();
    const batches = schedule(withActivations(declare(frame, number)), history, completed);
    fencePoints.push({ ...history.promised });
    return batches.map((batch) => ({ ...batch, number, completed, steps: batch.steps.map(withList) }));
  });
}

function findingIn(batches) {
  const judge = judgeOf(resources);
  try {
    for (const { number, completed, steps, ...batch } of batches) {
      judge.enterFrame({ number, evidence: judge.signals.provenBy(completed), lateWriter: () => undefined });
      judge.submit({ ...batch, lists: steps.map(({ list }) => list) }, () => {});
    }
  } catch (error) {
    if (!error.diagnosis) throw error;
    return error;
  }
}

const realUses = (step) => (step.pass?.uses ?? []).filter(({ purpose }) => purpose !== 'idle');
const meet = (a, b) => a.resource === b.resource && overlaps(a, b);

/** Whether two batches touch one resource, one of them changes it, and no path leads from the first to the second. */
function hasRace(batches) {
  const accesses = batches.map(({ steps }) =>
    steps.flatMap((step) => [
      ...realUses(step),
      ...step.barriers
        .filter(({ resource }) => resource.kind === 'texture')
        .map((barrier) => ({ ...barrier, writes: barrier.before !== barrier.after || barrier.discard })),
    ]),
  );
  const ancestors = [];
  return batches.some(({ queue, waits, completed }, later) => {
    const reached = new Set();
    batches.slice(0, later).forEach((other, earlier) => {
      const isAwaited = waits.some((wait) => wait.queue === other.queue && wait.value === other.signal);
      if (other.queue !== queue && !isAwaited && other.signal > completed[other.queue]) return;
      for (const each of [earlier, ...ancestors[earlier]]) reached.add(each);
    });
    ancestors.push(reached);
    const clashes = (a) => accesses[later].some((b) => a.resource === b.resource && (a.writes || b.writes));
    return accesses.slice(0, later).some((each, earlier) => !reached.has(earlier) && each.some(clashes));
  });
}

/** Calls `visit` for each barrier, with the steps around it and what makes the run with that barrier replaced. */
function forEachBarrier(batches, visit) {
  const steps = batches.flatMap((batch) => batch.steps);
  steps.forEach((step, at) => {
    for (const barrier of step.barriers) {
      function replacedBy(...others) {
        const edited = withList({
          ...step,
          barriers: step.barriers.flatMap((each) => (each === barrier ? others : each)),
        });
        return batches.map((batch) => ({
          ...batch,
          steps: batch.steps.map((each) => (each === step ? edited : each)),
        }));
      }
      visit({ barrier, step, earlier: steps.slice(0, at), later: steps.slice(at + 1), replacedBy });
    }
  });
}

const isRival = (a, b) => aliased.has(a) && tenants[0].includes(a) !== tenants[0].includes(b);
/** Which texture last used the memory of the barrier's. */
const lastTenant = (barrier, earlier) =>
  earlier
    .flatMap(({ barriers }) => barriers.map(({ resource }) => resource))
    .findLast((resource) => resource === barrier.resource || isRival(resource, barrier.resource));

function isReliedOn(barrier, step, earlier, later) {
  const { resource, before, after, discard, aliasing } = barrier;
  const touches = (part) => (each) => realUses(each).some((used) => meet(used, part));
  // A texture keeps a wrong state for whoever comes next.
  if (before !== after) return (resource.kind === 'texture' ? [step, ...later] : [step]).some(touches(barrier));
  if (discard) return touches(barrier)(step) && !(aliasing && lastTenant(barrier, earlier) === resource);
  // One that changes nothing parts two commands, unless an earlier barrier already does.
  return [...cellsOf(barrier)].some((cell) => {
    const part = { resource, ...cell };
    const last = earlier.findLast((each) => touches(part)(each) || each.barriers.some((other) => meet(other, part)));
    return touches(part)(step) && touches(part)(last);
  });
}

const forAllRuns = (numRuns, check) =>
  fc.assert(
    fc.property(someRun, (run) => check(plan(run))),
    { ...seeded, numRuns },
  );

test('every schedule that the graph plans has no race, and no finding', () => {
  forAllRuns(1000, (batches) => {
    expect(hasRace(batches)).toBe(false);
    expect(findingIn(batches)).toBeUndefined();
  });
});

test('a wait that is removed is a finding exactly when it leaves a race', () => {
  const seen = { needed: 0, spare: 0 };
  forAllRuns(300, (batches) => {
    for (const [at, batch] of batches.entries()) {
      for (const wait of batch.waits) {
        const edited = batches.with(at, { ...batch, waits: batch.waits.filter((each) => each !== wait) });
        const isNeeded = hasRace(edited);
        seen[isNeeded ? 'needed' : 'spare']++;
        expect(findingIn(edited)?.code).toBe(isNeeded ? 'MISSING_QUEUE_WAIT' : undefined);
      }
    }
  });
  expect(seen.needed).toBeGreaterThan(500);
  expect(seen.spare).toBeGreaterThan(20);
});

test('a barrier that a command relies on cannot be removed without a finding', () => {
  const seen = { WRONG_STATE: 0, MISSING_UAV_BARRIER: 0, MISSING_ALIASING_BARRIER: 0 };
  forAllRuns(300, (batches) =>
    forEachBarrier(batches, ({ barrier, step, earlier, later, replacedBy }) => {
      if (!isReliedOn(barrier, step, earlier, later)) return;
      const code = findingIn(replacedBy())?.code;
      expect(Object.keys(seen)).toContain(code);
      if (barrier.before === barrier.after && !barrier.discard) expect(code).toBe('MISSING_UAV_BARRIER');
      seen[code]++;
    }),
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(20);
});

test('an aliasing flag that is removed is a finding exactly when another texture used the memory last', () => {
  const seen = { needed: 0, spare: 0 };
  forAllRuns(300, (batches) =>
    forEachBarrier(batches, ({ barrier, earlier, replacedBy }) => {
      if (!barrier.aliasing) return;
      const isNeeded = isRival(lastTenant(barrier, earlier), barrier.resource);
      seen[isNeeded ? 'needed' : 'spare']++;
      const code = findingIn(replacedBy({ ...barrier, aliasing: false }))?.code;
      expect(code).toBe(isNeeded ? 'MISSING_ALIASING_BARRIER' : undefined);
    }),
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(20);
});

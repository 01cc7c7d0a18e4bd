import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { alignUp, RangeAllocator } from '../../dist/engine/gpu/range-allocator.js';
import { seeded } from '../support/common.js';

const CAPACITY = 512;
const step = fc.oneof(
  fc.record({ size: fc.integer({ min: 1, max: 120 }), alignment: fc.constantFrom(1, 4, 64) }),
  fc.record({ free: fc.nat() }),
);

test('ranges are aligned and apart, are refused only when nothing fits, and join up again', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 100, size: 'max' }), (steps) => {
      const allocator = new RangeAllocator(CAPACITY);
      const live = [];
      const fits = (start, size) =>
        start + size <= CAPACITY &&
        live.every((other) => start + size <= other.start || other.start + other.size <= start);
      for (const { size, alignment, free } of steps) {
        if (free !== undefined) {
          if (live.length > 0) allocator.free(live.splice(free % live.length, 1)[0].start);
          continue;
        }
        const start = allocator.allocate(size, alignment);
        if (start === undefined) {
          const candidates = [0, ...live.map((other) => alignUp(other.start + other.size, alignment))];
          expect(candidates.some((candidate) => fits(candidate, size))).toBe(false);
        } else {
          expect([start % alignment, fits(start, size)]).toEqual([0, true]);
          live.push({ start, size });
        }
      }
      for (const { start } of live) allocator.free(start);
      expect([allocator.isEmpty, allocator.allocate(CAPACITY)]).toEqual([true, 0]);
    }),
    seeded,
  );
});

test('among thousands of gaps the best and lowest is taken, and a change moves few of them', () => {
  const count = 4000;
  const allocator = new RangeAllocator(count * 4);
  const holes = Array.from({ length: count }, (_, at) => {
    const size = 1 + (at % 3);
    const start = allocator.allocate(size);
    allocator.allocate(4 - size);
    return { start, size };
  });
  const splice = vi.spyOn(Array.prototype, 'splice');
  for (let at = 0; at < count; at++) allocator.free(holes[(at * 1237) % count].start);
  const longest = Math.max(...splice.mock.contexts.map(({ length }) => length));
  splice.mockRestore();
  expect(longest).toBeLessThan(count / 4);

  const inTurn = holes.toSorted((a, b) => b.size - a.size || a.start - b.start);
  expect(inTurn.map(({ size }) => allocator.allocate(size))).toEqual(inTurn.map(({ start }) => start));
  expect(allocator.allocate(1)).toBeUndefined();
});

import { expect, test } from 'vitest';
import { createSlabs } from '../../dist/engine/resources/meshes/shared-words.js';

test('small arrays share a few buffers and never a word, and a large one has its own', () => {
  const take = createSlabs();
  const counts = Array.from({ length: 2000 }, (_, index) => (index * 37) % 300);
  const arrays = counts.map((count, index) => take(count).fill(index));
  expect(arrays.map(({ length }) => length)).toEqual(counts);
  expect(arrays.filter((words, index) => words.some((word) => word !== index))).toEqual([]);
  expect(new Set(arrays.map(({ buffer }) => buffer)).size).toBeLessThan(6);
  expect(take(100_000).buffer.byteLength).toBe(400_000);
});

test('a small model takes a small slab', () => {
  expect(createSlabs()(100).buffer.byteLength).toBeLessThanOrEqual(2 ** 16);
});

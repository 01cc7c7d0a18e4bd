import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEGMENT_BYTES, UploadRing } from '../../dist/engine/frame/upload/upload-ring.js';
import { seeded } from '../support/common.js';

const step = fc.oneof(
  { weight: 3, arbitrary: fc.integer({ min: 1, max: 12 }) },
  fc.constantFrom('endFrame', 'completeFrame'),
);

test('a ring never hands out a segment twice before it retires, and an empty one always has room', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 24 }), fc.array(step, { maxLength: 200, size: 'max' }), (segments, steps) => {
      const ring = new UploadRing(segments * SEGMENT_BYTES);
      const taken = new Set();
      const inFlight = [];
      let current = [];
      for (const action of steps) {
        if (action === 'endFrame') {
          inFlight.push({ mark: ring.mark, held: current });
          current = [];
        } else if (action === 'completeFrame') {
          const frame = inFlight.shift();
          if (frame) ring.retire(frame.mark);
          for (const segment of frame?.held ?? []) taken.delete(segment);
        } else {
          const offset = ring.take(action);
          if (taken.size === 0 && action <= segments) expect(offset).toBeDefined();
          for (let index = 0; offset !== undefined && index < action; index++) {
            const segment = offset / SEGMENT_BYTES + index;
            expect(segment).toBeLessThan(segments);
            expect(taken.has(segment)).toBe(false);
            taken.add(segment);
            current.push(segment);
          }
        }
      }
    }),
    seeded,
  );
});

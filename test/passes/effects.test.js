import { expect, test } from 'vitest';
import { resolveEffects } from '../../dist/engine/renderer/effects.js';

test('a setting that is given replaces that one alone, and for that frame alone', () => {
  const before = structuredClone(resolveEffects('high'));
  const effects = { shadows: { size: 64, cascades: undefined }, bloom: false, rain: true, dither: { strength: 0 } };
  expect(resolveEffects('high', effects)).toEqual({
    ...before,
    shadows: { cascades: 4, size: 64 },
    bloom: undefined,
    dither: { strength: 0 },
  });
  expect(resolveEffects('high', {})).toEqual(before);
  expect(resolveEffects('low', { shadows: { size: 64 } }).shadows).toEqual({ cascades: 3, size: 64 });
});

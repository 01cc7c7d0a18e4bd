import { FrameplanError, shown } from '../../common/errors.js';
import { checkAmounts, checkChoice, checkNumbers, type Vec2Like } from '../../common/values.js';
import type { Library } from '../../resources/library.js';
import { checkFrames } from '../../resources/textures/sprite-sheet.js';
import type { Texture } from '../../resources/textures/texture.js';
import type { Placement } from '../scene-object.js';
import { checkTexture } from './effect-records.js';
import { type EmitterValues, MAX_KEYS, type ParticleStyle } from './particle-style.js';

export interface EmitterOptions extends EmitterValues, Placement {
  /** It starts as if it had been emitting for a whole lifetime, so that a first frame or a still shows it. */
  prewarm?: boolean;
}

const limits: Partial<Record<keyof EmitterValues, number>> = {
  spread: 180,
  variation: 1,
  follow: 1,
  opacity: 1,
  color: 1,
};

const copyOf = (numbers: unknown) => Array.from(numbers as ArrayLike<number>);

function resolveKeys(name: 'size' | 'color' | 'opacity', value: unknown): unknown[] {
  const width = name === 'color' ? 3 : 1;
  const first = (value as ArrayLike<unknown> | null)?.[0];
  const isList = typeof value === 'object' && typeof first === (width === 1 ? 'number' : 'object');
  const keys = isList ? Array.from(value as ArrayLike<unknown>) : [value];
  if (keys.length > MAX_KEYS)
    throw new FrameplanError('LIMIT_EXCEEDED', `${name} takes at most ${MAX_KEYS} values, not ${keys.length}`);
  for (const key of keys) checkAmounts(name, key, width, limits[name]);
  return width === 1 ? keys : keys.map(copyOf);
}

function resolveValue(name: keyof EmitterValues, value: unknown, library: Library): unknown {
  switch (name) {
    case 'size':
    case 'color':
    case 'opacity':
      return resolveKeys(name, value);
    case 'radius':
      checkAmounts(name, value, typeof value === 'number' ? 1 : 3);
      return typeof value === 'number' ? [value, value, value] : copyOf(value);
    case 'velocity':
    case 'gravity':
      checkNumbers(name, value, 3);
      return copyOf(value);
    case 'frames':
      return checkFrames(value as Vec2Like);
    case 'alphaMode':
      checkChoice(name, value, ['blend', 'additive']);
      return value;
    case 'unlit':
      checkChoice(name, value, [true, false]);
      return value;
    case 'texture':
      checkTexture(name, value as Texture | null, library);
      return value;
    default:
      checkAmounts(name, value, 1, limits[name]);
      if (name === 'lifetime' && value === 0)
        throw new FrameplanError('BAD_ARGUMENT', `lifetime must be above 0, not ${shown(value)}`);
      return value;
  }
}

/** Checks and copies the changes. */
export function changeStyle(style: ParticleStyle, changes: EmitterValues, library: Library): ParticleStyle {
  const names = Object.keys(changes) as (keyof EmitterValues)[];
  if (names.length === 0) return style;
  return { ...style, ...Object.fromEntries(names.map((name) => [name, resolveValue(name, changes[name], library)])) };
}

import { FrameplanError } from '../common/errors.js';
import { checkKeys } from '../common/options.js';
import { pin, pinIfItRecurs } from '../gpu/pin.js';
import { MAX_SHADOWED_LAMPS } from './passes/lamp-shadows/lamp-atlas.js';

export const MAX_CASCADES = 4;
export const toneCurves = ['auto', 'neutral', 'soft', 'agx', 'aces'] as const;
export const qualities = ['low', 'high'] as const;
export type Quality = (typeof qualities)[number];

export interface EffectSettings {
  /** The sun's shadows: 1 to 4 cascades, each `size` texels wide. */
  shadows: { cascades: number; size: number };
  /** For the `count` spot lights that are brightest at the camera, up to 16, each at most `size` texels wide. */
  spotShadows: { count: number; size: number };
  /** The same for point lights, which have six faces each. Both kinds share one atlas. */
  pointShadows: { count: number; size: number };
  /** What is too small or too near its receiver for the sun's maps, found on screen in this many steps. */
  contactShadows: { steps: number };
  /**
   * Keeps the sky's light out of what is covered, within `distance` metres of the camera, by maps `size` texels wide. A
   * `distance` of 0 is 50 under a daylight sky, and none under any other.
   */
  skyOcclusion: { distance: number; size: number };
  /** Diffuse light from the surfaces on screen. A `strength` of 1 is physical, and 0 `steps` turns it off. */
  bouncedLight: { strength: number; steps: number };
  /**
   * `radius` is in metres, or 0 to follow the camera's near and far.
   * `direct` is how much it also dims the point and spot lights that cast no shadow, from 0 to 1.
   */
  ambientOcclusion: { radius: number; samples: number; direct: number };
  /** Surfaces rougher than `roughness` reflect only the environment. One pixel in `spacing` traces, along each axis. */
  reflections: { roughness: number; rays: number; steps: number; spacing: number };
  /** Lamps and the sun show in the scene's fog. A `strength` of 1 is physical. */
  volumetricFog: { strength: number; samples: number };
  /** The scene's rain is drawn within `distance` metres of the camera. */
  rain: { distance: number };
  /** Temporal anti-aliasing (TAA). A still picture is the mean of about this many frames. */
  antiAliasing: { frames: number };
  /** `strength` is the share of all light that spreads, from 0 to 1. */
  bloom: { strength: number };
  /**
   * Khronos PBR Neutral, the same without its toe (`soft`), AgX or ACES. `auto` is `soft` under a daylight sky, and
   * `neutral` otherwise. When it is off, what is brighter than white is clipped.
   */
  toneMap: { curve: (typeof toneCurves)[number] };
  /** In steps of the 8-bit picture. */
  dither: { strength: number };
}

/**
 * Every effect is on unless it is `false`. `quality` chooses the settings that are not given.
 *
 * @example
 * await engine.frame({ scene, camera, size, effects: { reflections: false, bloom: { strength: 0.2 }, toneMap: { curve: 'agx' } } });
 */
export type Effects = { [Name in keyof EffectSettings]?: boolean | Partial<EffectSettings[Name]> };

/** An effect that is off is `undefined`. */
export type ActiveEffects = Partial<EffectSettings>;

interface Rule<Value> extends Record<Quality, Value> {
  expected: string;
  allows(value: unknown): boolean;
}

const amount = (min: number, max: number, low: number, high = low): Rule<number> => ({
  low,
  high,
  expected: `a number from ${min} to ${max}`,
  allows: (value) => typeof value === 'number' && value >= min && value <= max,
});

const whole = (min: number, max: number, low: number, high = low): Rule<number> => ({
  low,
  high,
  expected: `a whole number from ${min} to ${max}`,
  allows: (value) => Number.isInteger(value) && amount(min, max, low).allows(value),
});

const oneOf = <Value>(values: readonly Value[]): Rule<Value> => ({
  low: values[0],
  high: values[0],
  expected: `one of ${values.join(', ')}`,
  allows: (value) => values.includes(value as Value),
});

const rules: {
  [Name in keyof EffectSettings]: { [Key in keyof EffectSettings[Name]]: Rule<EffectSettings[Name][Key]> };
} = {
  shadows: { cascades: whole(1, MAX_CASCADES, 3, 4), size: whole(64, 4096, 512, 1536) },
  spotShadows: { count: whole(1, MAX_SHADOWED_LAMPS, 4, 16), size: whole(64, 2048, 256, 512) },
  pointShadows: { count: whole(1, MAX_SHADOWED_LAMPS, 4, 16), size: whole(64, 2048, 256, 512) },
  contactShadows: { steps: whole(1, 64, 4, 8) },
  skyOcclusion: { distance: amount(0, 1e9, 0), size: whole(64, 1024, 320, 512) },
  bouncedLight: { strength: amount(0, 100, 1), steps: whole(0, 64, 0, 12) },
  ambientOcclusion: { radius: amount(0, 1e9, 0), samples: whole(1, 64, 6, 16), direct: amount(0, 1, 0.7) },
  reflections: {
    roughness: amount(0.01, 1, 0.5),
    rays: whole(1, 8, 1, 2),
    steps: whole(4, 256, 16, 40),
    spacing: whole(1, 4, 2, 1),
  },
  volumetricFog: { strength: amount(0, 100, 1), samples: whole(1, 32, 3, 8) },
  rain: { distance: amount(1, 100, 10, 20) },
  antiAliasing: { frames: whole(2, 64, 10, 16) },
  bloom: { strength: amount(0, 1, 0.03) },
  toneMap: { curve: oneOf(toneCurves) },
  dither: { strength: amount(0, 8, 1) },
};

const refusal = (detail: string) => new FrameplanError('BAD_ARGUMENT', detail);

type Values = Record<string, unknown>;
const rulesByName: Record<string, Record<string, Rule<unknown>>> = rules;

const mapValues = <From, To>(record: Record<string, From>, map: (value: From) => To) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));

const presetFor = (quality: Quality) => mapValues(rulesByName, (each) => mapValues(each, (rule) => rule[quality]));
const presets = { low: pin(presetFor('low')), high: pin(presetFor('high')) };

const isAbsent = (value: unknown) => value === undefined || value === null;

function resolveSettings(name: string, preset: Values, given: Values): Values {
  checkKeys(`effects.${name}`, given, preset);
  const settings = { ...preset };
  for (const key in preset) {
    const value = given[key];
    if (value === undefined || value === null) continue;
    const { allows, expected } = rulesByName[name][key];
    if (!allows(value)) throw refusal(`effects.${name}.${key} must be ${expected}, not ${String(value)}`);
    settings[key] = value;
  }
  return settings;
}

/** Settings in `over` override those in `effects`, one by one. */
export function resolveEffects(quality: Quality, effects?: Effects | null, over?: Effects | null): ActiveEffects {
  if (!qualities.includes(quality)) throw refusal(`quality must be one of ${qualities.join(', ')}, not ${quality}`);
  const preset = presets[quality];
  if (isAbsent(effects) && isAbsent(over)) return preset;

  const active: Record<string, Values | undefined> = { ...preset };
  const settings = { ...preset };
  for (const choices of [effects, over]) {
    if (isAbsent(choices)) continue;
    checkKeys('effects', choices, preset);
    for (const name in preset) {
      const choice = choices[name as keyof Effects];
      if (isAbsent(choice)) continue;
      if (typeof choice !== 'boolean') settings[name] = resolveSettings(name, settings[name], choice);
      active[name] = choice === false ? undefined : settings[name];
    }
  }
  return pinIfItRecurs(active);
}

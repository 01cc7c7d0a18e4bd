import { FrameplanError } from '../common/errors.js';
import { checkKeys, type Keys } from '../common/options.js';
import { checkAmounts, checkNumbers, checkOwner, toVec3, type Vec3 } from '../common/values.js';
import { EnvironmentMap } from '../resources/environment/environment-map.js';

/** What surrounds a scene. Colours are linear. `null` takes a part away. */
export interface SceneOptions {
  /** The light from all round: the built-in `studio`, which is the default, a colour in nits, or an image. */
  environment?: 'studio' | Vec3 | EnvironmentMap;
  /** Multiplies the environment or the sky. */
  environmentIntensity?: number;
  /** Turns the studio or the image about y, in degrees. */
  environmentRotation?: number;
  /** What shows where nothing is drawn. A colour appears as it is given, with no exposure or tone mapping. */
  background?: 'environment' | 'transparent' | Vec3;
  /** In place of `environment`, in nits. `clouds` is their cover from 0 to 1, and `stars` the brightest one. */
  sky?: { zenith: Vec3; horizon: Vec3; clouds?: number; stars?: number } | null;
  /** Extinction per metre, at y = 0 and below. With `height`, it thins by a factor of e every so many metres up. */
  fog?: { density: number; height?: number } | null;
  /**
   * The sun or the moon. `direction` points at it, and `illuminance` is in lux. Its shadows reach `shadowDistance`,
   * which by default follows the camera. With `disc` it shows in the sky, that many degrees wide.
   */
  sun?: { direction: Vec3; color?: Vec3; illuminance: number; shadowDistance?: number; disc?: number } | null;
  /** Drops per cubic metre, and their velocity in metres a second. */
  rain?: { density: number; velocity?: Vec3 } | null;
}

type Part<Name extends keyof SceneOptions> = Required<NonNullable<SceneOptions[Name]>>;

/** It never changes, so a frame can hold on to it. */
export interface Environment {
  /** What lights the scene in place of the sky. The sky is then the fog's colour, and the studio's backdrop. */
  readonly map: 'studio' | EnvironmentMap | undefined;
  readonly intensity: number;
  readonly rotation: number;
  readonly background: Part<'background'>;
  readonly sky: Part<'sky'>;
  readonly fog: Part<'fog'>;
  readonly sun: Omit<Part<'sun'>, 'shadowDistance'> & { shadowDistance?: number };
  readonly rain: Part<'rain'>;
}

const sceneKeys: Keys<SceneOptions> = {
  environment: 0,
  environmentIntensity: 0,
  environmentRotation: 0,
  background: 0,
  sky: 0,
  fog: 0,
  sun: 0,
  rain: 0,
};
const partKeys: { [Name in 'sky' | 'fog' | 'sun' | 'rain']: Keys<Part<Name>> } = {
  sky: { zenith: 0, horizon: 0, clouds: 0, stars: 0 },
  fog: { density: 0, height: 0 },
  sun: { direction: 0, color: 0, illuminance: 0, shadowDistance: 0, disc: 0 },
  rain: { density: 0, velocity: 0 },
};

const refusal = (detail: string) => new FrameplanError('BAD_ARGUMENT', detail);

function amount(name: string, value: number): number {
  checkAmounts(name, value, 1);
  return value;
}

function size(name: string, value: number): number {
  if (amount(name, value) === 0) throw refusal(`${name} must not be zero`);
  return value;
}

function vector(name: string, value: Vec3): Vec3 {
  checkNumbers(name, value, 3);
  return toVec3(value);
}

function color(name: string, value: Vec3, most?: number): Vec3 {
  checkAmounts(name, value, 3, most);
  return toVec3(value);
}

function skyOf({ zenith, horizon, clouds = 0, stars = 0 }: NonNullable<SceneOptions['sky']>): Environment['sky'] {
  return {
    zenith: color('sky.zenith', zenith),
    horizon: color('sky.horizon', horizon),
    clouds: amount('sky.clouds', clouds),
    stars: amount('sky.stars', stars),
  };
}

function environmentValuesOf(
  given: NonNullable<SceneOptions['environment']>,
  owner: unknown,
): Pick<Environment, 'map' | 'sky'> {
  if (given === 'studio') return { map: given, sky: skyOf({ zenith: [0.1, 0.1, 0.1], horizon: [0.24, 0.24, 0.24] }) };
  if (given instanceof EnvironmentMap) {
    checkOwner('environment', given, owner);
    return { map: given, sky: skyOf({ zenith: given.mean, horizon: given.mean }) };
  }
  if (typeof given === 'string' || given?.length === undefined) {
    throw refusal(`environment must be 'studio', a colour or what loadEnvironment resolves to, not ${String(given)}`);
  }
  return { map: undefined, sky: skyOf({ zenith: color('environment', given), horizon: given }) };
}

function backgroundOf(given: Part<'background'>): Environment['background'] {
  if (typeof given !== 'string') return color('background', given, 1);
  if (given === 'environment' || given === 'transparent') return given;
  throw refusal(`background must be 'environment', 'transparent' or a colour, not ${given}`);
}

function fogOf(given: SceneOptions['fog']): Environment['fog'] {
  const { density, height = Number.MAX_VALUE } = given ?? { density: 0 };
  return { density: amount('fog.density', density), height: size('fog.height', height) };
}

function sunOf(given: SceneOptions['sun']): Environment['sun'] {
  const { direction = [0, 1, 0], color: tint = [1, 1, 1], illuminance = 0, shadowDistance, disc = 0 } = given ?? {};
  const length = size('sun.direction', Math.hypot(...vector('sun.direction', direction)));
  return {
    direction: toVec3(direction.map((part) => part / length)),
    color: color('sun.color', tint),
    illuminance: amount('sun.illuminance', illuminance),
    shadowDistance: shadowDistance === undefined ? undefined : size('sun.shadowDistance', shadowDistance),
    disc: amount('sun.disc', disc),
  };
}

function rainOf(given: SceneOptions['rain']): Environment['rain'] {
  const { density, velocity = [0, -8, 0] } = given ?? { density: 0 };
  return { density: amount('rain.density', density), velocity: vector('rain.velocity', velocity) };
}

export const defaultEnvironment: Environment = {
  ...environmentValuesOf('studio', undefined),
  intensity: 1,
  rotation: 0,
  background: 'environment',
  fog: fogOf(null),
  sun: sunOf(null),
  rain: rainOf(null),
};

/** Each part that is given replaces the one before, whole. */
export function changeEnvironment(before: Environment, options: SceneOptions, owner: unknown): Environment {
  checkKeys('a scene', options, sceneKeys);
  const { environment, environmentIntensity, environmentRotation, background, sky, fog, sun, rain } = options;
  for (const name of ['sky', 'fog', 'sun', 'rain'] as const) checkKeys(name, options[name] ?? {}, partKeys[name]);
  if (sky && environment !== undefined) throw refusal('a scene has a sky or an environment, not both');
  const losesSky = sky === null && !before.map;
  const rotation = environmentRotation ?? before.rotation;
  checkNumbers('environmentRotation', rotation, 1);
  return {
    ...before,
    ...(losesSky && environmentValuesOf('studio', owner)),
    ...(environment !== undefined && environmentValuesOf(environment, owner)),
    ...(sky && { map: undefined, sky: skyOf(sky) }),
    intensity: amount('environmentIntensity', environmentIntensity ?? before.intensity),
    rotation,
    background: backgroundOf(background ?? before.background),
    fog: fog === undefined ? before.fog : fogOf(fog),
    sun: sun === undefined ? before.sun : sunOf(sun),
    rain: rain === undefined ? before.rain : rainOf(rain),
  };
}

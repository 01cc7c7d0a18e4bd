import { FrameplanError } from '../common/errors.js';
import { checkKeys, type Keys } from '../common/options.js';
import { checkAmounts, checkNumbers, checkOwner, toVec3, type Vec3, type Vec3Like } from '../common/values.js';
import { EnvironmentMap } from '../resources/environment/environment-map.js';
import { type Daylight, daylightOf, luminanceOf, shareAboveHorizon } from './daylight/daylight.js';

/** What surrounds a scene. Colours are linear. `null` takes a part away. */
export interface SceneOptions {
  /** The light from all round: the built-in `studio`, which is the default, a colour in nits, or an image. */
  environment?: 'studio' | Vec3Like | EnvironmentMap;
  /** Multiplies the environment or the sky. */
  environmentIntensity?: number;
  /** Turns the studio or the image about y, in degrees. */
  environmentRotation?: number;
  /** What shows where nothing is drawn. A colour appears as it is given, with no exposure or tone mapping. */
  background?: 'environment' | 'transparent' | Vec3Like;
  /**
   * In place of `environment`. `daylight` is a physical sky that follows the sun. A gradient is in nits: `clouds` is
   * their cover from 0 to 1, and `stars` the brightest one.
   */
  sky?: 'daylight' | { zenith: Vec3Like; horizon: Vec3Like; clouds?: number; stars?: number } | null;
  /** Extinction per metre, at y = 0 and below. With `height`, it thins by a factor of e every so many metres up. */
  fog?: { density: number; height?: number } | null;
  /**
   * The sun or the moon. `direction` points at it, and `illuminance` is in lux. Its shadows reach `shadowDistance`,
   * which by default is as far as the camera sees. With `disc` it shows in the sky, that many degrees wide. Under a `daylight` sky it
   * needs only a direction, and gives no light from below the horizon. Any other sun needs an `illuminance`.
   */
  sun?: {
    direction: Vec3Like;
    color?: Vec3Like;
    illuminance?: number;
    castShadow?: boolean;
    shadowDistance?: number;
    disc?: number;
  } | null;
  /** Drops per cubic metre, and their velocity in metres a second. */
  rain?: { density: number; velocity?: Vec3Like } | null;
  /**
   * An invisible, level floor through `position`, which shows soft shadows of the environment and the sun, on any
   * background. They fade out towards `radius` metres from there. The defaults are the origin, 2 and an `opacity` of 1.
   * `edgeFade`, from 0 to 0.5, is the share of the picture over which they fade out towards each of its edges.
   *
   * @example
   * scene.set({ background: 'transparent', ground: { position: [0, -0.5, 0], radius: 1.5 } });
   */
  ground?: { position?: Vec3Like; radius?: number; opacity?: number; edgeFade?: number } | null;
}

/** Options as they are kept, with their vectors copied. */
type Kept<Given> = { [Name in keyof Given]-?: NonNullable<Given[Name]> extends Vec3Like ? Vec3 : Given[Name] };
type Part<Name extends keyof SceneOptions> = Required<Kept<NonNullable<SceneOptions[Name]>>>;
type Gradient = Exclude<NonNullable<SceneOptions['sky']>, string>;
export type Ground = Part<'ground'>;
type GivenSun = Partial<Part<'sun'>>;

/** It never changes, so a frame can hold on to it. */
export interface Environment {
  /** What lights the scene in place of the sky. The sky is then the fog's colour, and the studio's backdrop. */
  readonly map: 'studio' | EnvironmentMap | undefined;
  readonly intensity: number;
  readonly rotation: number;
  readonly background: 'environment' | 'transparent' | Vec3;
  /** Under daylight, this is only the physical sky's rough mean. */
  readonly sky: Required<Kept<Gradient>>;
  readonly daylight: Daylight | undefined;
  readonly fog: Part<'fog'>;
  readonly sun: Omit<Part<'sun'>, 'shadowDistance'> & { shadowDistance?: number };
  /** What was asked of the sun. The rest depends on the sky. */
  readonly givenSun: GivenSun;
  /** The wind has carried the drops by `drift + velocity * time`, so a new velocity takes them on from where they are. */
  readonly rain: Part<'rain'> & { drift: Vec3 };
  readonly ground: Ground | undefined;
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
  ground: 0,
};
const partKeys: { [Name in 'sky' | 'fog' | 'sun' | 'rain' | 'ground']: Keys<Exclude<Part<Name>, string>> } = {
  sky: { zenith: 0, horizon: 0, clouds: 0, stars: 0 },
  fog: { density: 0, height: 0 },
  sun: { direction: 0, color: 0, illuminance: 0, castShadow: 0, shadowDistance: 0, disc: 0 },
  rain: { density: 0, velocity: 0 },
  ground: { position: 0, radius: 0, opacity: 0, edgeFade: 0 },
};

/** Mid-afternoon, over the left shoulder of the default camera. */
const DEFAULT_SUN: Vec3 = [-0.6, 0.64, 0.48];
/** The sun's width in degrees, and the brightest star in nits. */
const [SUN_DISC, STARS] = [0.53, 0.6];

const refusal = (detail: string) => new FrameplanError('BAD_ARGUMENT', detail);

function amount(name: string, value: number): number {
  checkAmounts(name, value, 1);
  return value;
}

function size(name: string, value: number): number {
  if (amount(name, value) === 0) throw refusal(`${name} must not be zero`);
  return value;
}

function vector(name: string, value: Vec3Like): Vec3 {
  checkNumbers(name, value, 3);
  return toVec3(value);
}

function color(name: string, value: Vec3Like, most?: number): Vec3 {
  checkAmounts(name, value, 3, most);
  return toVec3(value);
}

function skyOf({ zenith, horizon, clouds = 0, stars = 0 }: Gradient): Environment['sky'] {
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

function backgroundOf(given: NonNullable<SceneOptions['background']>): Environment['background'] {
  if (typeof given !== 'string') return color('background', given, 1);
  if (given === 'environment' || given === 'transparent') return given;
  throw refusal(`background must be 'environment', 'transparent' or a colour, not ${given}`);
}

function fogOf(given: SceneOptions['fog']): Environment['fog'] {
  const { density, height = Number.MAX_VALUE } = given ?? { density: 0 };
  return { density: amount('fog.density', density), height: size('fog.height', height) };
}

function directionOf(name: string, value: Vec3Like): Vec3 {
  const length = size(name, Math.hypot(...vector(name, value)));
  return [value[0] / length, value[1] / length, value[2] / length];
}

function givenSunOf(given: SceneOptions['sun']): GivenSun {
  const {
    direction,
    color: tint,
    illuminance,
    castShadow,
    shadowDistance,
    disc,
  }: Partial<NonNullable<typeof given>> = given ?? {};
  return {
    direction: direction === undefined ? undefined : directionOf('sun.direction', direction),
    color: tint === undefined ? undefined : color('sun.color', tint),
    illuminance: illuminance === undefined ? undefined : amount('sun.illuminance', illuminance),
    castShadow: castShadow === undefined ? undefined : Boolean(castShadow),
    shadowDistance: shadowDistance === undefined ? undefined : size('sun.shadowDistance', shadowDistance),
    disc: disc === undefined ? undefined : amount('sun.disc', disc),
  };
}

function sunOf(given: GivenSun): Environment['sun'] {
  const {
    direction = [0, 1, 0],
    color = [1, 1, 1],
    illuminance = 0,
    castShadow = true,
    shadowDistance,
    disc = 0,
  } = given;
  return { direction, color, illuminance, castShadow, shadowDistance, disc };
}

function daylightValuesOf(given: GivenSun): Pick<Environment, 'map' | 'sky' | 'daylight' | 'sun'> {
  const { direction = DEFAULT_SUN, castShadow = true, shadowDistance, disc = SUN_DISC } = given;
  const daylight = daylightOf(direction);
  const { sunlight, level } = daylight;
  const lux = luminanceOf(sunlight);
  const color = given.color ?? [sunlight[0] / lux, sunlight[1] / lux, sunlight[2] / lux];
  const illuminance = (given.illuminance ?? lux) * shareAboveHorizon(daylight);
  const mean: Vec3 = [0.7 * level, level, 1.8 * level];
  return {
    map: undefined,
    sky: { zenith: mean, horizon: mean, clouds: 0, stars: STARS },
    daylight,
    sun: { direction, color, illuminance, castShadow, shadowDistance, disc },
  };
}

const NO_RAIN: Environment['rain'] = { density: 0, velocity: [0, -8, 0], drift: [0, 0, 0] };

function rainOf(given: SceneOptions['rain'], before: Environment['rain'], time: number): Environment['rain'] {
  if (!given) return NO_RAIN;
  const density = amount('rain.density', given.density);
  const velocity = given.velocity === undefined ? NO_RAIN.velocity : vector('rain.velocity', given.velocity);
  const drift = toVec3(velocity.map((speed, axis) => before.drift[axis] + (before.velocity[axis] - speed) * time));
  return { density, velocity, drift };
}

function groundOf(given: SceneOptions['ground']): Ground | undefined {
  if (!given) return undefined;
  const { position = [0, 0, 0], radius = 2, opacity = 1, edgeFade = 0 } = given;
  checkAmounts('ground.edgeFade', edgeFade, 1, 0.5);
  checkAmounts('ground.opacity', opacity, 1, 1);
  return { position: vector('ground.position', position), radius: size('ground.radius', radius), opacity, edgeFade };
}

export const defaultEnvironment: Environment = {
  ...environmentValuesOf('studio', undefined),
  intensity: 1,
  rotation: 0,
  background: 'environment',
  fog: fogOf(null),
  daylight: undefined,
  sun: sunOf({}),
  givenSun: {},
  rain: NO_RAIN,
  ground: undefined,
};

/** Each part that is given replaces the one before, whole. `time` is the scene's. */
export function changeEnvironment(
  before: Environment,
  options: SceneOptions,
  owner: unknown,
  time: number,
): Environment {
  checkKeys('a scene', options, sceneKeys);
  const { environment, environmentIntensity, environmentRotation, background, sky, fog, sun, rain, ground } = options;
  if (typeof sky !== 'string') checkKeys('sky', sky ?? {}, partKeys.sky);
  else if (sky !== 'daylight') throw refusal(`sky must be 'daylight' or { zenith, horizon }, not ${sky}`);
  for (const name of ['fog', 'sun', 'rain', 'ground'] as const) checkKeys(name, options[name] ?? {}, partKeys[name]);
  if (sky && environment !== undefined) throw refusal('a scene has a sky or an environment, not both');
  const isDaylight =
    sky === undefined && environment === undefined ? before.daylight !== undefined : sky === 'daylight';
  if (sun && sun.illuminance === undefined && !isDaylight)
    throw refusal("a sun needs an illuminance, unless the sky is 'daylight'");
  const givenSun = sun === undefined ? before.givenSun : givenSunOf(sun);
  const losesSky = sky === null && !before.map;
  const rotation = environmentRotation ?? before.rotation;
  checkNumbers('environmentRotation', rotation, 1);
  return {
    ...before,
    ...(losesSky && environmentValuesOf('studio', owner)),
    ...(environment !== undefined && environmentValuesOf(environment, owner)),
    ...(sky && sky !== 'daylight' && { map: undefined, sky: skyOf(sky) }),
    intensity: amount('environmentIntensity', environmentIntensity ?? before.intensity),
    rotation,
    background: backgroundOf(background ?? before.background),
    fog: fog === undefined ? before.fog : fogOf(fog),
    givenSun,
    daylight: undefined,
    sun: givenSun === before.givenSun && !before.daylight ? before.sun : sunOf(givenSun),
    ...(isDaylight && daylightValuesOf(givenSun)),
    rain: rain === undefined ? before.rain : rainOf(rain, before.rain, time),
    ground: ground === undefined ? before.ground : groundOf(ground),
  };
}

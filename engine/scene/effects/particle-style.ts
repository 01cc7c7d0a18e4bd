import type { Vec2, Vec2Like, Vec3, Vec3Like } from '../../common/values.js';
import type { Texture } from '../../resources/textures/texture.js';

/** One value, or up to eight that are spaced evenly over a particle's life. */
export type OverLife<Value> = Value | ArrayLike<Value>;

/** A particle keeps the values that its emitter had at its birth. */
export interface EmitterValues {
  /** Particles a second. The default is 0, for an emitter of bursts alone. */
  rate?: number;
  /** In seconds, and 1 by default. */
  lifetime?: number;
  /** In metres, of the ball in which particles are born, or of an ellipsoid in the emitter's frame. */
  radius?: number | Vec3Like;
  /**
   * In metres, for weather. Above 0, particles are born all over a cube this wide, in place of `radius`. The cube repeats
   * without end, and each view draws what is within half its width of the camera.
   */
  wrap?: number;
  /** In metres a second, in the emitter's frame. The default is `[0, 1, 0]`. */
  velocity?: Vec3Like;
  /** In degrees: the half angle of the cone about `velocity`. 180 is every direction. */
  spread?: number;
  /** Each particle's lifetime, speed and size are less by up to this share, at random. The default is 0.3. */
  variation?: number;
  /** A steady acceleration in the world, such as `[0, -9.8, 0]`, buoyancy or wind. There is none by default. */
  gravity?: Vec3Like;
  /** Velocity decays by a factor of e in `1 / drag` seconds. */
  drag?: number;
  /** In metres a second: how fast eddies carry particles off their path. */
  turbulence?: number;
  /** From 0, where particles are left behind when the emitter moves, to 1, where they move with it. */
  follow?: number;
  /** In metres across, and 0.1 by default. */
  size?: OverLife<number>;
  /** Linear, from 0 to 1. */
  color?: OverLife<Vec3Like>;
  opacity?: OverLife<number>;
  /** In nits. Above 0, particles glow with their colour times this. At 0, the default, the scene lights them. */
  emissive?: number;
  /** They glow alike at any exposure: with their colour, times `emissive` if that is above 0. The tone curve applies. */
  unlit?: boolean;
  /** `additive` particles hide nothing. The default is `blend`. */
  alphaMode?: 'blend' | 'additive';
  /** Multiplies the colour and the opacity. With none, a particle is a soft disc. */
  texture?: Texture | null;
  /** The columns and rows of a sprite sheet, which a particle plays once over its life. */
  frames?: Vec2Like;
  /** In radians a second, at most, either way. Above 0, particles also start at random angles. */
  spin?: number;
  /** In seconds. A particle is drawn as a streak from where it was that long ago. */
  stretch?: number;
  /** A particle fades as it comes within this share of its size of the surface behind it. The default is 0.5. */
  softness?: number;
}

/** Checked values. They never change, since living particles refer to them. */
export interface ParticleStyle extends Required<EmitterValues> {
  radius: Vec3;
  velocity: Vec3;
  gravity: Vec3;
  frames: Vec2;
  size: readonly number[];
  color: readonly Vec3[];
  opacity: readonly number[];
}

/** Alive at once, in one scene. The rain may have as many again. */
export const MAX_PARTICLES = 2 ** 20;
/** Also in particles/records.glsl. */
export const MAX_KEYS = 8;

export const defaultStyle: ParticleStyle = {
  rate: 0,
  lifetime: 1,
  radius: [0, 0, 0],
  wrap: 0,
  velocity: [0, 1, 0],
  spread: 0,
  variation: 0.3,
  gravity: [0, 0, 0],
  drag: 0,
  turbulence: 0,
  follow: 0,
  size: [0.1],
  color: [[1, 1, 1]],
  opacity: [1],
  emissive: 0,
  unlit: false,
  alphaMode: 'blend',
  texture: null,
  frames: [1, 1],
  spin: 0,
  stretch: 0,
  softness: 0.5,
};

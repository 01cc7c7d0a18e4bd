import { mat4d } from 'wgpu-matrix';
import type { DirectionalLight } from '../scene/light.js';
import type { Vec2, Vec3 } from '../scene/values.js';
import { clusterGrid } from './clusters/clusters.js';
import { MAX_DIRECTIONALS } from './directionals.js';
import type { RenderContext } from './render-context.js';
import { atlasColumnsFor } from './spot-shadows/spot-shadows.js';

/** Those of `View` before its directional lights. */
const FIXED_WORDS = 96;
/** Jitter and noise repeat after this many frames. */
const PHASES = 64;

const halton = (index: number, base: number): number =>
  index === 0 ? 0 : ((index % base) + halton(Math.floor(index / base), base)) / base;

/** Any run of frames covers a pixel evenly, also along each axis alone, as upright edges need. It starts at the centre. */
const jitterAt = (phase: number): Vec2 => [((0.5 + halton(phase, 2)) % 1) - 0.5, ((0.5 + halton(phase, 3)) % 1) - 0.5];

const phaseOf = ({ effects, moment }: Pick<RenderContext, 'effects' | 'moment'>) =>
  effects.antiAliasing ? moment.age % PHASES : 0;

/** From a pixel's centre to where this frame samples it. */
export const jitterOf = (context: Pick<RenderContext, 'effects' | 'moment'>): Vec2 => jitterAt(phaseOf(context));

/** Seconds. After a day, a float could no longer tell one frame's time from the next. */
const SHADER_CLOCK_PERIOD = 3600;

/** Scratch, since a typed array of this size is allocated outside the heap, which is slow. */
const [jittered, viewToWorld, reprojection] = [0, 1, 2].map(() => mat4d.create());

const times = (color: Vec3, factor: number) => color.map((part) => part * factor);
const luxOf = ({ color, illuminance }: DirectionalLight) => times(color, illuminance);

/** `View.backdrop`. */
function backdropOf({ background, map }: RenderContext['environment']): number {
  if (background !== 'environment') return 0;
  return map === undefined || map === 'studio' ? 1 : 2;
}

/** The `View` block of glsl/view.glsl, line for line. */
export function packView(context: Omit<RenderContext, 'view' | 'meshUses'>): Float32Array {
  const { camera, moment, scene, environment, effects, width, height } = context;
  const { sky, fog, intensity } = environment;
  const [sun, ...others] = context.directionals;
  const phase = phaseOf(context);
  const jitter = jitterAt(phase);
  mat4d.translation([(-2 * jitter[0]) / width, (2 * jitter[1]) / height, 0], jittered);
  mat4d.inverse(camera.view, viewToWorld);
  // The luminance that saturates a sensor at ISO 100 is 1.2 * 2^EV.
  const exposure = 1 / (1.2 * 2 ** camera.ev100);
  const { columns, rows, blocks } = clusterGrid(context);
  const turn = (environment.rotation * Math.PI) / 180;
  const atlasColumns = atlasColumnsFor(effects.spotShadows?.count ?? 0);

  const lines = [
    mat4d.multiply(jittered, camera.viewProjection, jittered),
    viewToWorld,
    mat4d.multiply(moment.previousCamera.viewProjection, viewToWorld, reprojection),
    [...camera.position, camera.near],
    [1 / camera.projection[0], 1 / camera.projection[5], width, height],
    [...sun.direction, scene.time % SHADER_CLOCK_PERIOD],
    [...luxOf(sun), exposure],
    [...times(sky.zenith, intensity), fog.density],
    [...times(sky.horizon, intensity), camera.far],
    [...jitter, phase, 1 / fog.height],
    [columns, rows, blocks, sky.clouds],
    [
      sky.stars,
      (environment.sun.disc * Math.PI) / 360,
      camera.isOrthographic ? 0 : 1,
      context.environmentMap?.mips ?? 0,
    ],
    [Math.cos(turn), Math.sin(turn), intensity, backdropOf(environment)],
    [atlasColumns, effects.ambientOcclusion?.direct ?? 0, others.length, 0],
    [...scene.origin, 0],
    ...others.map((light) => [...light.direction, 0, ...luxOf(light), 0]),
  ];
  const block = new Float32Array(FIXED_WORDS + (MAX_DIRECTIONALS - 1) * 8);
  let at = 0;
  for (const line of lines) {
    block.set(line, at);
    at += line.length;
  }
  return block;
}

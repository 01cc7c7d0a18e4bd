import { mat4d } from 'wgpu-matrix';
import type { Vec2, Vec3 } from '../common/values.js';
import { MAX_DIRECTIONALS } from './directionals.js';
import { clusterGrid } from './passes/clusters/clusters.js';
import { atlasColumnsFor } from './passes/spot-shadows/spot-shadows.js';
import type { RenderContext } from './render-context.js';

/** Those of `View` before its directional lights. */
const FIXED_WORDS = 96;
/** Jitter and noise repeat after this many frames. */
const PHASES = 64;

const halton = (index: number, base: number): number =>
  index === 0 ? 0 : ((index % base) + halton(Math.floor(index / base), base)) / base;

/** Any run of frames covers a pixel evenly, also along each axis alone, as upright edges need. It starts at the centre. */
const jitterAt = (phase: number): Vec2 => [((0.5 + halton(phase, 2)) % 1) - 0.5, ((0.5 + halton(phase, 3)) % 1) - 0.5];

const phaseOf = ({ effects, temporal }: Pick<RenderContext, 'effects' | 'temporal'>) =>
  effects.antiAliasing ? temporal.age % PHASES : 0;

/** From a pixel's centre to where this frame samples it. */
export const jitterOf = (context: Pick<RenderContext, 'effects' | 'temporal'>): Vec2 => jitterAt(phaseOf(context));

/** Seconds. After a day, a float could no longer tell one frame's time from the next. */
const SHADER_CLOCK_PERIOD = 3600;

/** Scratch, since a typed array of this size is allocated outside the heap, which is slow. */
const [jittered, viewToWorld, reprojection] = [0, 1, 2].map(() => mat4d.create());
const block = new Float32Array(FIXED_WORDS + (MAX_DIRECTIONALS - 1) * 8);

/** `View.backdrop`. */
function backdropOf({ background, map }: RenderContext['environment']): number {
  if (background !== 'environment') return 0;
  return map === undefined || map === 'studio' ? 1 : 2;
}

/** The `View` block of glsl/view.glsl, line for line. It is valid until the next call. */
export function packView(context: Omit<RenderContext, 'view' | 'meshUses'>): Float32Array {
  const { camera, temporal, scene, environment, environmentMap, effects, width, height } = context;
  const { sky, fog, intensity } = environment;
  const sun = context.directionals[0];
  const others = context.directionals.slice(1);
  const phase = phaseOf(context);
  const jitter = jitterAt(phase);
  mat4d.translation([(-2 * jitter[0]) / width, (2 * jitter[1]) / height, 0], jittered);
  mat4d.inverse(camera.view, viewToWorld);
  // The luminance that saturates a sensor at ISO 100 is 1.2 * 2^EV.
  const exposure = 1 / (1.2 * 2 ** camera.ev100);
  const { columns, rows, blocks } = clusterGrid(context);
  const turn = (environment.rotation * Math.PI) / 180;
  const atlasColumns = atlasColumnsFor(effects.spotShadows?.count ?? 0);

  block.set(mat4d.multiply(jittered, camera.viewProjection, jittered));
  block.set(viewToWorld, 16);
  block.set(mat4d.multiply(temporal.previousCamera.viewProjection, viewToWorld, reprojection), 32);
  let at = 48;
  const line = (x: number, y: number, z: number, w: number) => {
    block[at++] = x;
    block[at++] = y;
    block[at++] = z;
    block[at++] = w;
  };
  const vector = (xyz: Vec3, factor: number, w: number) => line(xyz[0] * factor, xyz[1] * factor, xyz[2] * factor, w);

  vector(camera.position, 1, camera.near);
  line(1 / camera.projection[0], 1 / camera.projection[5], width, height);
  vector(sun.direction, 1, scene.time % SHADER_CLOCK_PERIOD);
  vector(sun.color, sun.illuminance, exposure);
  vector(sky.zenith, intensity, fog.density);
  vector(sky.horizon, intensity, camera.far);
  line(jitter[0], jitter[1], phase, 1 / fog.height);
  line(columns, rows, blocks, sky.clouds);
  line(sky.stars, (environment.sun.disc * Math.PI) / 360, camera.isOrthographic ? 0 : 1, environmentMap?.mips ?? 0);
  line(Math.cos(turn), Math.sin(turn), intensity, backdropOf(environment));
  line(atlasColumns, effects.ambientOcclusion?.direct ?? 0, others.length, 0);
  vector(scene.origin, 1, 0);
  for (const { direction, color, illuminance } of others) {
    vector(direction, 1, 0);
    vector(color, illuminance, 0);
  }
  return block.fill(0, at);
}

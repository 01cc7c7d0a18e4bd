// Writes one view's uniform blocks into the bucket's constants.

import { mat4d } from 'wgpu-matrix';
import type { Vec3 } from '../../common/values.js';
import { relativeTo } from '../../common/values.js';
import type { JobContext } from '../../frame/plan/declarations.js';
import { writeBuffer } from '../../gpu/resources.js';
import { VERSION_PERIOD } from '../../resources/materials/material-layout.js';
import { cameraViewOf } from '../../scene/camera-view.js';
import { MAX_DIRECTIONALS } from '../../scene/light.js';
import { DAYLIGHT_LOBES } from '../passes/daylight/lobes.js';
import { jitterAt, phaseOf } from './jitter.js';
import type { ViewBlock } from './view-blocks.js';
import { tilesAlong, viewBlockOf } from './view-blocks.js';
import type { EnvironmentValues, ViewValues } from './view-values.js';
import { cameraOf, jitteredViewProjectionOf } from './view-values.js';

/** The size of `View` before its directional lights, in words. */
const FIXED_WORDS = 120;

/** Where `View` has the members that an automatic exposure overwrites, in words. */
export const EXPOSURE_WORDS = { EXPOSURE_AT: 63, CHANGE_AT: 111, GAIN_AT: 112 };

/** The luminance that saturates a sensor at ISO 100 is 1.2 * 2^EV. */
export const exposureOf = (ev100: number): number => 1 / (1.2 * 2 ** ev100);

const ZERO: Vec3 = [0, 0, 0];

const remainderOf = (value: number) => value - Math.fround(value);

/** Scratch, since a typed array of this size is allocated outside the heap, which is slow. */
const [viewToWorld, reprojection] = [0, 1].map(() => mat4d.create());
/** With its sun and its environment's, a scene has two more directional lights. The fixed words hold the first. */
const block = new Float32Array(FIXED_WORDS + (MAX_DIRECTIONALS + 1) * 8);

/** `View.backdrop`. */
function backdropOf({ background, lighting }: EnvironmentValues): number {
  if (background !== 'environment') return 0;
  return lighting === 'image' ? 2 : 1;
}

/** A still's samples filter the pixel between them, so each covers only its share, or maps would be blurred twice. */
const mapFootprintOf = ({ isStill, effects }: ViewValues): number =>
  isStill ? 1 / Math.sqrt(effects.antiAliasing?.frames ?? 1) : 1;

/** The `View` block of glsl/view.glsl, line for line. It is valid until the next call. */
function packView(values: ViewValues, phase: number): Float32Array {
  const { surroundings: environment, effects, width, height, origin } = values;
  const camera = cameraOf(values);
  const previousCamera = cameraViewOf(values.previousPose, width, height, origin);
  const { sky, daylight, fog, intensity } = environment;
  const sun = values.directionals[0];
  const others = values.directionals.slice(1);
  const jitter = jitterAt(phase);
  mat4d.inverse(camera.view, viewToWorld);
  const turn = daylight ? 0 : (environment.rotation * Math.PI) / 180;
  const mips = daylight ? DAYLIGHT_LOBES.length : values.environmentMips;
  const unit = daylight ? daylight.level : values.environmentUnit;
  const stars = daylight ? sky.stars * intensity : sky.stars;

  block.set(jitteredViewProjectionOf(values, phase));
  block.set(viewToWorld, 16);
  block.set(mat4d.multiply(previousCamera.viewProjection, viewToWorld, reprojection), 32);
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
  vector(sun.direction, 1, values.time);
  vector(sun.color, sun.illuminance, exposureOf(camera.ev100));
  vector(sky.zenith, intensity, fog.density);
  vector(sky.horizon, intensity, camera.far);
  line(jitter[0], jitter[1], phase, 1 / fog.height);
  line(tilesAlong(width), tilesAlong(height), values.lightBlocks, sky.clouds);
  line(stars, (environment.sun.disc * Math.PI) / 360, camera.isOrthographic ? 0 : 1, mips);
  line(Math.cos(turn), Math.sin(turn), intensity * unit, backdropOf(environment));
  line(effects.ambientOcclusion?.direct ?? 0, others.length, camera.projection[8], camera.projection[9]);
  vector(origin, 1, remainderOf(values.time));
  line(remainderOf(origin[0]), remainderOf(origin[1]), remainderOf(origin[2]), values.previousTime);
  vector(relativeTo(origin, values.previousOrigin), 1, remainderOf(values.previousTime));
  vector(daylight?.direction ?? ZERO, 1, daylight ? 1 : 0);
  vector(daylight?.sunlight ?? ZERO, 1 / unit, 2 ** (values.previousPose.ev100 - camera.ev100));
  line(1, values.version % VERSION_PERIOD, values.version - values.previousVersion, mapFootprintOf(values));
  vector(values.environmentSunColor ?? ZERO, 1, 0);
  for (const { direction, color, illuminance } of others) {
    vector(direction, 1, 0);
    vector(color, illuminance, 0);
  }
  return block.fill(0, at);
}

/** `params` says which blocks: a view's index, unless the frame has several samples. */
export default function writeViewConstants({ params, values, constants }: JobContext<number, ViewValues>): void {
  const write = (name: ViewBlock, data: Float32Array) => writeBuffer(constants, viewBlockOf(params, name).offset, data);
  write('view', packView(values, phaseOf(values)));
  if (values.hasCustomPasses) write('unjitteredView', packView(values, 0));
}

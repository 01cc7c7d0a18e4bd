// The per-view values that a frame sends to the workers, and what the workers, not the app thread, derive from them.

import { mat4d } from 'wgpu-matrix';
import type { Marking } from '../../animation/jobs/pose-marks.js';
import type { Vec3 } from '../../common/values.js';
import type { CameraPose } from '../../scene/camera-view.js';
import { cameraViewOf } from '../../scene/camera-view.js';
import type { Environment } from '../../scene/environment.js';
import { lodViewOf } from '../../scene/jobs/lod-view.js';
import type { DirectionalLight } from '../../scene/light.js';
import type { ActiveEffects } from '../effects.js';
import type { Cascade } from '../passes/shadow/cascades.js';
import { cascadesFor, readSlices } from '../passes/shadow/cascades.js';
import type { ShadowCacheState } from '../passes/shadow-cache/cache-state.js';
import type { ViewLists } from '../views/view-lists.js';
import { jitterAt, phaseOf } from './jitter.js';

/** A scene's environment as plain data. */
export interface EnvironmentValues extends Omit<Environment, 'map'> {
  /** What lights the scene. */
  lighting: 'sky' | 'studio' | 'image';
}

export interface ViewValues {
  width: number;
  height: number;
  layers: number;
  pose: CameraPose;
  effects: ActiveEffects;
  surroundings: EnvironmentValues;
  directionals: readonly DirectionalLight[];
  /** 0 without a map. */
  environmentMips: number;
  /** The radiance that a texel of 1 in the environment map stands for. */
  environmentUnit: number;
  environmentSunColor: Vec3 | undefined;
  lightBlocks: number;
  hasCustomPasses: boolean;
  time: number;
  version: number;
  /** The frames since the view's previous one, if a texture has been updated in them. Otherwise 0. */
  framesWithUpdates: number;
  /** Positions on the GPU, and in the camera's view, are relative to this point. */
  origin: Vec3;
  lists: ViewLists;
  /** Absent if the scene has no characters. */
  marking: Marking | undefined;
  shadowCache: ShadowCacheState | undefined;
  /** Those of the sun's cascades. They are the previous frame's until this one's are fitted. */
  slices: Float64Array;
  /** How many frames of the view came before, since the last cut. */
  age: number;
  /** The frame is one of those that a still is averaged from. */
  isStill: boolean;
  /** Seconds of scene time since the end of the view's previous frame. */
  elapsed: number;
  /** Values of the view's previous frame. At age 0, the first four are this frame's, and the rest are 0. */
  previousPose: CameraPose;
  previousOrigin: Vec3;
  previousTime: number;
  previousVersion: number;
  previousCapacity: number;
  previousPoseRows: number;
  hadSkyMaps: boolean;
}

/** Results hang from the values, and die young with them. A WeakMap's would outlive scavenges, and fill the old heap. */
const RESULTS = Symbol('derived');
let derivations = 0;

/** Memoizes `derive`, so that it runs at most once for each view and frame on each worker. */
export function derived<Result>(derive: (values: ViewValues) => Result): (values: ViewValues) => Result {
  const slot = derivations++;
  return (values: ViewValues & { [RESULTS]?: unknown[] }) => {
    values[RESULTS] ??= new Array(derivations);
    values[RESULTS][slot] ??= derive(values);
    return values[RESULTS][slot] as Result;
  };
}

export const cameraOf = derived(({ pose, width, height, origin }) => cameraViewOf(pose, width, height, origin));

/** This worker's scratch. */
const jittered = mat4d.create();

/** The camera's matrix, moved by the sample offset of that phase. It is valid until the next call. */
export function jitteredViewProjectionOf(values: ViewValues, phase = phaseOf(values)): Float64Array {
  const [x, y] = jitterAt(phase);
  const shift = mat4d.translation([(-2 * x) / values.width, (2 * y) / values.height, 0], jittered);
  return mat4d.multiply(shift, cameraOf(values).viewProjection, jittered);
}

export const lodOf = derived((values) => lodViewOf(cameraOf(values), values.height));

export const castsSunShadow = ({ effects, directionals }: Pick<ViewValues, 'effects' | 'directionals'>): boolean =>
  effects.shadows !== undefined && directionals[0].illuminance > 0 && directionals[0].castShadow !== false;

/** Only for jobs that come after the cascades' fit. */
export const cascadesOf = derived((values): Cascade[] =>
  cascadesFor(
    cameraOf(values),
    values.directionals[0].direction,
    readSlices(values.slices),
    values.effects.shadows?.size ?? 0,
  ),
);

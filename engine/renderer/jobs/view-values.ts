// What a frame tells the workers of one view, and what they work out from it. The app thread does none of that maths.

import type { Vec3 } from '../../common/values.js';
import type { CameraPose } from '../../scene/camera-view.js';
import { cameraViewOf } from '../../scene/camera-view.js';
import type { Environment } from '../../scene/environment.js';
import type { DirectionalLight } from '../../scene/light.js';
import type { ActiveEffects } from '../effects.js';
import type { Cascade } from '../passes/shadow/cascades.js';
import { fitCascades, shadowDistanceFor } from '../passes/shadow/cascades.js';
import type { ViewLists } from '../views/view-lists.js';

/** A scene's environment as plain data. */
export interface Surroundings extends Omit<Environment, 'map'> {
  /** What lights the scene. */
  lighting: 'sky' | 'studio' | 'image';
}

export interface ViewValues {
  width: number;
  height: number;
  layers: number;
  pose: CameraPose;
  effects: ActiveEffects;
  surroundings: Surroundings;
  directionals: readonly DirectionalLight[];
  /** 0 without a map. */
  environmentMips: number;
  lightBlocks: number;
  hasCustomPasses: boolean;
  time: number;
  /** Positions on the GPU, and in the camera's view, are relative to this point. */
  origin: Vec3;
  lists: ViewLists;
  /** How many frames of the view came before, since the last cut. */
  age: number;
  /** The frame is one of those that a still is averaged from. */
  isStill: boolean;
  /** Seconds of the scene's time since the end of the view's frame before. */
  elapsed: number;
  /** Of the view's frame before. At an age of 0 they are this frame's, and it had no objects or rain. */
  previousPose: CameraPose;
  previousOrigin: Vec3;
  previousCapacity: number;
  previousPoseRows: number;
  previousRainDensity: number;
  previousRainReach: number;
}

/** Works something out once on each worker that needs it in a frame. */
function derived<Result>(derive: (values: ViewValues) => Result): (values: ViewValues) => Result {
  const results = new WeakMap<ViewValues, Result>();
  return (values) => {
    const result = results.get(values) ?? derive(values);
    results.set(values, result);
    return result;
  };
}

export const cameraOf = derived(({ pose, width, height, origin }) => cameraViewOf(pose, width / height, origin));

export const castsSunShadow = ({ effects, directionals }: Pick<ViewValues, 'effects' | 'directionals'>): boolean =>
  effects.shadows !== undefined && directionals[0].illuminance > 0;

export const cascadesOf = derived((values): Cascade[] => {
  const { shadows } = values.effects;
  if (!shadows || !castsSunShadow(values)) return [];
  const camera = cameraOf(values);
  const { shadowDistance = shadowDistanceFor(camera) } = values.surroundings.sun;
  const reach = Math.min(shadowDistance, camera.far);
  return fitCascades(camera, values.directionals[0].direction, reach, shadows.cascades, shadows.size);
});

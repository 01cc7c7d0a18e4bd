import { vec3d } from 'wgpu-matrix';
import type { Model, ModelInstance } from '../../assets/model.js';
import type { ModelData } from '../../assets/model-data.js';
import type { Bounds } from '../../common/bounds.js';
import { centreOf, radiusOf } from '../../common/bounds.js';
import { choose } from '../../common/choose.js';
import type { Engine } from '../../engine.js';
import { limits } from '../../gpu/protocol.js';
import type { Effects } from '../../renderer/effects.js';
import type { SceneOptions } from '../../scene/environment.js';
import { HEADLESS_STEP, type Show } from '../show.js';
import type { ModelFlags } from './flags.js';
import { boundsOf, Framing } from './framing.js';
import { pointsOf } from './model-points.js';

const DEFAULT_SIDE = 512;
const TURNTABLE_FRAMES = 36;
/** The turntable's period in a window, where it runs in real time. */
const SECONDS_PER_TURN = 12;
/** How many moments of an animation are framed together, so that the model stays in the picture. */
const POSE_SAMPLES = 24;
/** The most illuminance from the file's lights at the model, in lux. About this much renders white as white. */
const MAX_LUX = 3;
/** Darker than the studio's floor, which polished metal reflects and would be invisible against. */
const STUDIO_BACKDROP = [0.04, 0.04, 0.04];
/** A ground's radius is that of the model's footprint, plus a share of its height, with a margin to fade in. */
const [SHADOW_SPREAD, GROUND_MARGIN] = [0.25, 1.4];
/** A model on a ground leaves a margin for its shadow, most of it below. A narrower fade would look like a frame. */
const [ON_GROUND, EDGE_FADE] = [{ fill: 0.8, lift: 0.04 }, 0.22];

export const framesOf = ({ turntable, frames }: ModelFlags) =>
  frames ?? (turntable === true ? TURNTABLE_FRAMES : (turntable ?? 1));

export const loadSurroundings = async (engine: Engine, { environment = 'studio', background }: ModelFlags) =>
  ({
    environment:
      typeof environment === 'string' && environment !== 'studio'
        ? await engine.loadEnvironment(environment)
        : environment,
    background: background ?? (environment === 'studio' ? STUDIO_BACKDROP : 'environment'),
  }) as SceneOptions;

/** Without `--size`, a camera from the file sets the aspect ratio. */
function sizeOf({ cameras }: Model, { size, camera }: ModelFlags): Show['size'] {
  if (size) return size;
  const aspect =
    camera === undefined
      ? 1
      : (cameras[
          choose(
            'camera',
            cameras.map(({ name }) => name),
            camera,
          )
        ].aspect ?? 1);
  return [Math.min(Math.max(Math.round(DEFAULT_SIDE * aspect), 1), limits.textureSize), DEFAULT_SIDE];
}

/** Exporters disagree on light units by a factor of 683, and daylight levels would overexpose the picture. */
function dimLights({ lights }: ModelInstance, bounds: Bounds): void {
  const lux = lights.reduce((total, { type, intensity, color, worldPosition }) => {
    const distance = Math.max(vec3d.distance([...worldPosition], [...centreOf(bounds)]), radiusOf(bounds)) || 1;
    return total + (intensity * Math.max(...color)) / (type === 'directional' ? 1 : distance ** 2);
  }, 0);
  if (lux > MAX_LUX) for (const light of lights) light.set({ intensity: (light.intensity * MAX_LUX) / lux });
}

function posesOver(instance: ModelInstance, poseAt: (time: number) => void, seconds: number) {
  return Array.from({ length: seconds > 0 ? POSE_SAMPLES + 1 : 1 }, (_, sample) => {
    poseAt((seconds * sample) / POSE_SAMPLES);
    return instance.pose;
  });
}

/** The floor is under the model's lowest point. */
function groundUnder(bounds: Bounds): SceneOptions['ground'] {
  const { min, max } = bounds;
  const [x, , z] = centreOf(bounds);
  const [footprint, spread] = [Math.hypot(max[0] - x, max[2] - z), SHADOW_SPREAD * (max[1] - min[1])];
  const radius = (footprint + spread || 1) * GROUND_MARGIN;
  return { position: [x, min[1], z], radius, edgeFade: EDGE_FADE };
}

const effectsOf = ({ toneMap, samples }: ModelFlags): Effects => ({
  toneMap: toneMap !== 'none' && { curve: toneMap },
  antiAliasing: samples !== 1 && { frames: samples },
});

/** A model, and what it was made from, which has its vertices. */
export interface Subject {
  model: Model;
  data: ModelData;
}

/** One model in a scene of its own, framed, lit and animated as the flags say. Its `update` takes the run's time. */
export function showModel(
  engine: Engine,
  { model, data }: Subject,
  around: SceneOptions,
  flags: ModelFlags,
  isLive: boolean,
) {
  const { time: start = 0, animation, turntable, quality, orbit, fov, variant } = flags;
  const [frames, size] = [framesOf(flags), sizeOf(model, flags)];
  // A single picture shows the rest pose, unless a time or an animation is given.
  const isAnimated = flags.time !== undefined || animation !== undefined || isLive || (frames > 1 && !turntable);
  const longest = model.animations.reduce((most, { duration }) => Math.max(most, duration), 0);
  const seconds = isAnimated ? Math.min(longest, isLive ? longest : (frames - 1) * HEADLESS_STEP) : 0;

  const scene = engine.createScene(around);
  try {
    if (flags.environment === undefined) scene.set({ environment: model.environment });
    const instance = model.instantiate(scene, { variant });
    const poseAt = (time: number) => isAnimated && instance.animate(start + time, { animation });
    const points = pointsOf(data, posesOver(instance, poseAt, seconds));
    const bounds = boundsOf(points);
    dimLights(instance, bounds);
    if (flags.ground) scene.set({ ground: groundUnder(bounds) });
    const framing = new Framing(points, bounds, {
      ...(flags.ground && ON_GROUND),
      orbit,
      fov,
      aspect: size[0] / size[1],
      turns: turntable !== undefined,
    });
    const viewAt = (turn: number) =>
      flags.camera === undefined ? framing.cameraAt(turn) : instance.cameraOptions(flags.camera);
    const camera = scene.addCamera({ ...viewAt(0), ev100: -flags.exposure });

    const update = (frame: number, time: number) => {
      poseAt(time);
      const framesATurn = typeof turntable === 'number' ? turntable : frames;
      const turn = turntable ? (isLive ? time / SECONDS_PER_TURN : frame / framesATurn) : 0;
      Object.assign(camera, viewAt(turn));
      // The environment rotates with the camera, so that the model appears to turn.
      if (turntable) scene.set({ environmentRotation: -360 * turn });
    };
    return {
      scene,
      camera,
      size,
      frames,
      quality,
      effects: effectsOf(flags),
      controls: 'orbit',
      update,
    } satisfies Show;
  } catch (error) {
    scene.dispose();
    throw error;
  }
}

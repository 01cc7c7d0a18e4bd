import { vec3d } from 'wgpu-matrix';
import type { Model, ModelInstance } from '../../assets/model.js';
import type { Bounds } from '../../common/bounds.js';
import { BoundsBuilder, centreOf, radiusOf } from '../../common/bounds.js';
import { choose } from '../../common/choose.js';
import type { Engine } from '../../engine.js';
import { limits } from '../../gpu/protocol.js';
import type { SceneOptions } from '../../scene/environment.js';
import type { Show } from '../show.js';
import type { ModelFlags } from './flags.js';
import { Framing } from './framing.js';

const DEFAULT_SIDE = 512;
const TURNTABLE_FRAMES = 36;
/** The turntable's period in a window, where it runs in real time. */
const SECONDS_PER_TURN = 12;
/** The number of animation samples whose bounds are merged, so that the model stays in the picture. */
const BOUNDS_SAMPLES = 24;
/** The most illuminance from the file's lights at the model, in lux. About this much renders white as white. */
const MAX_LUX = 3;
/** Darker than the studio's floor, which polished metal reflects and would be invisible against. */
const STUDIO_BACKDROP = [0.04, 0.04, 0.04];
export const HEADLESS_STEP = 1 / 60;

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

function boundsOver(instance: ModelInstance, poseAt: (time: number) => void, seconds: number): Bounds {
  const builder = new BoundsBuilder();
  const samples = seconds > 0 ? BOUNDS_SAMPLES : 0;
  for (let sample = 0; sample <= samples; sample++) {
    poseAt(sample && (seconds * sample) / samples);
    const { min, max } = instance.bounds;
    for (const corner of [min, max]) builder.addPoint(corner);
  }
  return builder.bounds;
}

/** One model in a scene of its own, framed, lit and animated as the flags say. Its `update` takes the run's time. */
export function showModel(engine: Engine, model: Model, around: SceneOptions, flags: ModelFlags, isLive: boolean) {
  const { time: start = 0, animation, turntable, quality } = flags;
  const [frames, size] = [framesOf(flags), sizeOf(model, flags)];
  // A single picture shows the rest pose, unless a time or an animation is given.
  const isAnimated = flags.time !== undefined || animation !== undefined || isLive || (frames > 1 && !turntable);
  const longest = model.animations.reduce((most, { duration }) => Math.max(most, duration), 0);
  const seconds = isAnimated ? Math.min(longest, isLive ? longest : (frames - 1) * HEADLESS_STEP) : 0;

  const scene = engine.createScene(around);
  try {
    if (flags.environment === undefined) scene.set({ environment: model.environment });
    const instance = model.instantiate(scene);
    const poseAt = (time: number) => isAnimated && instance.animate(start + time, { animation });
    const bounds = boundsOver(instance, poseAt, seconds);
    dimLights(instance, bounds);
    const framing = new Framing(bounds, size[0] / size[1], turntable !== undefined);
    const viewAt = (turn: number) =>
      flags.camera === undefined ? framing.cameraAt(turn) : instance.cameraOptions(flags.camera);
    const camera = scene.addCamera(viewAt(0));

    const update = (frame: number, time: number) => {
      poseAt(time);
      const framesATurn = typeof turntable === 'number' ? turntable : frames;
      const turn = turntable ? (isLive ? time / SECONDS_PER_TURN : frame / framesATurn) : 0;
      Object.assign(camera, viewAt(turn));
      // The environment rotates with the camera, so that the model appears to turn.
      if (turntable) scene.set({ environmentRotation: -360 * turn });
    };
    return { scene, camera, size, frames, quality, update } satisfies Show;
  } catch (error) {
    scene.dispose();
    throw error;
  }
}

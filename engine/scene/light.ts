import { FrameplanError } from '../common/errors.js';
import { checkObject } from '../common/options.js';
import { toVec2, toVec3, type Vec2, type Vec2Like, type Vec3, type Vec3Like } from '../common/values.js';
import { turnDirection } from './hierarchy/world-transforms.js';
import { packLightShapes } from './light-shapes.js';
import type { Hierarchy } from './scene-object.js';
import { type ObjectOptions, type Placement, SceneObject } from './scene-object.js';

const lightTypes = ['point', 'spot', 'directional'] as const;
export type LightType = (typeof lightTypes)[number];
/** In a scene, hidden ones included, so that no change to a light or a view can pass the limit. */
export const MAX_DIRECTIONALS = 16;
/** In lux, at an ev100 of 0. A light that is given no range ends where it has dimmed to this. */
const FAINTEST = 0.005;

export interface LightValues {
  color?: Vec3Like;
  /** In candela, and in lux for a directional light. */
  intensity?: number;
  /** In metres. The light fades to nothing there. By default it follows the intensity and the exposure. */
  range?: number;
  /** A spot light's half angles, in degrees, at which it starts to fade and ends. */
  cone?: Vec2Like;
  /** Where it shines, in its own frame: straight down by default. */
  direction?: Vec3Like;
}

export interface LightOptions extends LightValues, Placement {
  type: LightType;
  intensity: number;
}

export interface DirectionalLight {
  /** A unit vector that points at the light. */
  direction: Vec3;
  color: Vec3;
  illuminance: number;
  /** Absent if it may. */
  castShadow?: boolean;
}

interface Emission {
  color: Vec3;
  intensity: number;
  range?: number;
  cone: Vec2;
  direction: Vec3;
  castShadow: boolean;
}

const hasEmission = ({ color, intensity, range, cone, direction, castShadow }: LightValues & Placement) =>
  color !== undefined ||
  intensity !== undefined ||
  range !== undefined ||
  cone !== undefined ||
  direction !== undefined ||
  castShadow !== undefined;

export function checkLightType(type: LightType): void {
  if (!lightTypes.includes(type))
    throw new FrameplanError('BAD_ARGUMENT', `a light's type must be one of ${lightTypes.join(', ')}, not ${type}`);
}

/**
 * A light in the hierarchy. It turns with its parent, but is not scaled.
 *
 * @example
 * const torch = scene.addLight({ type: 'spot', parent: truck, intensity: 800, cone: [15, 25], direction: [0, 0, -1] });
 */
export class Light extends SceneObject {
  private emission: Emission = {
    color: [1, 1, 1],
    intensity: 1,
    cone: [30, 45],
    direction: [0, -1, 0],
    castShadow: true,
  };

  /** @internal */
  constructor(
    tree: Hierarchy,
    readonly type: LightType,
  ) {
    super(tree);
    tree.changeLight(this.node);
  }

  get intensity(): number {
    return this.emission.intensity;
  }

  get color(): Vec3 {
    return [...this.emission.color];
  }

  /** Undefined while it follows the intensity and the exposure. */
  get range(): number | undefined {
    return this.emission.range;
  }

  get cone(): Vec2 {
    return [...this.emission.cone];
  }

  /** In its own frame. */
  get direction(): Vec3 {
    return [...this.emission.direction];
  }

  /**
   * Changes what is given, from the next frame on.
   *
   * @example
   * const lamp = scene.addLight({ type: 'point', intensity: 100, range: 10 });
   * lamp.set({ color: [1, 0.6, 0.3], position: [0, 2, 0] });
   */
  override set(options: LightValues & ObjectOptions): void {
    if (options?.constructor !== Object) checkObject('a light', options);
    if (hasEmission(options)) this.setWithEmission(options);
    else super.set(options);
  }

  /** @internal Its light record, in its own frame. */
  shape(): Float32Array {
    const { color, intensity, cone, range } = this.emission;
    const reach = range ?? Math.sqrt(Math.max(intensity * Math.max(...color), Number.EPSILON) / FAINTEST);
    const shape = { ...this.emission, range: reach, cone: this.type === 'spot' ? cone : undefined };
    return packLightShapes([shape], range === undefined);
  }

  /** @internal */
  asDirectional(): DirectionalLight {
    const { cache } = this.tree.nodes;
    const at = cache.resolve(this.node);
    const turned = new Float64Array(this.direction);
    turnDirection(cache.world, at, turned);
    return {
      direction: [-turned[0], -turned[1], -turned[2]],
      color: this.color,
      illuminance: this.intensity,
      castShadow: this.castShadow,
    };
  }

  private setWithEmission(options: LightValues & ObjectOptions): void {
    const { color, intensity, range, cone, direction, ...rest } = options;
    const given = Object.entries({ color, intensity, range, cone, direction, castShadow: rest.castShadow }).filter(
      ([, each]) => each !== undefined,
    );
    const emission: Emission = { ...this.emission, ...Object.fromEntries(given) };
    packLightShapes([{ ...emission, range: emission.range ?? 1 }]);
    super.set(rest);
    this.emission = {
      ...emission,
      color: toVec3(emission.color),
      cone: toVec2(emission.cone),
      direction: toVec3(emission.direction),
    };
    this.tree.changeLight(this.node);
  }
}

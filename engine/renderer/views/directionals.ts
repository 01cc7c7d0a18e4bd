import { FrameplanError } from '../../common/errors.js';
import { pinIfItRecurs } from '../../gpu/pin.js';
import type { DirectionalLight } from '../../scene/light.js';
import type { LayeredDirectional } from '../../scene/object-tree.js';

/** The sun, and `View.directionals`. */
export const MAX_DIRECTIONALS = 16;

const brightnessOf = ({ color, illuminance }: DirectionalLight) => illuminance * Math.max(...color);

/** The first light casts the shadows: the sun if it is on, or else the brightest. The list is never empty. */
function directionalsOf(sun: DirectionalLight, lights: readonly DirectionalLight[]): DirectionalLight[] {
  const shining = lights.filter(brightnessOf).sort((a, b) => brightnessOf(b) - brightnessOf(a));
  if (brightnessOf(sun) > 0 || shining.length === 0) shining.unshift(sun);
  if (shining.length > MAX_DIRECTIONALS) {
    throw new FrameplanError(
      'LIMIT_EXCEEDED',
      `a scene may show ${MAX_DIRECTIONALS} directional lights, its sun among them, but shows ${shining.length}`,
    );
  }
  return shining;
}

/** The directional lights of one view. It gives the same list while the scene's are unchanged. */
export class DirectionalChoice {
  private sun: DirectionalLight | undefined;
  private lights: readonly LayeredDirectional[] | undefined;
  private chosen: readonly DirectionalLight[] = [];

  constructor(private readonly layers: number) {}

  of(sun: DirectionalLight, lights: readonly LayeredDirectional[]): readonly DirectionalLight[] {
    if (sun === this.sun && lights === this.lights) return this.chosen;
    const shown = lights.flatMap(({ light, layers }) => (layers & this.layers ? light : []));
    this.chosen = pinIfItRecurs(directionalsOf(sun, shown));
    this.sun = sun;
    this.lights = lights;
    return this.chosen;
  }
}

import { pinIfItRecurs } from '../../gpu/pin.js';
import type { Environment } from '../../scene/environment.js';
import type { DirectionalLight } from '../../scene/light.js';
import type { LayeredDirectional } from '../../scene/object-tree.js';

const brightnessOf = ({ color, illuminance }: DirectionalLight) => illuminance * Math.max(...color);

const casts = ({ castShadow }: DirectionalLight) => castShadow !== false;

/** The first light casts the shadows: of those that may, the sun or else the brightest. The list is never empty. */
function directionalsOf(sun: DirectionalLight, lights: readonly DirectionalLight[]): DirectionalLight[] {
  const shining = lights.filter(brightnessOf).sort((a, b) => brightnessOf(b) - brightnessOf(a));
  if (brightnessOf(sun) > 0 || shining.length === 0) shining.unshift(sun);
  return shining.sort((a, b) => Number(casts(b)) - Number(casts(a)));
}

function sunOfMap({ map, rotation, intensity }: Environment): DirectionalLight | undefined {
  const sun = map === 'studio' ? undefined : map?.sun;
  if (!sun || intensity === 0) return undefined;
  const [x, y, z] = sun.direction;
  const [cos, sin] = [Math.cos((rotation * Math.PI) / 180), Math.sin((rotation * Math.PI) / 180)];
  return {
    direction: [cos * x + sin * z, y, cos * z - sin * x],
    color: sun.color,
    illuminance: sun.illuminance * intensity,
  };
}

/** The map's sun casts the shadows if it outshines the light that would. */
function withSunOfMap(lights: DirectionalLight[], environment: Environment): DirectionalLight[] {
  const sun = sunOfMap(environment);
  if (!sun) return lights;
  return !casts(lights[0]) || brightnessOf(sun) > brightnessOf(lights[0])
    ? [sun, ...lights.filter(brightnessOf)]
    : [...lights, sun];
}

/** The directional lights of one view. It gives the same list while the scene's are unchanged. */
export class DirectionalChoice {
  private environment: Environment | undefined;
  private lights: readonly LayeredDirectional[] | undefined;
  private chosen: readonly DirectionalLight[] = [];

  constructor(private readonly layers: number) {}

  of(environment: Environment, lights: readonly LayeredDirectional[]): readonly DirectionalLight[] {
    if (environment === this.environment && lights === this.lights) return this.chosen;
    const shown = lights.flatMap(({ light, layers }) => (layers & this.layers ? light : []));
    this.chosen = pinIfItRecurs(withSunOfMap(directionalsOf(environment.sun, shown), environment));
    this.environment = environment;
    this.lights = lights;
    return this.chosen;
  }
}

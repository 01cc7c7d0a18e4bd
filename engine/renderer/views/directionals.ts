import { FrameplanError } from '../../common/errors.js';
import type { DirectionalLight } from '../../scene/light.js';

/** The sun, and `View.directionals`. */
export const MAX_DIRECTIONALS = 16;

const brightnessOf = ({ color, illuminance }: DirectionalLight) => illuminance * Math.max(...color);

/** The first casts the shadows: the scene's sun if it shines, or else the brightest. There is always a first. */
export function directionalsOf(sun: DirectionalLight, lights: readonly DirectionalLight[]): DirectionalLight[] {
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

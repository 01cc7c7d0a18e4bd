// The orthographic shadow maps from which sky-occlusion.comp.glsl finds how much of the sky a point sees. Each looks
// down one direction at a sphere about the view.

import { mat4d } from 'wgpu-matrix';
import type { Vec3 } from '../../../common/values.js';
import type { CameraView } from '../../../scene/camera-view.js';
import { cameraOf, derived } from '../../jobs/view-values.js';
import { SKY_VIEWS, skyDistanceOf } from './sky-atlas.js';

/** A map moves in steps of this share of its width, so its cached casters last while the camera moves. */
const STEP_SHARE = 1 / 8;
/** The sine of the lowest elevation. Below it the land itself hides most of the sky. */
const LOWEST = 0.12;
const TELEPHOTO_DEGREES = 20;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A Fibonacci spiral, in which each stands for the same solid angle. */
export const skyDirections = Array.from({ length: SKY_VIEWS }, (_, index): Vec3 => {
  const height = LOWEST + ((1 - LOWEST) * (index + 0.5)) / SKY_VIEWS;
  const across = Math.sqrt(1 - height * height);
  return [across * Math.cos(index * GOLDEN_ANGLE), height, across * Math.sin(index * GOLDEN_ANGLE)];
});

const turns = skyDirections.map((direction) =>
  mat4d.lookAt([0, 0, 0], [-direction[0], -direction[1], -direction[2]], [0, 1, 0]),
);

/** An orthographic or telephoto camera stands far back from what it shows. */
function centreOf({ position, forward, focus, isOrthographic, fov }: CameraView): Vec3 {
  const ahead = isOrthographic || fov < TELEPHOTO_DEGREES ? focus : 0;
  return [position[0] + ahead * forward[0], position[1] + ahead * forward[1], position[2] + ahead * forward[2]];
}

/** `texel` is in metres. A map is as deep as it is wide. */
export const skyViewsOf = derived((values) => {
  const size = values.effects.skyOcclusion?.size ?? 0;
  const distance = skyDistanceOf(values.effects, values.surroundings);
  const stepTexels = Math.floor(size * STEP_SHARE);
  const texel = (2 * distance) / (size - stepTexels);
  const [step, radius] = [texel * stepTexels, (texel * size) / 2];
  const centre = centreOf(cameraOf(values));
  const matrices = turns.map((turn, index) => {
    // The maps step at different places, so that few lose their cache in one frame.
    const snap = (row: number) => {
      const along = turn[row] * centre[0] + turn[4 + row] * centre[1] + turn[8 + row] * centre[2];
      return (Math.round(along / step - index / SKY_VIEWS) + index / SKY_VIEWS) * step;
    };
    const [x, y, z] = [snap(0), snap(1), snap(2)];
    const projection = mat4d.ortho(x - radius, x + radius, y - radius, y + radius, radius - z, -radius - z);
    return mat4d.multiply(projection, turn, projection);
  });
  return { matrices, centre, size, distance, texel };
});

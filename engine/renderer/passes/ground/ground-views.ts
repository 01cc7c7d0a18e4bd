// The maps of a ground's shadow. They have the directions of the sky's. Workers only.

import { mat4d } from 'wgpu-matrix';
import { relativeTo } from '../../../common/values.js';
import type { Ground } from '../../../scene/environment.js';
import { derived } from '../../jobs/view-values.js';
import { GROUND_MAP_SIZE } from '../sky-occlusion/sky-atlas.js';
import { skyDirections } from '../sky-occlusion/sky-views.js';

/** How far from the ground's centre a caster may be, in its radii. */
const REACH = 8;

/**
 * A map keeps the caster that is nearest to the floor, not to the light, so that a chair's legs show under its seat.
 * The sun, if it casts shadows, has the map of the lowest direction, which gives the floor the least light.
 */
export const groundViewsOf = derived(({ surroundings, directionals: [sun], origin }) => {
  const { position, radius } = surroundings.ground as Ground;
  const centre = relativeTo(origin, position);
  const hasSun = sun.illuminance > 0 && sun.castShadow !== false && sun.direction[1] > 0;
  const matrices = skyDirections.map((own, index) => {
    const [x, y, z] = hasSun && index === 0 ? sun.direction : own;
    const turn = mat4d.lookAt([0, 0, 0], [-x, -y, -z], y > 0.99 ? [1, 0, 0] : [0, 1, 0]);
    mat4d.translate(turn, [-centre[0], -centre[1], -centre[2]], turn);
    return mat4d.multiply(mat4d.ortho(-radius, radius, -radius, radius, -REACH * radius, radius), turn, turn);
  });
  return { matrices, centre, hasSun, size: GROUND_MAP_SIZE, texel: (2 * radius) / GROUND_MAP_SIZE };
});

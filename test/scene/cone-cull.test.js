import fc from 'fast-check';
import { expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { conePlanes } from '../../dist/engine/scene/cone-cull-job.js';
import { packLightShapes } from '../../dist/engine/scene/light-shapes.js';
import { seeded } from '../support/common.js';
import { cubeScene, startEngine } from '../support/engine.js';

const RANGE = 10;
const vectors = fc.tuple(...[0, 1, 2].map(() => fc.integer({ min: -3, max: 3 })));
const directions = fc.oneof(
  fc.constantFrom([0, 1, 0], [0, -1, 0]),
  vectors.filter((vector) => vector.some(Boolean)),
);

test("a spot light's planes hold all that it reaches, and little more", () => {
  const lights = fc.record({ offset: vectors, direction: directions, angle: fc.integer({ min: 2, max: 80 }) });
  fc.assert(
    fc.property(lights, directions, ({ offset, direction, angle }, towards) => {
      const axis = vec3d.normalize(direction);
      const across = vec3d.cross(axis, towards);
      fc.pre(vec3d.length(across) > 0.01);
      const planes = conePlanes(
        packLightShapes([{ offset, direction, cone: [0, angle], intensity: 1, range: RANGE }]),
        0,
      );
      const depthInside = (along, spreads) => {
        const aside = Math.abs(along) * spreads * Math.tan((angle * Math.PI) / 180);
        const point = vec3d.addScaled(vec3d.addScaled(offset, axis, along), vec3d.normalize(across), aside);
        return Math.min(...[0, 4, 8, 12, 16].map((at) => vec3d.dot(planes.subarray(at), point) + planes[at + 3]));
      };

      expect(depthInside(1, 0.99)).toBeGreaterThan(0);
      expect(depthInside(0.99 * RANGE, 0)).toBeGreaterThan(0);
      // The corners of a square are this much farther out than its sides.
      expect(depthInside(1, 1.01 * Math.SQRT2)).toBeLessThan(0);
      expect(depthInside(-0.1, 0)).toBeLessThan(0);
      expect(depthInside(1.01 * RANGE, 0)).toBeLessThan(0);
      expect(depthInside(RANGE + 2, 0)).toBeLessThanOrEqual(-1.999);
    }),
    seeded,
  );
});

test('each shadowed light draws what it sees, and the tile of one that has gone draws nothing', async () => {
  const { scene, frame } = cubeScene(await startEngine());
  const effects = { shadows: false, spotShadows: { count: 9, size: 64 } };
  const draws = async () => (await (await frame({ view: 'lit', effects })).done).drawCalls;
  const spot = (direction) => scene.addLight({ type: 'spot', position: [0, 2, 0], direction, range: 9, cone: [9, 20] });
  scene.addLight({ type: 'point', position: [0, 0, 2] });
  const unshadowed = await draws();

  spot([1, 1, 0]);
  const facing = Array.from({ length: 6 }, () => spot([0, -1, 0]));
  expect(await draws()).toBe(unshadowed + 6);
  for (const light of facing.slice(1)) light.remove();
  expect(await draws()).toBe(unshadowed + 1);
});

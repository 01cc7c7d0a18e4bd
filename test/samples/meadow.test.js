import { createEngine } from 'frameplan';
import { expect, onTestFinished, test } from 'vitest';
import { DAY_SECONDS, hourAt, sunAt } from '../../dist/samples/meadow/day.js';
import { buildMeadow } from '../../dist/samples/meadow/meadow.js';
import { onGround } from '../../dist/samples/meadow/terrain.js';
import { pixelAt } from '../support/engine.js';

test('the cottage shades the ground to its north at noon, and at night only its windows light the ground', async () => {
  const engine = await createEngine({ workers: 2 });
  onTestFinished(() => engine.dispose());
  const scene = await buildMeadow(engine);
  const camera = scene.addCamera({ position: [0, 24, -1], lookAt: [0, 0, -1], up: [0, 0, -1], ev100: 'auto' });
  const size = [96, 96];
  // Fewer pipelines to compile.
  const effects = { antiAliasing: false, bloom: false, reflections: false };

  async function greensAt(time) {
    scene.set({ sun: { direction: sunAt(hourAt(time)) } });
    const frame = await engine.frame({ scene, camera, size, quality: 'low', effects, cut: true, readback: true });
    const picture = await frame.picture;
    const green = (x, z) => pixelAt(picture, ...engine.project(onGround(x, z), { camera, size }).map(Math.floor))[1];
    return { beforeWindow: green(5, 5.6), beforeWall: green(2.2, 5.6), behindBlindWall: green(2, -4.1) };
  }

  const noon = await greensAt(0);
  expect(noon.behindBlindWall).toBeLessThan(noon.beforeWall * 0.6);
  expect(noon.behindBlindWall, 'the sky lights the shade').toBeGreaterThan(10);

  const night = await greensAt(DAY_SECONDS);
  expect(night.beforeWindow).toBeGreaterThan(60);
  expect(night.beforeWall).toBeLessThan(night.beforeWindow / 2);
  expect(night.behindBlindWall).toBeLessThan(night.beforeWindow / 2);
});

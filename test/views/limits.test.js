import { createEngine, shapes } from 'frameplan';
import { expect, onTestFinished, test } from 'vitest';
import { rgbaAt } from './scenes.js';

test('64 views with every effect and output fit in the passes and binds of one frame', {
  timeout: 240_000,
}, async () => {
  // Validating so many passes takes several times as long, and other tests do it for each of them.
  const engine = await createEngine({ workers: 2, jobTimeoutMs: 240_000 });
  onTestFinished(() => engine.dispose());
  const scene = engine.createScene({ sky: 'daylight', sun: { direction: [1, 2, 1] }, fog: { density: 0.01 } });
  const mesh = engine.createMesh(shapes.box());
  for (const options of [{ baseColor: [1, 0, 0] }, { transmission: 1 }, { alphaMode: 'blend', opacity: 0.1 }])
    scene.add({ mesh, material: engine.createMaterial(options), position: [0, 0, options.baseColor ? 0 : -2] });
  for (const type of ['spot', 'point']) scene.addLight({ type, intensity: 1000, position: [0, 3, 0] });
  const views = Array.from({ length: 64 }, (_, index) => ({
    camera: scene.addCamera({ position: [0, 0, 3], lookAt: [0, 0, 0], ev100: 'auto' }),
    viewport: [(index % 8) * 16, (index >> 3) * 16, 16, 16],
  }));
  const size = { size: 64 };
  const effects = { shadows: size, spotShadows: size, pointShadows: size, skyOcclusion: size, dither: false };
  const outputs = ['depth', 'normal', 'id', 'motion', 'hdr'];
  const frame = await engine.frame({ scene, views, effects, outputs, size: [128, 128], readback: true });
  const picture = await frame.picture;
  const centres = views.map(({ viewport: [x, y] }) => rgbaAt(picture, x + 8, y + 8));
  expect(centres[0][0]).toBeGreaterThan(2 * centres[0][1]);
  expect(centres).toEqual(views.map(() => centres[0]));
  const depths = (await frame.viewOutputs).map(({ depth }) => depth[8 * 16 + 8]);
  expect(depths).toEqual(views.map(() => expect.closeTo(2.5)));
  const { perWorker } = await frame.done;
  expect(perWorker[0].lists + perWorker[1].lists).toBeGreaterThan(4096);
});

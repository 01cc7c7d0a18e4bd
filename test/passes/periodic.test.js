import { use } from 'frameplan';
import { expect, test } from 'vitest';
import { createStage, SIZE, shareEngine, square } from '../support/flat-stage.js';
import { measure, WHITE_NITS } from '../support/photometer.js';

const shared = shareEngine();
const shader = (name) => new URL(`../support/shaders/${name}`, import.meta.url);
const shareOf = (value, period) => (((value % period) + period) % period) / period;

test.each([
  ['at the start', 0.3, [0.01, 0.02], [2, 0.75]],
  ['after ten weeks, ten million metres out', 6_048_000.123, [10_000_000.3, -9_876_543.21], [0.7, 0.3]],
  ['where a float cannot hold the origin', 2 ** 31 + 0.4, [3e12 + 0.3, -7e11], [3, 1.1]],
])('surface functions and passes get time and place modulo a period %s', async (_, time, [x, y], given) => {
  const { engine } = shared;
  const periods = given.map(Math.fround);
  const stage = createStage(engine);
  Object.assign(stage.camera, { position: [x, y, 5], lookAt: [x, y, 0] });
  const surface = await engine.loadSurface(shader('periodic.glsl'));
  stage.add(square(), { surface, unlit: true }, { position: [x, y, 0], data: periods });
  await stage.frame({ deltaTime: time });
  const expectRight = async () => {
    const seen = await measure(engine, stage, { deltaTime: 0 });
    for (const pixel of [2, 9, 13]) {
      const offset = ((pixel + 0.5) * 2) / SIZE - 1;
      const right = [shareOf(time, periods[0]), shareOf(x + offset, periods[1]), shareOf(y - offset, periods[1])];
      const shares = [0, 1, 2].map((part) => seen(pixel, pixel, part) / WHITE_NITS);
      expect(shares).toEqual(right.map((share) => expect.closeTo(share, 2)));
    }
  };
  await expectRight();

  const pipeline = await engine.createPipeline({ name: 'periodic', compute: shader('periodic.comp.glsl') });
  const declare = (graph) => {
    const uses = { ...graph.gBuffer, ...graph.view, result: use.write(graph.replaceColor()) };
    graph.addDispatch({ name: 'periodic', pipeline, threads: [SIZE, SIZE], constants: { periods }, uses });
  };
  stage.scene.addPass({ name: 'periodic', before: 'tone map', declare });
  await expectRight();
});

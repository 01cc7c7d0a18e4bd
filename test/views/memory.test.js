import { expect, onTestFinished, test, vi } from 'vitest';
import { shareEngine } from '../support/flat-stage.js';
import { centreOf, createBooths, pictureOf, RED } from './scenes.js';

const shared = shareEngine();

/** Counts the textures and buffers that are made from now on and are still there, and the most there have been. */
function watchResources({ loop: { device } }) {
  const alive = new Set();
  const watch = { most: 0, names: () => [...alive].map(({ name }) => name) };
  for (const method of ['createTexture', 'placeTexture', 'createBuffer', 'destroy']) {
    const original = device[method].bind(device);
    const spy = vi.spyOn(device, method).mockImplementation((...args) => {
      const result = original(...args);
      if (method === 'destroy') alive.delete(args[0]);
      else watch.most = Math.max(watch.most, alive.add(result).size);
      return result;
    });
    onTestFinished(() => spy.mockRestore());
  }
  return watch;
}

test.each(['stills', 'frames'])('many %s that wait in line hold no more GPU memory than a few', async (kind) => {
  const { engine } = shared;
  const { booth, base } = createBooths(engine, { sun: { direction: [0, 0, 1], illuminance: 1 } });
  const shot = { ...base, camera: booth(RED).camera, effects: { ...base.effects, shadows: { size: 512 } } };
  const take = (options) => (kind === 'stills' ? engine.render(options) : pictureOf(engine, options));
  const watch = watchResources(engine);
  async function peakOf(count) {
    const pending = Array.from({ length: count }, (_, at) => take({ ...shot, size: [32, 31 + (at % 2)] }));
    let bytes = engine.stats.gpuMemoryBytes;
    for (const picture of pending) {
      expect(centreOf(await picture)).toEqual(RED);
      bytes = Math.max(bytes, engine.stats.gpuMemoryBytes);
    }
    return { bytes, resources: watch.most };
  }
  const few = await peakOf(6);
  const many = await peakOf(40);
  expect(many.bytes).toBeLessThanOrEqual(few.bytes);
  // Two frames in flight and a prepared one each have a buffer to read back into. A quick GPU may have had only one.
  expect(many.resources).toBeLessThanOrEqual(few.resources + 2);
});

test("a scene's views and its targets leave nothing behind", async () => {
  const { engine } = shared;
  async function visit() {
    const { scene, booth, draw, base } = createBooths(engine);
    const target = engine.createRenderTarget({ width: 8, height: 8 });
    const views = [{ camera: booth({ baseColorMap: target }).camera }, { camera: booth(RED).camera, target }];
    for (let frame = 0; frame < 2; frame++) await draw({ views, effects: { ...base.effects, antiAliasing: true } });
    scene.dispose();
    target.dispose();
    await (await engine.runPasses(() => {})).done;
  }
  await visit();
  const watch = watchResources(engine);
  await visit();
  expect(watch.most).toBeGreaterThan(0);
  expect(watch.names()).toEqual([]);
});

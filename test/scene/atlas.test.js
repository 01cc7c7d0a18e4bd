import { createImage } from 'frameplan';
import { expect, test } from 'vitest';
import { cubeScene, solidImage, startEngine } from '../support/engine.js';
import { watchPlans } from '../support/passes.js';

test.each([1, 4])(
  'pages stream and are recycled by frame number, and copy never waits, with %i frames in flight',
  async (framesInFlight) => {
    const engine = await startEngine({ framesInFlight });
    const { material, frame, centre } = cubeScene(engine);
    const atlas = engine.createAtlas({ width: 8, height: 8, pages: 3 });
    const frames = [];
    const plans = watchPlans(engine);
    for (let number = 0; number < 12; number++) {
      const texture = atlas.stream(solidImage(8, [number * 20, 0, 0]));
      if (texture) material.set({ texture });
      frames.push(frame());
      await frames.at(-1);
    }
    const shown = await Promise.all(frames.map(async (pending) => Math.round((await centre(pending))[0] / 20)));
    expect(shown).toEqual([0, 1, 2, 2, 2, 5, 6, 6, 6, 9, 10, 10]);
    const copies = plans.flatMap((plan) => plan.batches()).filter(({ queue }) => queue === 'copy');
    expect(copies.length).toBeGreaterThan(5);
    expect(copies.flatMap(({ waits }) => waits)).toEqual([]);
  },
);

test('a material keeps its texture until the last piece of the next has been sent', async () => {
  const engine = await startEngine({ uploadRingMiB: 1 });
  const { material, centre } = cubeScene(engine);
  material.set({
    texture: engine.createAtlas({ width: 256, height: 256, pages: 1 }).stream(solidImage(256, [0, 0, 255])),
  });
  expect([await centre(), await centre(), await centre()]).toEqual([
    [255, 255, 255],
    [255, 255, 255],
    [0, 0, 255],
  ]);
});

test('a page that is disposed of comes back, whether it was on its way, unused or shown', async () => {
  const engine = await startEngine({ uploadRingMiB: 1 });
  const { material, centre } = cubeScene(engine);
  const atlas = engine.createAtlas({ width: 256, height: 256, pages: 1 });
  const colorAfter = async (frames) => (await Promise.all(Array.from({ length: frames }, () => centre()))).at(-1);
  for (const [frames, isShown, color] of [
    [0, true],
    [1, true, [255, 255, 255]],
    [3, false, [255, 255, 255]],
    [3, true, [0, 0, 255]],
  ]) {
    const page = atlas.stream(solidImage(256, [0, 0, 255]));
    if (isShown) material.set({ texture: page });
    expect(await colorAfter(frames)).toEqual(color);
    page.dispose();
    page.dispose();
    expect(await colorAfter(4)).toEqual([255, 255, 255]);
  }
});

test('mips average light, not its encoding', () => {
  const { mipChain } = createImage({ width: 2, height: 1, pixels: Uint8Array.of(255, 0, 0, 255, 0, 0, 0, 0) });
  expect([...mipChain.subarray(8)]).toEqual([188, 0, 0, 128]);
});

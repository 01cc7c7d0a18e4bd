// Each origin costs a transform of every object, so views that can share one do.
import { expect, onTestFinished, test, vi } from 'vitest';
import { GpuScene } from '../../dist/engine/scene/gpu-scene.js';
import { shareEngine } from '../support/flat-stage.js';
import { BLUE, centreOf, createBooths, GREEN, inRow, RED, rgbaAt, WHITE } from './scenes.js';

const shared = shareEngine();
const FAR = 1e9;

function createPlaces() {
  const booths = createBooths(shared.engine);
  const acquire = vi.spyOn(GpuScene.prototype, 'acquire');
  onTestFinished(() => acquire.mockRestore());
  return {
    ...booths,
    originCount: () => acquire.mock.lastCall[2].length,
    cameraAt(offset, look) {
      const { camera, object, x } = booths.booth(look);
      object.set({ position: [x + offset, 0, 0] });
      return Object.assign(camera, { position: [x + offset, 0, 5], lookAt: [x + offset, 0, 0] });
    },
  };
}

test.each(['frame', 'render'])(
  '%s gives near, far, near and far views two origins, and composes in order',
  async (call) => {
    const { base, draw, cameraAt, originCount } = createPlaces();
    const colors = [RED, GREEN, BLUE, WHITE];
    const views = colors.map((color, index) => ({
      camera: cameraAt((index % 2) * FAR, color),
      viewport: [index * 4, 0, 8, 8],
    }));
    const options = { ...base, size: [20, 8], views };
    for (let frame = 0; frame < 3; frame++) {
      const picture = await (call === 'frame' ? draw(options) : shared.engine.render(options));
      expect([2, 6, 10, 14].map((x) => rgbaAt(picture, x, 4))).toEqual(colors);
      expect(originCount()).toBe(2);
    }
  },
);

test('targets and the viewports beside them share origins', async () => {
  const { draw, cameraAt, originCount } = createPlaces();
  const targets = [0, 1].map(() => shared.engine.createRenderTarget({ width: 8, height: 8 }));
  const drawn = [RED, GREEN].map((color, at) => ({ camera: cameraAt(at * FAR, color), target: targets[at] }));
  const row = inRow(
    targets.map((baseColorMap, at) => ({ camera: cameraAt(at * FAR, { baseColorMap }) })),
    [8, 8],
  );
  const picture = await draw({ ...row, views: [...row.views, ...drawn] });
  expect([4, 12].map((x) => rgbaAt(picture, x, 4))).toEqual([RED, GREEN]);
  expect(originCount()).toBe(2);
});

test('a near view waits for the far view that it shows, at the cost of an origin', async () => {
  const { draw, cameraAt, originCount } = createPlaces();
  const [first, second] = [0, 1].map(() => shared.engine.createRenderTarget({ width: 8, height: 8 }));
  const views = [
    { camera: cameraAt(0, RED), target: first },
    { camera: cameraAt(FAR, { baseColorMap: first }), target: second },
    { camera: cameraAt(0, { baseColorMap: second }) },
  ];
  expect(centreOf(await draw({ views }))).toEqual(RED);
  expect(originCount()).toBe(3);
});

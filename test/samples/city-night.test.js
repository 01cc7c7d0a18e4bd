import sharp from 'sharp';
import { expect, test } from 'vitest';
import { cityNight } from '../support/city-night.js';

const SMALL = '--preset low --objects 3000 --lights 200 --validate';

test('the picture is a lit night scene, the same for any workers, frames in flight, queues and aliasing', {
  timeout: 300_000,
}, async () => {
  const runs = [];
  for (const [workers, framesInFlight, more] of [
    [1, 1, '--async-compute off'],
    [2, 3, '--aliasing off'],
    [4, 2, '--async-compute on'],
  ]) {
    const run = await cityNight(
      `${SMALL} --headless --frames 8 --size 320x180 --workers ${workers} --frames-in-flight ${framesInFlight} ${more} --out a.png --stats a.json`,
    );
    expect(run, run.stderr).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/adapter[\s\S]*workers[\s\S]*CPU[\s\S]*GPU[\s\S]*draws/),
    });
    runs.push(run);
  }
  const [picture, ...others] = runs.map(({ read }) => read('a.png'));
  expect(others.map((other) => other.equals(picture))).toEqual([true, true]);
  const [{ mean, max, stdev }] = (await sharp(picture).stats()).channels;
  expect([mean > 10, mean < 128, max > 200, stdev > 15]).toEqual([true, true, true, true]);

  const stats = JSON.parse(runs[2].read('a.json'));
  const spread = { p50: expect.any(Number), p99: expect.any(Number) };
  expect(stats).toMatchObject({
    workers: 4,
    frames: 8,
    objects: 3000,
    lights: 200,
    dedicatedCopyQueue: expect.any(Boolean),
  });
  expect(stats).toMatchObject({
    cpuMs: spread,
    slotWaitMs: spread,
    appThreadMs: spread,
    gpuMs: spread,
    frameMs: spread,
    processorMs: expect.any(Number),
  });
  const apart = JSON.parse(runs[1].read('a.json'));
  expect([apart.transientSavedBytes, apart.transientBytes > stats.transientBytes]).toEqual([0, true]);
  expect(stats.visibleLights).toBeGreaterThan(20);
  expect(stats.perWorker.filter(({ lists }) => lists > 0).length).toBeGreaterThan(1);
  expect(Math.min(stats.instancesDrawn, stats.trianglesDrawn, stats.uploadedBytes)).toBeGreaterThan(100);
});

test('a list of workers replays the same frames and prints a scaling table', { timeout: 180_000 }, async () => {
  const { stdout, read } = await cityNight(
    `${SMALL} --frames 3 --size 65x3 --view albedo --workers 1,2 --stats a.json --out a.png`,
  );
  expect(stdout).toMatch(/workers +frame p50.*speed-up.*processor.*cull.*limit\s+1 .*1\.00x.*[CG]PU\s+2 /);
  const [first, second] = JSON.parse(read('a.json')).sweep;
  expect([second.workers, second.drawCalls, second.uploadedBytes]).toEqual([2, first.drawCalls, first.uploadedBytes]);
  expect(await sharp(read('a.png')).metadata()).toMatchObject({ width: 65, height: 3, depth: 'uchar' });
});

// Windows always has a display.
test.runIf(process.platform !== 'win32')(
  'with no display it renders headless, writes city-night.png and says so',
  async () => {
    const { stderr, read } = await cityNight(`${SMALL} --frames 1 --size 32x18 --view depth`, {
      DISPLAY: '',
      WAYLAND_DISPLAY: '',
    });
    expect(stderr).toMatch(/no display.*headless.*city-night\.png/);
    expect((await sharp(read('city-night.png')).metadata()).width).toBe(32);
  },
);

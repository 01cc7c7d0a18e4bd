import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { mat4d, vec3d } from 'wgpu-matrix';
import { runInFolder } from './run-sample.js';

// Each sample starts an engine and compiles its shaders.
vi.setConfig({ testTimeout: 180_000 });

test("the data set's depth and calibration put each masked pixel on its labelled ball", async () => {
  const { cwd } = await runInFolder('data-set', '--frames', '1');
  const read = (name) => readFileSync(join(cwd, 'data-set', name));
  const labels = JSON.parse(read('labels.json'));
  expect(labels).toHaveLength(4);
  for (const { file, intrinsics, extrinsics, objects } of labels) {
    const [depth, mask] = ['depth', 'mask'].map((kind) => read(`${file}-${kind}.pgm`).subarray(-160 * 120 * 2));
    const radii = [];
    for (let at = 0; at < 160 * 120; at++) {
      const ball = objects.find(({ name, instance }) => name === 'ball' && instance === mask.readUInt16BE(at * 2));
      if (!ball) continue;
      const { fx, fy, cx, cy } = intrinsics;
      const sight = [((at % 160) - cx) / fx, (Math.floor(at / 160) - cy) / fy, 1];
      const point = vec3d.transformMat4(
        vec3d.scale(sight, depth.readUInt16BE(at * 2) / 1000),
        mat4d.inverse(extrinsics),
      );
      radii.push(vec3d.distance(point, ball.position));
    }
    expect(radii.length).toBeGreaterThan(50);
    expect([Math.min(...radii), Math.max(...radii)]).toEqual([expect.closeTo(0.5, 1.5), expect.closeTo(0.5, 2)]);
  }
});

// Windows cannot spawn a script.
test.skipIf(process.platform === 'win32')('the video reaches a slow encoder whole', async () => {
  const encoder = fileURLToPath(new URL('slow-encoder.js', import.meta.url));
  const { cwd } = await runInFolder('video', '--frames', '3', '--ffmpeg', encoder);
  const { count, hashes } = JSON.parse(readFileSync(join(cwd, 'video.mp4')));
  expect([count, new Set(hashes).size]).toEqual([3, 3]);
  await expect(runInFolder('video', '--ffmpeg', join(cwd, 'absent'))).rejects.toThrow(/Install ffmpeg/);
});

import { expect, test } from 'vitest';
import { use } from '../../dist/engine/frame/plan/declarations.js';
import { readBuffer } from '../../dist/engine/gpu/resources.js';
import { failure } from '../support/common.js';
import { job, startLoop } from '../support/engine.js';
import { runFrame } from '../support/passes.js';

const MIB = 2 ** 20;
const noise = (length) => new Uint8Array(length).map((_, at) => Math.imul(at, 2654435761) >>> 24);

async function contentsOf(loop, buffer) {
  const readback = loop.device.createBuffer({ name: 'readback', size: buffer.size, memory: 'readback' });
  const uses = { source: use.copySource(buffer), destination: use.copyDest(readback) };
  const report = await (
    await runFrame(loop, (frame) => frame.addPass({ name: 'read', module: job('copy-buffer'), uses }))
  ).done;
  const bytes = Buffer.alloc(buffer.size);
  readBuffer(readback, 0, bytes);
  return { bytes, report };
}

test('a texture larger than the ring uploads whole, in the same number of frames however many are in flight', async () => {
  const [width, height] = [1001, 703];
  const pixels = noise(width * height * 4);
  const frameCounts = [];
  for (const framesInFlight of [1, 4]) {
    const loop = await startLoop({ uploadRingMiB: 1, framesInFlight });
    const texture = loop.device.createTexture({
      name: 'large',
      format: 'rgba8unorm',
      width,
      height,
      usage: ['sampled'],
    });
    loop.uploads.streamTexture(texture, 0, pixels);
    const frames = [];
    while (!loop.uploads.isEmpty) frames.push(await runFrame(loop));
    let picture;
    await runFrame(loop, (frame) => {
      picture = frame.readTexture(texture);
    });
    expect(Buffer.compare((await picture).pixels, pixels)).toBe(0);
    for (const { done } of frames) expect((await done).overflowBytes).toBe(0);
    frameCounts.push(frames.length);
  }
  expect(frameCounts).toEqual([22, 22]);
});

test('what must go now spills out of the ring, is counted, and leaves no block behind', async () => {
  const loop = await startLoop({ uploadRingMiB: 1, workers: 1, framesInFlight: 1 });
  const data = noise(5 * MIB);
  const buffer = loop.device.createBuffer({ name: 'large', size: data.length });
  const handleCounts = [];
  for (let round = 0; round < 2; round++) {
    loop.uploads.writeBuffer(buffer, 0, data);
    const { bytes, report } = await contentsOf(loop, buffer);
    expect(bytes.equals(data)).toBe(true);
    expect(report).toMatchObject({ uploadedBytes: 5 * MIB, overflowBytes: 4 * MIB });
    handleCounts.push(loop.device.handleCount);
  }
  // Each round leaves its readback buffer and that buffer's heap.
  expect(handleCounts[1] - handleCounts[0]).toBe(2);
});

test('overflow is capped, and an upload that a failed frame did not send goes with the next', async () => {
  const loop = await startLoop({ uploadRingMiB: 1, workers: 1 }, 2 * MIB);
  const data = noise(2 * MIB);
  const buffer = loop.device.createBuffer({ name: 'large', size: data.length });
  loop.uploads.writeBuffer(buffer, 0, data);
  expect(() => loop.uploads.writeBuffer(buffer, 0, data)).toThrow(failure('UPLOAD_OVERFLOW'));

  // The only worker runs this pass first, and it leaves no room for the upload.
  const params = { how: 'allocates', size: 2 * MIB };
  const greedy = { name: 'greedy', queue: 'copy', module: job('misbehave'), params, uses: {}, keep: true };
  await expect(runFrame(loop, (frame) => frame.addPass(greedy))).rejects.toEqual(
    failure('UPLOAD_OVERFLOW', /pass "upload"/),
  );
  await loop.flush();
  expect((await contentsOf(loop, buffer)).bytes.equals(data)).toBe(true);
});

test('thousands of writes of any size and order arrive, and the later of two wins', async () => {
  const loop = await startLoop();
  const data = noise(MIB);
  const expected = Buffer.alloc(3000 * 8 + 2 ** 17);
  const buffer = loop.device.createBuffer({ name: 'many', size: expected.length });
  const small = Array.from({ length: 3000 }, (_, index) => [((index * 7) % 3000) * 8, 8]);
  for (const [index, [offset, size]] of [[3000 * 8, 2 ** 17], ...small, [804, 8], [808, 4]].entries()) {
    const bytes = data.subarray(index * 8, index * 8 + size);
    loop.uploads.writeBuffer(buffer, offset, bytes);
    expected.set(bytes, offset);
  }
  expect((await contentsOf(loop, buffer)).bytes.equals(expected)).toBe(true);
});

test('of two writes to the same bytes the later wins, and the data is taken when it is given', async () => {
  const loop = await startLoop();
  const buffer = loop.device.createBuffer({ name: 'small', size: 8 });
  const data = Uint8Array.of(1, 1, 1, 1, 1, 1, 1, 1);
  loop.uploads.writeBuffer(buffer, 0, data);
  loop.uploads.writeBuffer(buffer, 4, data.fill(2).subarray(4));
  data.fill(3);
  expect([...(await contentsOf(loop, buffer)).bytes]).toEqual([1, 1, 1, 1, 2, 2, 2, 2]);
  expect(() => loop.uploads.writeBuffer(buffer, 4, data)).toThrow(failure('BAD_ARGUMENT', /"small"/));
});

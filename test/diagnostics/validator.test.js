// The validator in a running engine.

import { expect, onTestFinished, test } from 'vitest';
import { dropAnUpload } from '../../dist/engine/diagnostics/faults.js';
import { computePass } from '../../dist/engine/frame/plan/compute-pass.js';
import { use } from '../../dist/engine/frame/plan/declarations.js';
import { addon } from '../../dist/engine/gpu/addon.js';
import { Fence } from '../../dist/engine/gpu/fence.js';
import { readBuffer, writeBuffer } from '../../dist/engine/gpu/resources.js';
import { createEngine } from '../../dist/engine/index.js';
import { cityNight } from '../support/city-night.js';
import { failure, shader } from '../support/common.js';
import { cubeScene, job, solidImage, startEngine, startGatedEngine, startLoop } from '../support/engine.js';
import { holdPass, latestPlan, runFrame } from '../support/passes.js';

test.each([
  '--workers 1 --frames-in-flight 1',
  '--workers 2 --frames-in-flight 2 --upload-ring 1',
  '--workers 3 --frames-in-flight 3 --view normal',
  '--workers 5 --frames-in-flight 4 --preset high',
])('the city has no finding with %s', async (flags) => {
  const run = await cityNight(`--validate --headless --frames 10 --size 64x36 --objects 300 --lights 20 ${flags}`);
  expect(run.status, run.stderr).toBe(0);
});

/** Lets the GPU finish the frame, and calls `tooEarly` before the app thread has been told so. */
async function behindTheGpu(loop, pass, submit, tooEarly) {
  const gate = Fence.create(loop.device.handle, 'gate');
  holdPass(loop, pass, gate.at(1));
  const frame = await submit();
  const plan = latestPlan(loop);
  gate.signal(1);
  expect(new Fence(loop.shared.fences.graphics).wait(plan.fencePoints().graphics, 30_000)).toBe(true);
  tooEarly();
  await frame.done;
}

test('what the CPU does without evidence is refused, although the GPU has finished', async () => {
  const loop = await startLoop();
  const [source, destination] = ['upload', 'readback'].map((memory) =>
    loop.device.createBuffer({ name: memory, size: 1024, memory }),
  );
  writeBuffer(source, 0, Uint32Array.of(7));
  const uses = {
    source: use.copySource({ buffer: source, offset: 0, size: 256 }),
    destination: use.copyDest(destination),
  };
  const submit = () => runFrame(loop, (frame) => frame.addPass({ name: 'copy', module: job('copy-buffer'), uses }));
  const found = new Uint32Array(1);

  await behindTheGpu(loop, 'copy', submit, () => {
    expect(() => writeBuffer(source, 252, Uint32Array.of(8))).toThrow(failure('UPLOAD_IN_FLIGHT', /"copy" of frame 0/));
    writeBuffer(source, 256, Uint32Array.of(8));
    expect(() => readBuffer(destination, 0, found)).toThrow(failure('RESOURCE_IN_FLIGHT', /"readback" is read/));
    expect(() => loop.device.destroy(destination)).toThrow(failure('RESOURCE_IN_FLIGHT', /"readback" is destroyed/));
  });

  readBuffer(destination, 0, found);
  expect(found[0]).toBe(7);
  writeBuffer(source, 0, Uint32Array.of(8));
  loop.device.destroy(destination);
});

test("a bindless pass holds the slots of its materials' pages, and no others", async () => {
  const engine = await startGatedEngine();
  const { loop } = engine;
  const { material, frame } = cubeScene(engine);
  const atlas = engine.createAtlas({ width: 4, height: 4, pages: 2 });
  const [shown, spare] = [0, 1].map(() => atlas.stream(solidImage(4, [255, 0, 0])));
  material.set({ texture: shown });
  const other = loop.device.createTexture({
    name: 'other',
    format: 'r8unorm',
    width: 4,
    height: 4,
    usage: ['sampled'],
  });
  const submit = (view) => () => frame({ readback: false, view });

  await behindTheGpu(loop, 'G-buffer', submit('albedo'), () => {
    expect(() => loop.device.writeBindlessTexture(shown.slot, other, 0)).toThrow(
      expect.objectContaining({
        code: 'DESCRIPTOR_IN_FLIGHT',
        diagnosis: expect.objectContaining({
          frame: 0,
          resource: {
            name: 'atlas',
            lastWriter: expect.stringMatching(/^"stream" of frame 0/),
            firstReader: expect.stringMatching(/^"G-buffer" of frame 0/),
            descriptorBlock: `bindless, slot ${shown.slot}`,
          },
        }),
      }),
    );
    loop.device.writeBindlessTexture(spare.slot, other, 0);
  });

  material.set({ alphaMode: 'blend' });
  await behindTheGpu(loop, 'forward', submit('lit'), () => {
    const rewrite = () => loop.device.writeBindlessTexture(shown.slot, other, 0);
    expect(rewrite).toThrow(failure('DESCRIPTOR_IN_FLIGHT', /"forward" of frame 1/));
  });
  loop.device.writeBindlessTexture(shown.slot, other, 0);
});

async function fillTwice(loop) {
  const pipeline = await loop.createPipeline({ name: 'fill', compute: shader('fill.comp') });
  const shape = { name: 'canvas', format: 'rgba8unorm', width: 8, height: 8, usage: ['storage'] };
  const uses = { picture: use.write(loop.device.createTexture(shape)) };
  const fill = (name) => computePass({ name, queue: 'compute', pipeline, threads: [8, 8], uses });
  return runFrame(loop, (frame) => [frame.addPass(fill('first fill')), frame.addPass(fill('second fill'))]);
}

test('a finding keeps its batch from the queue, and stops the engine with its diagnosis', async () => {
  await (await fillTwice(await startLoop())).done;

  const loop = await startLoop({ fault: 'missing-uav-barrier' });
  const error = await fillTwice(loop).catch((thrown) => thrown);
  expect(error).toEqual(failure('MISSING_UAV_BARRIER', /"second fill" on the compute queue/));
  expect(error.diagnosis).toMatchObject({
    frame: 0,
    code: 'MISSING_UAV_BARRIER',
    resource: { name: 'canvas', lastWriter: '"first fill" of frame 0 (compute fence 1)' },
  });
  expect(new Fence(loop.shared.fences.compute).wait(1, 300)).toBe(false);
  await expect(runFrame(loop)).rejects.toBe(error);
});

test('the upload that `early-destroy` drops is sound while every fence is awaited', async () => {
  const loop = await startLoop();
  const before = loop.device.reservedBytes;
  loop.dispatcher.faults = { addToPrologue: dropAnUpload };
  const { uploadedBytes } = await (await runFrame(loop)).done;
  expect(uploadedBytes).toBeGreaterThan(0);
  expect(loop.device.reservedBytes).toBe(before);
});

test('engines in one process are judged apart, and with none validating no layer is left', async () => {
  const direct = { ...addon };
  const plain = await createEngine({ workers: 1 });
  onTestFinished(() => plain.dispose());
  expect(addon).toEqual(direct);

  const validated = [await startEngine({ workers: 1 }), await startEngine({ workers: 1 })];
  const scenes = [plain, ...validated].map((engine) => cubeScene(engine));
  const renderAll = async () => {
    for (const pixel of await Promise.all(scenes.map(({ centre }) => centre()))) expect(pixel).toEqual([255, 255, 255]);
  };
  await renderAll();
  await validated[0].dispose();
  scenes.splice(1, 1);
  for (let round = 0; round < 3; round++) await renderAll();
  await validated[1].dispose();
  expect(addon).toEqual(direct);
});

test('a list that is left open by the last job of its worker is named when it reaches the queue', async () => {
  const loop = await startLoop({ fault: 'unclosed-list' });
  const frame = runFrame(loop, (builder) => builder.addPass({ name: 'G-buffer', keep: true, uses: {} }));
  await expect(frame.then(({ done }) => done)).rejects.toEqual(
    failure('LIST_NOT_CLOSED', /"G-buffer" is still open when the graphics queue is given it/),
  );
});

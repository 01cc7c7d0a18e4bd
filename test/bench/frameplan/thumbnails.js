// `frameplan render` on a folder of small files, with its default flags. A frame here is one file, from .glb to .png.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { BATCH_FRAMES_IN_FLIGHT, Batch, createOrder } from '../../../dist/engine/cli/render/batch.js';
import { createModelCommand } from '../../../dist/engine/cli/render/flags.js';
import { PictureNames } from '../../../dist/engine/cli/render/picture-names.js';
import { processorTime } from '../../../dist/engine/cli/stats.js';
import { createEngine } from '../../../dist/engine/index.js';
import { writeModels } from '../work/thumbnails.js';

const SLOWEST_PASSES = 8;

const listed = (entries) => entries.map(([name, ms]) => `${name} ${ms.toFixed(2)}`).join(', ');

async function render(engine, files, folder, side) {
  const flags = createModelCommand()
    .parse([...files, `--size=${side}x${side}`], { from: 'user' })
    .opts();
  const order = createOrder(files, flags, new PictureNames(`${folder}/`, files, 1, false));
  const batch = new Batch(engine, order, new AbortController().signal);
  const { stats } = await batch.run({ frame: 0, time: 0 });
  if (order.written.size < files.length)
    throw new Error(`${order.written.size} of ${files.length} files gave a picture`);
  return { stats, spentMs: batch.spentMs, last: [...order.written].at(-1) };
}

export default async function run({ workers, adapter, count, software }) {
  const folder = mkdtempSync(join(tmpdir(), 'frameplan-thumbnails-'));
  try {
    const [files, side] = [await writeModels(folder, count), software ? 256 : 512];
    const engine = await createEngine({ workers, adapter, framesInFlight: BATCH_FRAMES_IN_FLIGHT });
    await render(engine, files.slice(0, Math.ceil(count / 3)), join(folder, 'warm-up'), side);
    const [start, processorStart, idleMark] = [performance.now(), processorTime(), performance.eventLoopUtilization()];
    const { stats, spentMs, last } = await render(engine, files, join(folder, 'pictures'), side);
    const [fileMs, processorMs] = [(performance.now() - start) / count, (processorTime() - processorStart) / count];
    const busyMs = performance.eventLoopUtilization(idleMark).active / count;
    await engine.dispose();

    const { data: pixels, info } = await sharp(last).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    const loopMs = Object.entries(spentMs).map(([step, ms]) => [step, ms / count]);
    const workersMs = stats.perWorker.reduce((sum, worker) => sum + worker.busyMs, 0) / count;
    const passes = Object.entries(stats.passMs).sort((a, b) => b[1] - a[1]);
    return {
      // The whole run's mean, with the pipeline's filling and draining.
      frameMs: { p50: fileMs, p99: stats.frameMs.p99, mean: fileMs },
      cpuMs: stats.cpuMs,
      gpuMs: stats.gpuMs,
      processorMs,
      details: {
        'the loop over the files': listed(loopMs),
        threads: listed([
          ['app busy', busyMs],
          ['of which frames', stats.appThreadMs.p50],
          ['all workers', workersMs],
        ]),
        phases: listed(Object.entries(stats.phaseMs)),
        'slowest passes': listed(passes.slice(0, SLOWEST_PASSES)),
      },
      picture: { width: info.width, height: info.height, pixels },
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

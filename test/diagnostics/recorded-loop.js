import { FlightRecorder } from '../../dist/engine/diagnostics/flight-recorder.js';
import { WARM_UP_FRAMES } from '../../dist/engine/diagnostics/spike-detector.js';
import { computePass } from '../../dist/engine/frame/plan/compute-pass.js';
import { use } from '../../dist/engine/frame/plan/declarations.js';
import { shader } from '../support/common.js';
import { job, startLoop } from '../support/engine.js';
import { runFrame } from '../support/passes.js';

/** A recorded loop, past its warm-up. In each frame one pass writes a buffer on `queue`, and graphics copies it. */
export async function recordedLoop({ queue = 'graphics', names, ...options } = {}) {
  const { writer, reader, buffer } = { writer: 'churn', reader: 'read', buffer: 'result', ...names };
  const recorder = new FlightRecorder();
  const loop = await startLoop({ listener: recorder, ...options });
  const pipeline = await loop.createPipeline({ name: 'churn', compute: shader('churn.comp') });
  const result = loop.device.createBuffer({ name: buffer, size: 256 });
  const copy = loop.device.createBuffer({ name: 'copy', size: 256 });

  const start = (configure = () => {}, groups = 1) =>
    runFrame(loop, (frame) => {
      const threads = [64 * Math.min(groups, 1024), Math.ceil(groups / 1024)];
      frame.addPass(computePass({ name: writer, queue, pipeline, threads, uses: { result: use.write(result) } }));
      const uses = { source: use.copySource(result), destination: use.copyDest(copy) };
      frame.addPass({ name: reader, module: job('copy-buffer'), uses });
      configure(frame);
    });
  async function run(...args) {
    const frame = await start(...args);
    return { number: frame.number, report: await frame.done };
  }
  for (let frame = 0; frame < WARM_UP_FRAMES; frame++) await run();
  const diagnosisOf = ({ number }) => recorder.diagnoses.find(({ frame }) => frame === number);
  return { loop, recorder, start, run, diagnosisOf };
}

/** Fills 3 MiB of upload memory on the copy queue, which a ring of 1 MiB cannot hold. */
export const overflow = (frame) =>
  frame.addPass({
    name: 'burst',
    queue: 'copy',
    module: job('misbehave'),
    params: { how: 'allocates', size: 3 * 2 ** 20 },
    uses: {},
    keep: true,
  });

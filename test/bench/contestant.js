// One contestant's run, in a process of its own, so that none inherits another's heap or compiled code.
import { writePicture } from '../../dist/engine/cli/output.js';
import { afterWarmUp, frameTimes, mean, percentiles } from '../../dist/engine/cli/stats.js';
import { benchmarks } from './benchmarks.js';

const SUMMARIES = { frameMs: frameTimes, processorMs: mean };

async function compete(job) {
  const { default: run } = await import(`./${job.module}`);
  const { picture, ...figures } = await run(job);
  if (job.picture) await writePicture(job.picture, picture);
  benchmarks[job.bench].check(picture, job);
  // The frame after the timed ones is for the picture.
  const summarize = (name, series) => (SUMMARIES[name] ?? percentiles)(afterWarmUp(series.slice(0, job.frames)));
  return Object.fromEntries(
    Object.entries(figures).map(([name, each]) => [name, Array.isArray(each) ? summarize(name, each) : each]),
  );
}

// Dawn keeps the event loop alive.
const finish = (outcome) => process.send(outcome, () => process.exit());

// This also hears of a frame whose promise nobody awaits yet.
process.on('uncaughtException', (error) => finish({ failure: error.message }));
finish(await compete(JSON.parse(process.argv[2])));

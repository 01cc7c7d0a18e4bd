// The command line of `npm run bench`.
import { mkdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { runProgram } from '../../dist/engine/cli/exit-code.js';
import { integerFlag, outputFile, workerList } from '../../dist/engine/cli/flags.js';
import { writeJson } from '../../dist/engine/cli/output.js';
import { saveFile } from '../../dist/engine/common/save-file.js';
import { listAdapters, pickAdapter } from '../../dist/engine/gpu/adapters.js';
import { resolveWorkerCount, usableCores } from '../../dist/engine/jobs/worker-count.js';
import { runScript, SetupError } from '../../scripts/setup/commands.js';
import { benchmarks, CONTESTANTS, framesFor, SHOTS } from './benchmarks.js';
import { preparePeer } from './peers.js';
import { scalingPlot } from './plot.js';
import { ratios } from './ratios.js';
import { runApart } from './run-apart.js';
import { heading, line } from './table.js';

function pictureFolder(path) {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw new InvalidArgumentError(`The folder cannot be made: ${error.message}`);
  }
  return path;
}

const command = new Command('bench')
  .description('Runs frameplan and its peers on the same adapter and the same work. Times are ms a frame.')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .addArgument(new Argument('[benchmarks...]', 'default: all').choices(Object.keys(benchmarks)))
  .option('--workers <list>', 'default: those of 1,2,4,8 that there are cores for', workerList)
  .option('--count <N>', 'how many draws, objects or files', integerFlag(1, 4_000_000))
  .option('--frames <N>', 'how many frames, of which the first third is warm-up', integerFlag(3, 1_000_000))
  .addOption(new Option('--only <contestants...>', 'default: all').choices(CONTESTANTS))
  .addOption(new Option('--shot <names...>', "the city's views; default: all but the tour").choices([...SHOTS, 'tour']))
  .option('--stream <MiB>', 'the city also streams this much texture a frame', integerFlag(1, 64))
  .option('--adapter <name|index>', 'part of a name, or an index', (text) => (/^\d+$/.test(text) ? Number(text) : text))
  .option('--timeout <seconds>', 'fail a run that takes longer', integerFlag(1, 86_400))
  .option('--no-install', 'use the peers as they are, on a host that cannot install or build them')
  .option('--json <file>', 'write the rows', outputFile)
  .option('--plot <file.svg>', "write how frameplan's time falls with its workers", outputFile)
  .option('--pictures <folder>', 'write the last frame of each run', pictureFolder)
  .parse();

const flags = command.opts();
const chosen = command.args.length > 0 ? [...new Set(command.args)] : Object.keys(benchmarks);
const contestantsOf = (bench) => benchmarks[bench].contestants.filter(({ name }) => flags.only?.includes(name) ?? true);
if (chosen.flatMap(contestantsOf).length === 0) {
  command.error(`error: ${flags.only.join(' or ')} takes no part in ${chosen.join(' or ')}`);
}
if (flags.stream && !chosen.includes('city')) command.error('error: --stream is for the city alone');
if (flags.shot && !chosen.some((bench) => benchmarks[bench].hasShots))
  command.error('error: --shot is for city and rays alone');
if (flags.count < 200 && chosen.some((bench) => bench !== 'thumbnails'))
  command.error('error: --count must be 200 or more, except for thumbnails');
const workerCounts = flags.workers ?? [1, 2, 4, 8].filter((workers) => workers <= usableCores());

/** Contestants with the same work run one after another, so that they meet the host in the same state. */
function* runsOf(bench, software) {
  const { counts, hasShots } = benchmarks[bench];
  for (const count of flags.count ? [flags.count] : counts[software ? 'software' : 'gpu']) {
    for (const shot of hasShots ? (flags.shot ?? SHOTS) : [undefined]) {
      for (const entry of contestantsOf(bench)) {
        const { name: contestant, way, module, threaded } = entry;
        const frames = flags.frames ?? framesFor(bench, entry, count, software);
        for (const workers of threaded ? workerCounts.map((each) => resolveWorkerCount(each)) : [1]) {
          yield { module, row: { bench, count, shot, contestant, way, workers, frames } };
        }
      }
    }
  }
}

/** Returns the row with its figures, or with a `failure`. */
async function runContestant(adapter, module, row) {
  const software = adapter.kind === 'software';
  const name = [row.bench, row.count, row.shot, row.contestant, row.way, row.workers].filter(Boolean).join('-');
  const job = {
    ...row,
    module,
    size: software ? [480, 270] : [1920, 1080],
    adapter: adapter.name,
    software,
    streamMiB: flags.stream,
    picture: flags.pictures && join(flags.pictures, `${name}.png`),
  };
  return { ...row, ...(await runApart(job, flags.timeout)) };
}

async function runAll() {
  const adapter = pickAdapter(listAdapters(), flags.adapter);
  const hardware = `${adapter.name} (${adapter.backend}), ${usableCores()} cores of ${cpus()[0].model}`;
  const rows = [];
  console.log(`${hardware}, Node ${process.versions.node}\n\n${heading}`);
  for (const { module, row } of chosen.flatMap((bench) => [...runsOf(bench, adapter.kind === 'software')])) {
    if (flags.install) preparePeer(row.contestant);
    rows.push(await runContestant(adapter, module, row));
    console.log(line(rows.at(-1)));
    // After every row, so that an interruption loses nothing.
    if (flags.json) await writeJson(flags.json, rows);
  }
  console.log(['', ...ratios(rows)].join('\n'));
  const measured = rows.filter(({ failure }) => !failure);
  if (flags.plot) await saveFile(flags.plot, scalingPlot(measured, hardware));
  if (measured.length < rows.length)
    throw new SetupError(`${rows.length - measured.length} of ${rows.length} runs failed`);
}

// The one prints the engine's errors, and the other those of the peers.
await runProgram(() => runScript(runAll));

// `frameplan doctor --self-test`: runs checks.ts on every back end and adapter, and writes a report.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { release } from 'node:os';
import { text } from 'node:stream/consumers';
import { saveFile } from '../../common/save-file.js';
import type { Adapter, BackendName } from '../../gpu/adapters.js';
import { addon } from '../../gpu/addon.js';
import { withoutPersonalPaths } from './anonymize.js';
import { checks } from './checks.js';
import type { AdapterJob, AdapterMessage } from './messages.js';

/** For one check, which may have to compile its shaders on a software adapter. */
const PATIENCE_MS = 180_000;
const MAX_KEPT_STDERR = 2000;

interface AdapterReport extends Adapter {
  device?: AdapterMessage['opened'];
  /** 'pass', or what went wrong. */
  results: Record<string, string>;
  warnings: string[];
}

function note(report: AdapterReport, name: string, failure?: string): void {
  report.results[name] = failure ?? 'pass';
  console.log(failure ? `  FAIL  ${name}: ${failure.split('\n')[0]}` : `  pass  ${name}`);
}

/** Returns how the process ended, which explains whatever it left undone. */
async function runProcess(file: string, argument: string, hear: (message: AdapterMessage) => void): Promise<string> {
  const child = fork(new URL(file, import.meta.url), [argument], { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  const watchdog = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS);
  child.on('message', (message: AdapterMessage) => {
    watchdog.refresh();
    hear(message);
  });
  const [[code, signal], stderr] = await Promise.all([
    once(child, 'close'),
    text(child.stderr as NodeJS.ReadableStream),
  ]);
  clearTimeout(watchdog);
  const ending = child.killed ? 'hung' : `ended with ${signal ?? `exit code ${code}`}`;
  return `the process ${ending}\n${stderr.slice(-MAX_KEPT_STDERR)}`.trim();
}

/** Runs the checks until one fails. */
async function runChecks(report: AdapterReport, names: string[]): Promise<void> {
  const job: AdapterJob = { backend: report.backend, adapter: report.index, names };
  let failure: string | undefined;
  const ending = await runProcess('adapter-process.js', JSON.stringify(job), (message) => {
    report.device ??= message.opened;
    failure ??= message.failure;
    if (message.passed) note(report, message.passed);
    if (message.warning && !report.warnings.includes(message.warning)) report.warnings.push(message.warning);
  });
  const unfinished = names.filter((name) => !report.results[name]);
  // Where no engine starts, every check fails alike.
  for (const name of report.device ? unfinished.slice(0, 1) : unfinished) note(report, name, failure ?? ending);
}

async function testAdapter(adapter: Adapter): Promise<AdapterReport> {
  const report: AdapterReport = { ...adapter, results: {}, warnings: [] };
  const { backend, index, name, driver, missing } = adapter;
  console.log(`${backend} ${index}: ${name}, driver ${driver}${missing && `, skipped: it lacks ${missing}`}`);
  const remaining = () => Object.keys(checks).filter((check) => !report.results[check]);
  while (!missing && remaining().length > 0) await runChecks(report, remaining());
  if (report.device?.validating === false) console.log("  note  the API's validation layer is not installed");
  for (const warning of report.warnings) console.log(`  note  ${warning.split('\n')[0]}`);
  return report;
}

/** Returns whether some adapter ran the checks, and none failed any. */
export async function runSelfTest(file: string, only?: BackendName): Promise<boolean> {
  const adapters: AdapterReport[] = [];
  const unavailable: Record<string, string> = {};
  let hasCrashed = false;
  for (const backend of only ? [only] : (addon.listBackends() as BackendName[])) {
    const listing: AdapterMessage = {};
    const ending = await runProcess('listing-process.js', backend, (message) => Object.assign(listing, message));
    for (const adapter of listing.adapters ?? []) adapters.push(await testAdapter(adapter));
    if (listing.adapters) continue;
    hasCrashed ||= !listing.unavailable;
    unavailable[backend] = listing.unavailable ?? `while listing adapters, ${ending}`;
    console.log(`${backend}: ${listing.unavailable ? 'skipped' : 'FAIL'}: ${unavailable[backend].split('\n')[0]}`);
  }
  const results = adapters.flatMap((adapter) => Object.values(adapter.results));
  const passed = !hasCrashed && results.length > 0 && results.every((result) => result === 'pass');
  const { version } = createRequire(import.meta.url)('../../../../package.json');
  const system = `${process.platform}-${process.arch} ${release()}`;
  const report = { frameplan: version, node: process.version, system, passed, adapters, unavailable };
  const anonymous = (_: string, value: unknown) => (typeof value === 'string' ? withoutPersonalPaths(value) : value);
  await saveFile(file, `${JSON.stringify(report, anonymous, 2)}\n`);
  console.log(`\nThe self-test ${passed ? 'passed' : 'failed'}. Its report is in ${file}.`);
  return passed;
}

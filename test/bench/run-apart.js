import { fork } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** Runs a contestant in a process of its own. Returns its figures, or a `failure`. */
export async function runApart(job, timeoutSeconds) {
  const start = performance.now();
  const child = fork(new URL('contestant.js', import.meta.url), [JSON.stringify(job)], {
    stdio: ['ignore', 'inherit', 'pipe', 'ipc'],
    timeout: timeoutSeconds && timeoutSeconds * 1000,
  });
  let outcome;
  child.on('message', (message) => {
    outcome = message;
  });
  const [[code, signal], warnings] = await Promise.all([once(child, 'close'), text(child.stderr)]);
  const ending = child.killed ? 'ran out of time' : `ended with ${signal ?? `exit code ${code}`}`;
  outcome ??= { failure: `its process ${ending}` };
  // Dawn warns at every start, which would bury the table.
  if (outcome.failure) process.stderr.write(warnings);
  return { ...outcome, runMs: Math.round(performance.now() - start) };
}

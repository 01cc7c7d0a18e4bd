import { CommanderError } from 'commander';
import { FrameplanError } from '../common/errors.js';
import { tell } from './terminal.js';

export const [DONE, FAILED, BAD_USAGE, NOT_AS_AUTHORED, INTERRUPTED] = [0, 1, 2, 3, 130];

function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
}

/** Turns what `steps` throws into a message and an exit code. The engine's own errors need no stack trace. */
export async function runProgram(steps: () => Promise<unknown>): Promise<void> {
  // A reader such as `head` may leave early, and the work goes on without it.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', ignoreClosedPipe);
  try {
    await steps();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? DONE : BAD_USAGE; // Commander has printed it.
    } else {
      if (error instanceof FrameplanError) tell(error.message);
      else console.error(error);
      process.exitCode = FAILED;
    }
  }
}

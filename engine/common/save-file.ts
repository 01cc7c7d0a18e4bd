import { randomUUID } from 'node:crypto';
import { chmod, lstat, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FrameplanError } from './errors.js';

// The packages for this hook the process's signals, which belong to the user's program.
async function replace(path: string, contents: string | Uint8Array): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  const entry = old ?? (await lstat(path).catch(() => undefined));
  // A device, a pipe, or a link to a file that does not exist yet cannot be replaced.
  if (entry && !entry.isFile()) return writeFile(path, contents);
  const target = old ? await realpath(path) : path;
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    await writeFile(draft, contents);
    if (old) await chmod(draft, old.mode);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Writes a file whole or not at all. */
export const saveFile = (path: string | URL, contents: string | Uint8Array): Promise<void> =>
  replace(path instanceof URL ? fileURLToPath(path) : path, contents).catch((cause: Error) => {
    throw new FrameplanError('WRITE_FAILED', `could not write ${path}: ${cause.message}`, { cause });
  });

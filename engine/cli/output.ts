import { writeFile } from 'node:fs/promises';
import { FrameplanError } from '../common/errors.js';
import type { Picture } from '../frame/app/readback.js';
import { Still } from '../renderer/still.js';

export async function writeOutput(path: string, contents: string | Uint8Array): Promise<void> {
  await writeFile(path, contents).catch((cause: Error) => {
    throw new FrameplanError('WRITE_FAILED', `could not write ${path}: ${cause.message}`, { cause });
  });
}

export const writeJson = (path: string, value: unknown) => writeOutput(path, `${JSON.stringify(value, null, 2)}\n`);

export const writePng = (path: string, picture: Picture) => new Still(picture).save(path);

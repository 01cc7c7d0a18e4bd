import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';

/** Runs a sample in a folder that lasts for the test. */
export async function runInFolder(name, ...flags) {
  const cwd = mkdtempSync(join(tmpdir(), 'sample '));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const main = fileURLToPath(new URL(`../../dist/samples/${name}/main.js`, import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [main, ...flags], { cwd });
  return { cwd, stdout };
}

/** Gives what the sample printed, and counts the pixels of its picture, or of a rectangle, that pass a test. */
export async function runSample(name, ...flags) {
  const { cwd, stdout } = await runInFolder(name, ...flags);
  const picture = sharp(readFileSync(join(cwd, `${name}.png`)))
    .removeAlpha()
    .raw();
  const counterOf = (bytes) => (passes) =>
    bytes.filter((red, at) => at % 3 === 0 && passes(red, bytes[at + 1], bytes[at + 2])).length;
  const countIn = async ([left, top, width, height], passes) =>
    counterOf(await picture.clone().extract({ left, top, width, height }).toBuffer())(passes);
  return { stdout, count: counterOf(await picture.toBuffer()), countIn };
}

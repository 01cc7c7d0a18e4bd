import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { saveFile } from '../../dist/engine/common/save-file.js';
import { redSquare } from '../assets/gltf-file.js';
import { scratchFolder } from '../scripts/scratch.js';

const MAIN = fileURLToPath(new URL('../../dist/engine/cli/main.js', import.meta.url));
const posixTest = test.skipIf(process.platform === 'win32');

test('a save replaces the old file, and one that fails part-way leaves it whole', async () => {
  const folder = scratchFolder({ 'a.png': 'first' });
  const path = join(folder, 'a.png');
  await saveFile(path, 'second');
  function* failing() {
    yield 'th';
    throw new Error('no space left');
  }
  await expect(saveFile(path, failing())).rejects.toMatchObject({
    code: 'WRITE_FAILED',
    message: expect.stringMatching(/no space/),
  });
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['a.png'], 'second']);
});

posixTest("a save follows a link, and keeps the file's permissions", async () => {
  const folder = scratchFolder({ 'a.png': 'first' });
  const [path, link] = [join(folder, 'a.png'), join(folder, 'link.png')];
  const { mode } = statSync(path);
  symlinkSync(path, link);
  await saveFile(link, 'second');
  expect([lstatSync(link).isSymbolicLink(), statSync(path).mode]).toEqual([true, mode]);
  expect(readFileSync(path, 'utf8')).toBe('second');
});

posixTest('a save makes the file that a link waits for', async () => {
  const folder = scratchFolder({});
  symlinkSync('a.png', join(folder, 'link.png'));
  await saveFile(join(folder, 'link.png'), 'first');
  expect(readFileSync(join(folder, 'a.png'), 'utf8')).toBe('first');
});

posixTest('a batch that Ctrl+C cuts short exits with 130', async () => {
  const cwd = scratchFolder({ 'a.glb': redSquare().glb() });
  const flags = ['--out=%05d.png', '--frames=50000', '--size=16x16', '--view=albedo', '--workers=1'];
  const child = spawn(process.execPath, [MAIN, 'render', 'a.glb', ...flags], { cwd, stdio: 'ignore' });
  await vi.waitUntil(() => existsSync(join(cwd, '00001.png')), { timeout: 50_000 }).finally(() => child.kill('SIGINT'));
  expect(await once(child, 'close')).toEqual([130, null]);
});

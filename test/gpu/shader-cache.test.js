import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeEach, expect, test, vi } from 'vitest';
import { cacheFolder } from '../../dist/engine/common/cache-folder.js';
import { cached } from '../../dist/engine/gpu/shader-cache.js';

let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'shader cache '));
  for (const name of ['XDG_CACHE_HOME', 'LOCALAPPDATA']) vi.stubEnv(name, home);
  return () => rmSync(home, { recursive: true });
});

const code = new Uint32Array(4096).fill(7);

test.each([
  ['cut short', (path) => truncateSync(path, 100)],
  ['empty', (path) => truncateSync(path, 0)],
  ['overwritten in the middle', (path) => writeFileSync(path, 'x'.repeat(200), { flag: 'r+' })],
])('an entry that is %s is compiled again, once', (_, damage) => {
  const compile = vi.fn(() => code);
  cached('key', compile);
  damage(join(cacheFolder('shaders'), readdirSync(cacheFolder('shaders'))[0]));
  expect([cached('key', compile), cached('key', compile)]).toEqual([code, code]);
  expect(compile).toHaveBeenCalledTimes(2);
});

test('a cache that cannot be written costs only time', () => {
  // A file where the folder should be stops root too, which permissions do not.
  writeFileSync(join(home, 'frameplan'), '');
  const compile = vi.fn(() => code);
  expect([cached('key', compile), cached('key', compile)]).toEqual([code, code]);
  expect(compile).toHaveBeenCalledTimes(2);
});

test('processes that fill one cache at once all read whole entries, and leave no drafts', async () => {
  const program = `
    import { cached } from '${new URL('../../dist/engine/gpu/shader-cache.js', import.meta.url)}';
    let right = 0;
    for (let key = 0; key < 200; key++) right += cached(\`\${key}\`, () => new Uint8Array(1e5).fill(key)).at(-1) === key;
    console.log(String(right));`;
  const runs = [1, 2, 3].map(() => promisify(execFile)(process.execPath, ['--input-type=module', '-e', program]));
  expect((await Promise.all(runs)).map(({ stdout }) => Number(stdout))).toEqual([200, 200, 200]);
  expect(readdirSync(cacheFolder('shaders'))).toHaveLength(200);
});

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { cacheFolder, softwareDriverManifest } from '../../dist/engine/common/cache-folder.js';
import { scratchFolder } from '../scripts/scratch.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const MAIN = 'dist/engine/cli/main.js';

const node = (args, env) => spawnSync(process.execPath, args, { env: { ...process.env, ...env }, encoding: 'utf8' });
const frameplan = (args, env) => node([join(root, MAIN), ...args], env);

test('a subcommand gets the flags that follow it, and sets the exit code', () => {
  expect(frameplan(['city-night', '--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('--seed') });
  expect(frameplan(['city-night', '--seed', 'x'])).toMatchObject({ status: 2, stderr: expect.stringMatching(/seed/) });
  expect(frameplan(['docter'])).toMatchObject({ status: 2, stderr: expect.stringContaining('doctor?') });
  expect(frameplan([])).toMatchObject({ status: 2, stderr: expect.stringMatching(/city-night.*doctor/s) });
});

test('doctor names the adapter that an engine would use', () => {
  const stdout = expect.stringMatching(/^ok +device +opens on (vulkan|d3d12) \d.*can render/ms);
  expect(frameplan(['doctor'])).toMatchObject({ status: 0, stdout });
});

describe.runIf(process.platform === 'linux')('doctor and the software driver', () => {
  /** The Vulkan loader looks for the system's drivers in these folders. */
  function withoutDrivers() {
    const empty = scratchFolder();
    const folders = ['XDG_CONFIG_HOME', 'XDG_CONFIG_DIRS', 'XDG_DATA_HOME', 'XDG_DATA_DIRS', 'XDG_CACHE_HOME'];
    const chosenDrivers = { VK_DRIVER_FILES: undefined, VK_ICD_FILENAMES: undefined, VK_ADD_DRIVER_FILES: undefined };
    return { ...chosenDrivers, ...Object.fromEntries(folders.map((name) => [name, empty])) };
  }

  test('with no driver, it says how to get one', () => {
    const stdout = expect.stringMatching(/^missing +device .*\n.*frameplan doctor --fix/m);
    expect(frameplan(['doctor'], withoutDrivers())).toMatchObject({ status: 1, stdout, stderr: '' });
  });

  // A machine with a GPU has never fetched the driver.
  test.runIf(existsSync(softwareDriverManifest()))('the cached driver is found, even from a worker thread', () => {
    const worker = `import('frameplan/gpu').then(async ({ openGpu }) => (await openGpu()).dispose())`;
    const program = `new worker_threads.Worker(${JSON.stringify(worker)}, { eval: true })`;
    const env = withoutDrivers();
    expect(node(['--eval', program], env).stderr).toContain('BACKEND_UNAVAILABLE');
    env.XDG_CACHE_HOME = dirname(cacheFolder());
    expect(node(['--eval', program], env)).toMatchObject({ status: 0, stderr: '' });
  });

  test('with no addon, it says how to build one', () => {
    const copy = scratchFolder();
    for (const path of ['dist/engine', 'package.json']) cpSync(join(root, path), join(copy, path), { recursive: true });
    symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'));
    const stdout = expect.stringMatching(/^missing +addon .*\n.*frameplan doctor --fix/m);
    expect(node([join(copy, MAIN), 'doctor'])).toMatchObject({ status: 1, stdout, stderr: '' });
  });
});

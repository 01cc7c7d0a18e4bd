import { execFile } from 'node:child_process';
import {
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { cacheFolder } from '../../dist/engine/common/cache-folder.js';
import { listAdapters } from '../../dist/engine/gpu/adapters.js';
import { addLayer, addon } from '../../dist/engine/gpu/addon.js';
import { DiskCache } from '../../dist/engine/gpu/shaders/disk-cache.js';
import { cached } from '../../dist/engine/gpu/shaders/shader-cache.js';
import { bareDevice } from '../support/bare-device.js';
import { quadDesc } from '../support/shapes.js';

// The software driver is found in the real cache folder, so load it before the tests move that.
listAdapters();

let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'shader cache '));
  for (const name of ['XDG_CACHE_HOME', 'LOCALAPPDATA']) vi.stubEnv(name, home);
  // Mesa would write a cache of its own there, on a thread that outlives the test.
  vi.stubEnv('MESA_SHADER_CACHE_DISABLE', 'true');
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
    import { cached } from '${new URL('../../dist/engine/gpu/shaders/shader-cache.js', import.meta.url)}';
    let right = 0;
    for (let key = 0; key < 200; key++) right += cached(\`\${key}\`, () => new Uint8Array(1e5).fill(key)).at(-1) === key;
    console.log(String(right));`;
  const runs = [1, 2, 3].map(() => promisify(execFile)(process.execPath, ['--input-type=module', '-e', program]));
  expect((await Promise.all(runs)).map(({ stdout }) => Number(stdout))).toEqual([200, 200, 200]);
  expect(readdirSync(cacheFolder('shaders'))).toHaveLength(200);
});

const filesIn = (folder) => readdirSync(cacheFolder(folder)).map((name) => cacheFolder(folder, name));

test("a whole entry under another's name is a miss", () => {
  const cache = new DiskCache('test', 2 ** 20);
  for (const key of ['a', 'b']) cache.write(key, Buffer.from(key));
  copyFileSync(...filesIn('test'));
  expect(['a', 'b'].filter((key) => cache.read(key))).toHaveLength(1);
});

test('a full cache loses the entries and drafts that were used least recently, and no other files', () => {
  const cache = new DiskCache('test', 350_000);
  const write = (key) => cache.write(key, new Uint8Array(100_000));
  for (const key of ['a', 'b', 'c']) write(key);
  const [draft, other] = [`${filesIn('test')[0]}.draft`, cacheFolder('test', 'notes.txt')];
  for (const path of [draft, other]) writeFileSync(path, 'x');
  for (const path of filesIn('test')) utimesSync(path, 1000, 1000);
  cache.read('b');
  for (const key of ['d', 'e']) write(key);
  expect([...'abcde'].filter((key) => cache.read(key))).toEqual(['b', 'd', 'e']);
  expect(filesIn('test')).toContain(other);
  expect(filesIn('test')).not.toContain(draft);
});

const fill = { name: 'fill', compute: new URL('../support/shaders/fill.comp.glsl', import.meta.url).href };

describe.each([
  ['compute', fill, 'createComputePipeline'],
  ['graphics', quadDesc, 'createGraphicsPipeline'],
])('a %s pipeline', (_, desc, create) => {
  /**
   * Notes the cache data that each creation is given. Software drivers' data is a header or nothing, so the layer
   * stands in for a driver whose data is `driver.data`.
   */
  function watchDriver() {
    const driver = { id: 1, data: 'compiled', given: [], refuses: undefined };
    onTestFinished(
      addLayer((next) => ({
        pipelineCacheId: () => Uint8Array.of(driver.id),
        pipelineCacheData: () => Buffer.from(driver.data),
        [create](device, { cacheData, ...rest }) {
          driver.given.push(cacheData?.toString());
          if (cacheData && cacheData.toString() === driver.refuses) throw new Error('a stale blob');
          return next[create](device, rest);
        },
      })),
    );
    return driver;
  }

  test("is made again on another device from the real driver's data", () => {
    const given = [];
    const note = (next) => (device, desc) => given.push(desc.cacheData && [...desc.cacheData]) && next(device, desc);
    onTestFinished(addLayer((next) => ({ [create]: note(next[create]) })));
    const first = bareDevice();
    const data = [...addon.pipelineCacheData(first.pipeline(desc).handle)];
    bareDevice().pipeline(desc);
    // A Vulkan cache starts with the length and version of its header. Wine gives no blobs.
    if (first.device.adapter.backend === 'vulkan') expect(data.slice(0, 8)).toEqual([32, 0, 0, 0, 1, 0, 0, 0]);
    expect(given).toEqual([undefined, data.length > 0 ? data : undefined]);
  });

  test.each([
    ['cut short', (path) => truncateSync(path, 36)],
    ['empty', (path) => truncateSync(path, 0)],
    ['changed', (path) => writeFileSync(path, readFileSync(path).fill(0, 34, 35))],
    ["another program's", (path) => writeFileSync(path, 'x'.repeat(200))],
  ])('keeps a file that is %s from the driver, and replaces it', (_, damage) => {
    const [gpu, driver] = [bareDevice(), watchDriver()];
    gpu.pipeline(desc);
    damage(filesIn('pipelines')[0]);
    gpu.pipeline(desc);
    gpu.pipeline(desc);
    expect(driver.given).toEqual([undefined, undefined, 'compiled']);
  });

  test("gets no other driver's data, and no other pipeline's", () => {
    const [gpu, driver] = [bareDevice(), watchDriver()];
    gpu.pipeline(desc);
    gpu.pipeline(desc.compute ? { ...desc, defines: { OTHER: 1 } } : { ...desc, blend: 'additive' });
    driver.id = 2;
    gpu.pipeline(desc);
    driver.id = 1;
    gpu.pipeline(desc);
    expect(driver.given).toEqual([undefined, undefined, undefined, 'compiled']);
  });

  test('is made without data that the driver refuses, which is then replaced', () => {
    const [gpu, driver] = [bareDevice(), watchDriver()];
    gpu.pipeline(desc);
    Object.assign(driver, { refuses: 'compiled', data: 'newer' });
    gpu.pipeline(desc);
    gpu.pipeline(desc);
    expect(driver.given).toEqual([undefined, 'compiled', undefined, 'newer']);
  });

  test('is made when the cache cannot be written', () => {
    writeFileSync(join(home, 'frameplan'), '');
    const [gpu, driver] = [bareDevice(), watchDriver()];
    expect([gpu.pipeline(desc).name, gpu.pipeline(desc).name]).toEqual([desc.name, desc.name]);
    expect(driver.given).toEqual([undefined, undefined]);
  });
});

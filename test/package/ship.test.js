import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { build } from 'rolldown';
import { afterAll, expect, test } from 'vitest';
import { ship } from '../../dist/engine/cli/ship/ship.js';
import { root } from '../../scripts/setup/folders.js';

const scratch = mkdtempSync(join(tmpdir(), 'frameplan-ship-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** A project whose packages are stand-ins. `changes` adds files, or with null removes them. */
function createProject(changes = {}) {
  const project = mkdtempSync(join(scratch, 'project-'));
  const files = {
    'package.json': { dependencies: { frameplan: '*', a: '*', buffer: '*' }, devDependencies: { tool: '*' } },
    'main.js': '',
    'assets/level.json': '',
    'node.exe': '',
    'node_modules/frameplan/package.json': { name: 'frameplan', dependencies: { 'cmake-js': '*', images: '*' } },
    'node_modules/frameplan/prebuilds/win32-x64/frameplan.node': '',
    'node_modules/images/package.json': { name: 'images', optionalDependencies: { win: '*', linux: '*', mac: '*' } },
    'node_modules/win/package.json': { os: ['win32'] },
    'node_modules/linux/package.json': { os: ['linux'] },
    'node_modules/cmake-js/package.json': {},
    'node_modules/tool/package.json': {},
    'node_modules/buffer/package.json': { version: '2' },
    'store/a/package.json': { dependencies: { buffer: '*' } },
    'store/node_modules/buffer/package.json': { version: '1' },
    ...changes,
  };
  for (const [path, contents] of Object.entries(files).filter(([, contents]) => contents !== null)) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), JSON.stringify(contents));
  }
  symlinkSync(join(project, 'store/a'), join(project, 'node_modules/a'), 'junction');
  return project;
}

const shipForWindows = (project, paths = ['main.js'], out = 'out') =>
  ship(project, paths, join(project, out), { os: 'win32', cpu: 'x64', node: join(project, 'node.exe') });

test('each package finds the version that it had, and only what runs on the target is shipped', async () => {
  const project = createProject();
  await shipForWindows(project, ['main.js', 'assets']);
  const app = join(project, 'out/app');
  expect(readdirSync(app).sort()).toEqual(['assets', 'main.js', 'node.exe', 'node_modules', 'package.json']);
  expect(readdirSync(join(app, 'node_modules')).sort()).toEqual(['a', 'buffer', 'frameplan', 'images', 'win']);
  const versionSeenBy = (file) => createRequire(join(app, file))('buffer/package.json').version;
  expect([versionSeenBy('main.js'), versionSeenBy('node_modules/a/index.js')]).toEqual(['2', '1']);
});

test.each([
  [false, {}],
  [true, { 'store/a/package.json': { dependencies: { three: '*' } }, 'store/node_modules/buffer/package.json': null }],
])(
  'the reader of OpenEXR loads, and three.js is shipped whole only for another dependent (%s)',
  async (isWhole, changes) => {
    const engine = { name: 'frameplan', dependencies: { three: '*' } };
    const project = createProject({ 'node_modules/frameplan/package.json': engine, ...changes });
    symlinkSync(join(root, 'node_modules/three'), join(project, 'node_modules/three'), 'junction');
    await shipForWindows(project);
    const cwd = join(project, 'out/app');
    expect(readdirSync(join(cwd, 'node_modules/three')).includes('src')).toBe(isWhole);
    const load = "import('three/addons/loaders/EXRLoader.js').then(({ EXRLoader }) => console.log(EXRLoader.name))";
    expect(spawnSync(process.execPath, ['-e', load], { cwd, encoding: 'utf8' }).stdout.trim()).toBe('EXRLoader');
  },
);

test.each([
  [/images is installed for another system.*\n.*--os=win32/, { 'node_modules/win/package.json': null }],
  [/frameplan needs images, which is not installed/, { 'node_modules/images/package.json': null }],
  [/has no addon for win32-x64/, { 'node_modules/frameplan/prebuilds/win32-x64/frameplan.node': null }],
  [/does not depend on frameplan/, { 'package.json': {} }],
  [/no such file/, {}, ['mian.js']],
  [/outside the project/, {}, ['main.js', '..']],
  [/not the whole project/, {}, ['main.js', '.']],
  [/--out is inside it/, {}, ['main.js', 'assets'], 'assets/out'],
  [/assets exists/, {}, ['main.js'], 'assets'],
])('shipping refuses with %s, and writes nothing', async (message, changes, paths, out) => {
  const project = createProject(changes);
  const before = readdirSync(project, { recursive: true });
  await expect(shipForWindows(project, paths, out)).rejects.toThrow(message);
  expect(readdirSync(project, { recursive: true })).toEqual(before);
});

test.each([
  ['esm', false, 'index.js', 'mjs'],
  ['esm', true, 'index.js', 'mjs'],
  ['cjs', false, 'gpu/index.js', 'cjs'],
])('a bundle in %s, split: %s, says to leave the package out', async (format, codeSplitting, entry, extension) => {
  const dir = mkdtempSync(join(scratch, 'bundle-'));
  const file = join(dir, `main.${extension}`);
  const output = {
    dir,
    format,
    codeSplitting,
    entryFileNames: `main.${extension}`,
    chunkFileNames: `[hash].${extension}`,
  };
  await build({ input: join(root, 'dist/engine', entry), platform: 'node', logLevel: 'silent', output });
  expect(spawnSync(process.execPath, [file], { encoding: 'utf8' }).stderr).toMatch(/BUNDLED: .*\n.*as external/);
});

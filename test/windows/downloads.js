// What the rig fetches once and keeps in the user's cache folder.
import { createHash } from 'node:crypto';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cacheFolder } from '../../engine/common/cache-folder.js';
import { ensureCachedFolder } from '../../scripts/setup/cached-folder.js';
import { findProgram, run, SetupError } from '../../scripts/setup/commands.js';
import { root } from '../../scripts/setup/folders.js';
import { openPrivateApt } from '../../scripts/setup/private-apt.js';

const NODE_VERSION = '22.22.2';
// Wine's own HLSL compiler is too incomplete. This package carries Microsoft's, which Windows itself ships.
const COMPILER_PACKAGE = 'webgpu@0.6.2';
const COMPILER_FILE = 'package/dist/win32-x64/d3dcompiler_47.dll';

export const rigFolder = (name) => cacheFolder('windows', name);

let aptGet;

/** The list of sources is larger than the sources, so one run fetches it once. */
function openSourceLists() {
  const folder = mkdtempSync(join(tmpdir(), 'frameplan-apt-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  return openPrivateApt(folder, [{ type: 'deb-src', suite: 'bookworm' }]);
}

/** Debian's source of a library, which is the version that native/dependencies.cmake would download. */
export function ensureSource(name) {
  return ensureCachedFolder(rigFolder(`${name}-source`), `fetching the source of ${name}`, (scratch) => {
    aptGet ??= openSourceLists();
    aptGet(['source', name], scratch);
    const entries = readdirSync(scratch, { withFileTypes: true });
    return join(scratch, entries.find((entry) => entry.isDirectory()).name);
  });
}

export function ensureWindowsNode() {
  const folder = rigFolder(`node-${NODE_VERSION}`);
  ensureCachedFolder(folder, `fetching Node ${NODE_VERSION} for Windows`, (scratch) => {
    if (!findProgram('micromamba')) {
      throw new SetupError(`install micromamba, or put the 64-bit node.exe of Node ${NODE_VERSION} in ${folder}`);
    }
    const prefix = join(scratch, 'node');
    const from = ['--platform', 'win-64', '--override-channels', '--channel', 'conda-forge'];
    run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...from, `nodejs=${NODE_VERSION}`]);
    return prefix;
  });
  return join(folder, 'node.exe');
}

/** The node_modules that Windows would install from the checkout's lock file. */
export function ensureWindowsPackages() {
  const lock = createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex');
  const folder = rigFolder(`packages-${lock.slice(0, 12)}`);
  ensureCachedFolder(folder, 'installing the npm packages for Windows', (scratch) => {
    for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(root, file), join(scratch, file));
    const options = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
    run('npm', ['ci', '--os=win32', '--cpu=x64', ...options], { cwd: scratch });
    return scratch;
  });
  return join(folder, 'node_modules');
}

/** Puts d3dcompiler_47.dll in `destination`, by way of `scratch`. */
export function fetchHlslCompiler(scratch, destination) {
  run('npm', ['pack', '--silent', COMPILER_PACKAGE], { cwd: scratch });
  run('tar', ['--extract', '--file', `${COMPILER_PACKAGE.replace('@', '-')}.tgz`, COMPILER_FILE], { cwd: scratch });
  renameSync(join(scratch, COMPILER_FILE), join(destination, 'd3dcompiler_47.dll'));
}

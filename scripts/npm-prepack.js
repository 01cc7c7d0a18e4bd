// npm runs this before `npm pack` and `npm publish`. It fills prebuilds/ for linux-x64 and win32-x64.
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureSource } from '../test/windows/downloads.js';
import { crossBuild } from '../test/windows/stage.js';
import { runScript, SetupError, say } from './setup/commands.js';
import { root } from './setup/folders.js';
import { keepAddons, prebuildsFolder, thisPlatform } from './setup/prebuilds.js';
import { prepare } from './setup/prepare.js';
import { isDebian12 } from './setup/private-apt.js';

// The window addon looks beside itself first, so users need not install GLFW.
const GLFW = 'libglfw.so.3';

/** Of what is linked into the addons, or lies beside them. */
function keepLicenses() {
  const licenses = {
    glslang: join(ensureSource('glslang'), 'LICENSE.txt'),
    'spirv-cross': join(ensureSource('spirv-cross'), 'LICENSE'),
    glfw: join(ensureSource('glfw3'), 'LICENSE.md'),
    highway: join(ensureSource('highway'), 'LICENSE'),
    'spirv-tools': '/usr/share/doc/spirv-tools/copyright',
    'mingw-w64': '/usr/share/doc/mingw-w64-common/copyright',
  };
  mkdirSync(prebuildsFolder('licenses'));
  for (const [name, file] of Object.entries(licenses)) copyFileSync(file, prebuildsFolder('licenses', `${name}.txt`));
}

await runScript(() => {
  const buildsBoth = isDebian12() && thisPlatform === 'linux-x64';
  if (!buildsBoth) {
    const problem = 'the addons for both linux-x64 and win32-x64 can be built only on Debian 12 for x64';
    if (process.env.npm_command === 'publish') throw new SetupError(problem);
    say(`${problem}, so this tarball gets ${thisPlatform} alone`);
  }
  prepare(buildsBoth ? 'pack' : 'build');
  rmSync(prebuildsFolder(), { recursive: true, force: true });
  keepAddons(join(root, 'build'), thisPlatform);
  if (!buildsBoth) return;

  copyFileSync(join('/usr/lib/x86_64-linux-gnu', GLFW), prebuildsFolder(thisPlatform, GLFW));
  keepAddons(crossBuild(), 'win32-x64');
  keepLicenses();
});

// A peer is installed or built when it first runs, so that frameplan's own rows need none of them.
import { fileURLToPath } from 'node:url';
import { run, say } from '../../scripts/setup/commands.js';
import { listFiles } from '../../scripts/setup/folders.js';
import { ensureNpmPackages } from '../../scripts/setup/npm-packages.js';
import { buildIfChanged } from '../../scripts/setup/stamp.js';

const base = fileURLToPath(new URL('.', import.meta.url));

export const CPP_PROGRAM = `build/draws${process.platform === 'win32' ? '.exe' : ''}`;

function buildCpp() {
  buildIfChanged({ base, stamp: 'build/.stamp', inputs: listFiles(base, ['cpp']), outputs: [CPP_PROGRAM] }, () => {
    say('building the C++ loop');
    run('cmake', ['-S', 'cpp', '-B', 'build', '-DCMAKE_BUILD_TYPE=Release', '--log-level=WARNING'], { cwd: base });
    run('cmake', ['--build', 'build', '--config', 'Release'], { cwd: base });
  });
}

export function preparePeer(name) {
  if (name === 'cpp') buildCpp();
  else if (name !== 'frameplan') ensureNpmPackages(base);
}

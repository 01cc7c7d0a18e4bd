// npm run lint -- [--fix] [CHECK...]: runs the named checks, or all of them. --fix formats instead, and records
// the API.
import { clangFormat, clangTidy } from './checks/clang.js';
import { checkExamples } from './checks/examples.js';
import { findWrongImports } from './checks/import-direction.js';
import { packageScript, run, runScript, SetupError, say } from './setup/commands.js';
import { root } from './setup/folders.js';
import { ensureNpmPackages } from './setup/npm-packages.js';
import { prepare } from './setup/prepare.js';
import { ensureSystemPackages } from './setup/system-packages.js';
import { buildTypeScript } from './setup/typescript-build.js';

const fix = process.argv.includes('--fix');
const named = process.argv.slice(2).filter((argument) => argument !== '--fix');

const checks = {
  biome() {
    const options = ['--error-on-warnings', ...(fix ? ['--write'] : [])];
    run(process.execPath, [packageScript('@biomejs/biome', 'biome'), 'check', ...options]);
  },
  tsc: () => run(process.execPath, [packageScript('typescript', 'tsc'), '--noEmit']),
  async api() {
    buildTypeScript();
    // It needs the npm packages, which a fresh clone has only now.
    const { checkApi } = await import('./checks/api/check.js');
    const faults = checkApi(root, fix);
    if (faults.length > 0) throw new SetupError(faults.join('\n'));
  },
  examples() {
    buildTypeScript();
    checkExamples();
  },
  imports() {
    const wrong = findWrongImports(root);
    if (wrong.length > 0) throw new SetupError(wrong.join('\n'));
  },
  'clang-format': () => clangFormat(fix),
  'clang-tidy'() {
    prepare('lint');
    return clangTidy();
  },
};

await runScript(async () => {
  const all = Object.keys(checks);
  const unknown = named.find((name) => !all.includes(name));
  if (unknown) throw new SetupError(`there is no check called ${unknown}. The checks are ${all.join(', ')}`);
  ensureSystemPackages('lint');
  ensureNpmPackages();

  const byDefault = fix ? ['biome', 'clang-format', 'api'] : all;
  for (const name of named.length > 0 ? named : byDefault) {
    say(`checking with ${name}`);
    // A failed check sets the exit code, and the others still run.
    await runScript(checks[name]);
  }
});

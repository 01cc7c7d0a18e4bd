// Type-checks the code in README.md and docs/ against the built package, as a user's editor would.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageScript, SetupError } from '../setup/commands.js';
import { listFiles, root } from '../setup/folders.js';

// Inside the checkout, where `frameplan` names the package itself.
const FOLDER = 'build-examples';
const GIVEN = 'scripts/checks/examples-given.d.ts';
const TYPE_TESTS = 'test/package/types.mts';
const EXAMPLE = /^ *```(?:js|ts)\n(.*?)^ *```/gms;
// Examples are JavaScript, so their parameters have no annotations.
const compilerOptions = {
  strict: true,
  noImplicitAny: false,
  noEmit: true,
  module: 'nodenext',
  lib: ['esnext'],
  types: ['node'],
};

/** Each example of a page as a module. It keeps its line numbers, so that errors point into the page. */
function examplesOf(page, text) {
  return Array.from(text.matchAll(EXAMPLE), ({ 1: code, index }, position) => {
    const linesBefore = text.slice(0, index).split('\n').length;
    return { file: `${page}.${position}.mts`, code: '\n'.repeat(linesBefore) + code };
  });
}

export function checkExamples() {
  const pages = listFiles(root, ['README.md', 'docs']).filter((file) => file.endsWith('.md'));
  const examples = pages.flatMap((page) => examplesOf(page, readFileSync(join(root, page), 'utf8')));
  const cwd = join(root, FOLDER);
  rmSync(cwd, { recursive: true, force: true });
  for (const { file, code } of examples) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), code);
  }
  const files = [join(root, GIVEN), join(root, TYPE_TESTS), ...examples.map(({ file }) => file)];
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));

  const tsc = packageScript('typescript', 'tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '--pretty', 'false'], { cwd, encoding: 'utf8' });
  if (status === 0) return;
  const errors = stdout.replaceAll(/\.md\.\d+\.mts/g, '.md');
  throw new SetupError(`the examples have errors. Names that they may take as given are in ${GIVEN}.\n${errors}`);
}

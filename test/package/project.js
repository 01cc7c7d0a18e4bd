// A user's project: an empty folder, into which the package is installed.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { packageScript, run } from '../../scripts/setup/commands.js';
import { root } from '../../scripts/setup/folders.js';
import { redSquare } from '../assets/gltf-file.js';

const RAPIER = '@dimforge/rapier3d-compat';

const RENDER = ['render', 'a model.glb', '--headless', '--size=32x32', '--quality=low', '--out=model.png'];
const CITY_NIGHT = [
  'city-night',
  '--headless',
  '--frames=2',
  '--size=96x54',
  '--preset=low',
  '--objects=1000',
  '--out=city.png',
];

/** As in a user's shell: no settings from the npm that runs this check, and no driver chosen by hand. */
export const userEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD$|VK_.*(DRIVER|ICD)_FILE)/.test(name)),
);

export function createProject(folder, installArguments, env = userEnvironment) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...installArguments], { cwd: folder, env });
  return folder;
}

/** Compiles the README's first example to example.mjs, and checks the samples and every published declaration with it. */
export function compileExample(project) {
  const [, example] = /^```(?:js|ts)\n(.*?)^```/ms.exec(readFileSync(join(root, 'README.md'), 'utf8'));
  writeFileSync(join(project, 'example.mts'), example);
  const { exports } = JSON.parse(readFileSync(join(project, 'node_modules/frameplan/package.json'), 'utf8'));
  const entries = Object.keys(exports).filter((entry) => exports[entry].types);
  const imports = entries.map((entry, index) => `export * as entry${index} from 'frameplan${entry.slice(1)}';\n`);
  writeFileSync(join(project, 'entries.mts'), imports.join(''));

  // The samples are built beside the engine, where its internal members are in reach. Here they are not.
  cpSync(join(project, 'node_modules/frameplan/samples'), join(project, 'samples'), { recursive: true });
  writeFileSync(join(project, 'samples/package.json'), '{ "type": "module" }');

  function compile(include, options) {
    const compilerOptions = { strict: true, module: 'nodenext', lib: ['es2023'], types: [], ...options };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, include }));
    run(process.execPath, [packageScript('typescript', 'tsc')], { cwd: project });
  }
  compile(['*.mts'], { skipLibCheck: false });
  // The meadow's players install Rapier themselves. Its declarations need the DOM's.
  const paths = { [RAPIER]: [join(root, 'node_modules', RAPIER, 'dist/rapier.d.ts')] };
  compile(['samples'], { skipLibCheck: true, paths });
}

/** Runs a program that must write one new PNG, with more in it than a flat colour. */
async function expectPicture(project, program) {
  const pictures = () => readdirSync(project).filter((name) => name.endsWith('.png'));
  const before = pictures();
  program();
  const written = pictures().filter((name) => !before.includes(name));
  assert.equal(written.length, 1, 'the program writes one picture');
  const { channels } = await sharp(join(project, written[0])).stats();
  assert.ok(channels[0].stdev > 5, `${written[0]} is all but flat`);
}

/** `node` runs a script of the project, and `frameplan` runs the package's command. Both throw if that fails. */
export async function runPrograms(project, { node, frameplan }) {
  await expectPicture(project, () => node('example.mjs'));
  cpSync(new URL('custom-pass', import.meta.url), join(project, 'custom pass'), { recursive: true });
  node('custom pass/main.mjs');
  await expectPicture(project, () => frameplan(CITY_NIGHT));
  writeFileSync(join(project, RENDER[1]), redSquare().glb());
  await expectPicture(project, () => frameplan(RENDER));
}

/** Ships a game, and has `play` run the folder from a place where the project's packages are out of reach. */
export async function shipAndPlay(project, flags, play) {
  cpSync(new URL('game.mjs', import.meta.url), join(project, 'my game/main.mjs'));
  const ship = ['node_modules/frameplan/dist/engine/cli/main.js', 'ship', 'my game/main.mjs', RENDER[1], ...flags];
  run(process.execPath, ship, { cwd: project });
  const folder = `${project}, for a player`;
  renameSync(join(project, 'shipped'), folder);

  const files = readdirSync(folder, { recursive: true });
  const onlyBuilds = /cmake|node-addon-api|@types|frameplan\/(native|engine|scripts|.*\.(ts|map)$)/i;
  assert.deepEqual(
    files.filter((file) => onlyBuilds.test(file) && !/node_modules\/(sharp|@img)\//.test(file)),
    [],
  );
  assert.equal(files.filter((file) => file.endsWith('/frameplan.node')).length, 1, 'only one system has its addon');
  await expectPicture(join(folder, 'app'), () => play(folder));
}

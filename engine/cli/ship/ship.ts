import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, cp, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { FrameplanError } from '../../common/errors.js';
import { listPackages, type Package, pathOf } from './packages.js';
import { findNodeLicense, launcherFor, type Target } from './target.js';

/** A file or a folder, its path in the shipped `app` folder, and which of its files go. */
type Copy = [from: string, to: string, filter?: (path: string) => boolean];

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function copyOfOwn(project: string, given: string, out: string): Copy {
  const from = resolve(project, given);
  const refusal = (problem: string) => new FrameplanError('BAD_ARGUMENT', `cannot ship ${given}: ${problem}`);
  if (!existsSync(from)) throw refusal('there is no such file or folder');
  if (from === project) throw refusal('name the files and folders that players need, and not the whole project');
  if (!isInside(project, from)) throw refusal('it is outside the project');
  if (isInside(from, out)) throw refusal('--out is inside it');
  return [from, relative(project, from)];
}

/** What runs, and the licences. The sources, types, manual and samples stay behind. */
function copiesOfEngine(from: string, to: string, { os, cpu }: Target): Copy[] {
  const prebuilt = join('prebuilds', `${os}-${cpu}`);
  const isThisSystem = os === process.platform && cpu === process.arch;
  const addons = [...(isThisSystem ? ['build/Release'] : []), prebuilt].find((folder) =>
    existsSync(join(from, folder, 'frameplan.node')),
  );
  if (!addons) {
    const remedy = 'Install a tarball that was packed on Debian 12, which has the addons for Linux and Windows.';
    throw new FrameplanError('ADDON_MISSING', `${from} has no addon for ${os}-${cpu}`, { remedy });
  }
  const isLoadable = (path: string) => path === join(from, addons) || /\.(node|so\.\d+)$/.test(path);
  const runs = (path: string) => !/\.(d\.ts|map)$/.test(path);
  return [
    [join(from, addons), join(to, prebuilt), isLoadable],
    ...['package.json', 'LICENSE', 'prebuilds/licenses', 'dist/engine', 'dist/workers']
      .filter((path) => existsSync(join(from, path)))
      .map((path): Copy => [join(from, path), join(to, path), runs]),
  ];
}

/** What the reader of OpenEXR files loads of three.js, which is a tenth of it. */
const USED_OF_THREE = [
  'package.json',
  'LICENSE',
  'build/three.module.js',
  'build/three.core.js',
  'examples/jsm/loaders/EXRLoader.js',
  'examples/jsm/libs/fflate.module.js',
];

function copiesOfPackage({ name, from, within, isEnginesAlone }: Package, target: Target): Copy[] {
  const to = pathOf([...within, name]);
  if (name === 'frameplan') return copiesOfEngine(from, to, target);
  if (name === 'three' && isEnginesAlone) return USED_OF_THREE.map((path) => [join(from, path), join(to, path)]);
  // A linked package is its author's working folder.
  return [[from, to, (path) => path !== join(from, 'node_modules') && basename(path) !== '.git']];
}

/** Writes `out` whole or not at all, and returns the path of its launcher. `paths` are relative to `project`. */
export async function ship(project: string, paths: readonly string[], out: string, target: Target): Promise<string> {
  if (!existsSync(join(project, 'package.json')))
    throw new FrameplanError('READ_FAILED', `${project} has no package.json`, { remedy: 'Run this in your project.' });
  if (existsSync(out))
    throw new FrameplanError('WRITE_FAILED', `${out} exists`, { remedy: 'Delete it, or choose another --out.' });
  const own = [...paths, 'package.json'].map((path) => copyOfOwn(project, path, out));
  const packages = listPackages(project, target);
  if (!packages.some(({ name }) => name === 'frameplan')) {
    const remedy = 'List it under `dependencies` in package.json, and not under `devDependencies`.';
    throw new FrameplanError('BAD_ARGUMENT', 'the project does not depend on frameplan', { remedy });
  }
  const node = target.os === 'win32' ? 'node.exe' : 'node';
  const copies: Copy[] = [...own, ...packages.flatMap((each) => copiesOfPackage(each, target)), [target.node, node]];
  const license = findNodeLicense(target);
  if (license) copies.push([license, 'node-license.txt']);

  const launcher = launcherFor(target, own[0][1]);
  const draft = join(dirname(out), `.${randomUUID()}.tmp`);
  try {
    await mkdir(draft, { recursive: true });
    for (const [from, to, filter] of copies)
      await cp(from, join(draft, 'app', to), { recursive: true, dereference: true, filter });
    await chmod(join(draft, 'app', node), 0o755);
    await writeFile(join(draft, launcher.name), launcher.text, { mode: 0o755 });
    await rename(draft, out);
  } catch (cause) {
    await rm(draft, { recursive: true, force: true }).catch(() => {});
    throw new FrameplanError('WRITE_FAILED', `could not write ${out}: ${(cause as Error).message}`, { cause });
  }
  return join(out, launcher.name);
}

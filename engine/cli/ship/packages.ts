// Finds the npm packages that a program needs at run time, and lays them out in a node_modules with no links.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { FrameplanError } from '../../common/errors.js';
import type { Target } from './target.js';

type Versions = Record<string, string>;

interface Manifest {
  name?: string;
  dependencies?: Versions;
  optionalDependencies?: Versions;
  peerDependencies?: Versions;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
  os?: string[];
  cpu?: string[];
}

/** A package's name, the real folder that it is installed in, and the names of the packages that it is nested in. */
export interface Package {
  name: string;
  from: string;
  within: readonly string[];
  /** Nothing but frameplan depends on it. */
  isEnginesAlone: boolean;
}

/** frameplan depends on these only to build its addon. */
const BUILD_TOOLS = ['cmake-js', 'node-addon-api'];

const readManifest = (folder: string): Manifest => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

export const pathOf = (names: readonly string[]): string => join(...names.flatMap((name) => ['node_modules', name]));

function findInstalled(name: string, dependent: string): string | undefined {
  // The slash keeps a package such as `buffer` from being taken for Node's own module.
  const folders = createRequire(join(dependent, 'package.json')).resolve.paths(`${name}/`) ?? [];
  const found = folders.map((folder) => join(folder, name)).find((folder) => existsSync(join(folder, 'package.json')));
  return found && realpathSync(found);
}

const allows = (list: string[] | undefined, value: string) =>
  !list || list.includes(value) || list.every((each) => each.startsWith('!') && each !== `!${value}`);

function dependenciesOf(folder: string, target: Target): [name: string, from: string][] {
  const manifest = readManifest(folder);
  const { name: dependent = 'the project', dependencies, optionalDependencies = {} } = manifest;
  const peers = Object.keys(manifest.peerDependencies ?? {});
  const names = [
    ...Object.keys({ ...dependencies, ...optionalDependencies }),
    ...peers.filter((name) => !manifest.peerDependenciesMeta?.[name]?.optional),
  ].filter((name) => !name.startsWith('@types/') && !(dependent === 'frameplan' && BUILD_TOOLS.includes(name)));

  const remedy = `Run \`npm install --os=${target.os} --cpu=${target.cpu}\` first.`;
  const needed: [string, string][] = [];
  let hasForeign = false;
  let hasNative = false;
  for (const name of names) {
    const from = findInstalled(name, folder);
    if (!from && (name in optionalDependencies || peers.includes(name))) continue;
    if (!from)
      throw new FrameplanError('READ_FAILED', `${dependent} needs ${name}, which is not installed`, { remedy });
    const { os, cpu } = readManifest(from);
    const fits = allows(os, target.os) && allows(cpu, target.cpu);
    hasForeign ||= !fits;
    hasNative ||= fits && os !== undefined;
    if (fits) needed.push([name, from]);
  }
  if (hasForeign && !hasNative)
    throw new FrameplanError('READ_FAILED', `${dependent} is installed for another system than ${target.os}`, {
      remedy,
    });
  return needed;
}

/** Each package goes to the top, unless its dependent would find another version there. Breadth first, as npm does. */
export function listPackages(project: string, target: Target): Package[] {
  const placed = new Map<string, Package>();
  const dependents: [folder: string, names: readonly string[]][] = [[project, []]];
  for (const [folder, names] of dependents) {
    for (const [name, from] of dependenciesOf(folder, target)) {
      const lookups = [...names.keys(), names.length].map((depth) => pathOf([...names.slice(0, depth), name]));
      const nearest = lookups.map((path) => placed.get(path)).findLast(Boolean);
      const isEngines = names.at(-1) === 'frameplan';
      if (nearest?.from === from) {
        nearest.isEnginesAlone &&= isEngines;
        continue;
      }
      const within = nearest ? names : [];
      placed.set(pathOf([...within, name]), { name, from, within, isEnginesAlone: isEngines });
      dependents.push([from, [...within, name]]);
    }
  }
  return [...placed.values()];
}

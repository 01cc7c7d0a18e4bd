import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './folders.js';

export const thisPlatform = `${process.platform}-${process.arch}`;
export const prebuildsFolder = (...parts) => join(root, 'prebuilds', ...parts);

const isLoadable = (name) => /\.(node|so\.\d+)$/.test(name);

/** Puts a build's addons and their libraries where npm packs them, and where engine/gpu/addon-path.ts looks. */
export function keepAddons(build, platform) {
  mkdirSync(prebuildsFolder(platform), { recursive: true });
  for (const file of readdirSync(join(build, 'Release')).filter(isLoadable)) {
    copyFileSync(join(build, 'Release', file), prebuildsFolder(platform, file));
  }
}

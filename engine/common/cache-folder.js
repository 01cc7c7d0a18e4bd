// JavaScript, because the set-up scripts use it before anything is compiled.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/**
 * A path in the user's cache folder. Everything there can be made again.
 * @param {string[]} parts
 */
export function cacheFolder(...parts) {
  const base =
    process.platform === 'win32'
      ? process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local')
      : process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return resolve(base, 'frameplan', ...parts);
}

/** The Vulkan manifest of the software driver, once that has been fetched. */
export const softwareDriverManifest = () => cacheFolder('lavapipe', 'lvp.json');

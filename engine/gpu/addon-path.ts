import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const inPackage = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** An addon's path, which may not exist. A local build takes precedence over the package's prebuilt one. */
export function findAddon(name: 'frameplan' | 'frameplan-window'): string {
  const built = inPackage(`build/Release/${name}.node`);
  const prebuilt = inPackage(`prebuilds/${process.platform}-${process.arch}/${name}.node`);
  return existsSync(built) || !existsSync(prebuilt) ? built : prebuilt;
}

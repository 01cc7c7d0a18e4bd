import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { softwareDriverManifest } from '../../engine/common/cache-folder.js';
import { ensureCachedFolder } from './cached-folder.js';
import { run, SetupError } from './commands.js';
import { listFiles } from './folders.js';
import { isDebian12, openPrivateApt } from './private-apt.js';

const LIBRARY = 'libvulkan_lvp.so';

/** Downloads Mesa into `scratch`, and returns a folder there that holds lavapipe and its manifest alone. */
function unpackLavapipe(scratch) {
  if (!isDebian12())
    throw new SetupError(
      "a software driver can be fetched on Debian 12 only. Install this system's Vulkan loader and its Mesa Vulkan drivers, which include lavapipe",
    );
  const aptGet = openPrivateApt(join(scratch, 'apt'), [{ type: 'deb', suite: 'bookworm-backports' }]);
  aptGet(['download', 'mesa-vulkan-drivers/bookworm-backports'], scratch);
  const archive = readdirSync(scratch).find((name) => name.endsWith('.deb'));
  run('dpkg-deb', ['--extract', archive, 'mesa'], { cwd: scratch });

  const files = listFiles(scratch, ['mesa']).map((file) => join(scratch, file));
  const library = files.find((file) => file.endsWith(LIBRARY));
  const manifest = files.find((file) => /lvp_icd[^/]*\.json$/.test(file));
  if (!library || !manifest) throw new SetupError(`${archive} holds no lavapipe`);

  const driver = join(scratch, 'driver');
  mkdirSync(driver);
  renameSync(library, join(driver, LIBRARY));
  const description = JSON.parse(readFileSync(manifest, 'utf8'));
  description.ICD.library_path = `./${LIBRARY}`;
  writeFileSync(join(driver, basename(softwareDriverManifest())), JSON.stringify(description));
  return driver;
}

/**
 * Returns the environment variables that make the Vulkan loader use a recent lavapipe, which is fetched the first
 * time. Debian 12's own has no descriptor indexing.
 */
export function ensureSoftwareDriver() {
  const activity = "unpacking Mesa's software driver, lavapipe, from bookworm-backports";
  const manifest = softwareDriverManifest();
  ensureCachedFolder(dirname(manifest), activity, unpackLavapipe);
  return { VK_DRIVER_FILES: manifest, VK_ICD_FILENAMES: manifest };
}

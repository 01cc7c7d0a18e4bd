// Holds the Direct3D 12 picture of city-night to the Vulkan one.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run, SetupError, say } from '../../scripts/setup/commands.js';
import { root } from '../../scripts/setup/folders.js';
import { buildNative } from '../../scripts/setup/native-build.js';
import { ensureSoftwareDriver } from '../../scripts/setup/software-driver.js';
import { CITY_NIGHT } from './rig.js';

const FLAGS = ['--headless', '--frames', '8', '--size', '640x360'];
// In levels of 255.
const MAX_MEAN_ERROR = 2;

const meanDifference = (first, second) =>
  first.reduce((sum, value, index) => sum + Math.abs(value - second[index]), 0) / first.length;

/** Leaves the pictures in build-windows/pictures. */
export async function checkPictures(runInWine) {
  // It exists only once the rig has installed the packages.
  const { default: sharp } = await import('sharp');
  const cwd = join(root, 'build-windows/pictures');
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);

  function render(backend, workers, launch) {
    say(`rendering city-night on ${backend} with ${workers} worker(s)`);
    const file = `${backend}-${workers}.png`;
    launch([...FLAGS, '--backend', backend, '--workers', String(workers), '--out', file]);
    return readFileSync(join(cwd, file));
  }
  function underWine(flags) {
    if (runInWine(CITY_NIGHT, flags, { cwd }) !== 0) throw new SetupError('city-night failed under Wine');
  }
  function here(flags) {
    buildNative();
    // The driver under Wine, even where there is a GPU, so that only the back end differs.
    const env = { ...process.env, ...ensureSoftwareDriver() };
    run(process.execPath, [join(root, CITY_NIGHT), ...flags], { cwd, env });
  }

  const [reference, alone, shared] = [
    render('vulkan', 2, here),
    render('d3d12', 1, underWine),
    render('d3d12', 4, underWine),
  ];
  if (!alone.equals(shared)) throw new SetupError(`1 and 4 workers give different pictures on D3D12: see ${cwd}`);

  const [vulkan, d3d12] = await Promise.all([reference, alone].map((png) => sharp(png).removeAlpha().raw().toBuffer()));
  // Two black pictures would agree too.
  if (!(meanDifference(vulkan, Buffer.alloc(vulkan.length)) > MAX_MEAN_ERROR)) {
    throw new SetupError(`the Vulkan picture is too dark to compare: see ${cwd}`);
  }
  const error = meanDifference(vulkan, d3d12);
  const verdict = `D3D12 differs from Vulkan by ${error.toFixed(3)}/255 on average`;
  if (!(error <= MAX_MEAN_ERROR)) throw new SetupError(`${verdict}, over ${MAX_MEAN_ERROR}/255: see ${cwd}`);
  say(`${verdict}, and 1 and 4 workers give the same bytes`);
}

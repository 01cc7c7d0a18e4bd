// npm run test:windows -- [vitest arguments]: runs the tests in Windows node.exe, on Direct3D 12 under Wine.
import { run, runScript, SetupError } from '../../scripts/setup/commands.js';
import { checkFromHost } from './host-checks.js';
import { checkPictures } from './picture-check.js';
import { prepareRig, prepareWineCommand } from './rig.js';

const VITEST = 'node_modules/vitest/vitest.mjs';
const VITEST_IN_WINE = 'test/windows/vitest.js';
// Under Wine a finished worker's pipe stays open, and vitest would wait ten seconds for it.
const TEARDOWN = '--teardownTimeout=1000';
// These test the set-up of the machine that runs the rig, or need its browser.
const HOST_TESTS = ['test/scripts/**', 'test/windows/**', 'test/diagnostics/report.test.js'];
// These never reach a back end, or reach it only as other tests do, so Linux has run them for both.
// Name one to run it here too.
const PORTABLE_TESTS = [
  'test/animation/sampling.test.js',
  'test/bench/**',
  'test/cli/flags.test.js',
  'test/diagnostics/**',
  'test/drivers/{choices,other-adapters}.test.js',
  'test/frame/{custom-passes,jobs,lost-work,memory,stopping,two-copies,upload-ring}.test.js',
  'test/gpu/range-allocator.test.js',
  'test/graph/**',
  'test/jobs/**',
  'test/package/ship.test.js',
  'test/passes/{shadow-invalidation,stills}.test.js',
  'test/samples/{beacon,city-night,city-night-content,city-night-crowd,city-night-loss,extending,sensors}.test.js',
  'test/scene/{atlas,births,edits,generate-lods,groups,hierarchy,hierarchy-jobs,hierarchy-memory,lamp-casters}.test.js',
  'test/scene/{library,lod,material-layout,object-records,queries,shared-words,sights}.test.js',
  'test/soak/**',
  'test/views/{cameras,custom-passes,inside-declare,kept-plan,layers,memory,options,origins,same-bytes,viewports}.test.js',
  'test/window/{controls,input}.test.js',
];
// Wine's translation takes megabytes for each command list, and this test's thousands would fill the machine's memory.
const TOO_LARGE = 'test/views/limits.test.js';
// These work the window from this side, and start only the program under test in Wine.
const WINDOW_TESTS = 'test/window/';
const HOST_CHECKS = 'test/windows/host-checks.js';

await runScript(async () => {
  // As in vitest.config.js, whose variables do not reach the driver under Wine.
  process.env.GALLIVM_PERF = 'nopt';
  const commandFor = prepareWineCommand();
  const runInWine = prepareRig(commandFor);
  const chosen = process.argv.slice(2);
  if (chosen[0] === HOST_CHECKS) return checkFromHost(commandFor);
  const namesFiles = chosen.some((argument) => argument.endsWith('.test.js'));
  const excluded = [...HOST_TESTS, TOO_LARGE, ...(namesFiles ? [] : PORTABLE_TESTS)].map(
    (pattern) => `--exclude=${pattern}`,
  );
  const isWindowOnly = `${chosen[0]}/`.startsWith(WINDOW_TESTS);
  if (!isWindowOnly && runInWine(VITEST_IN_WINE, ['run', TEARDOWN, ...excluded, ...chosen]) !== 0)
    throw new SetupError('the tests failed under Wine');
  if (chosen.length === 0) checkFromHost(commandFor);
  if (chosen.length === 0) await checkPictures(runInWine);
  if (isWindowOnly || chosen.length === 0) {
    const env = { ...process.env, WINDOW_TESTS_BACKEND: 'd3d12' };
    run(process.execPath, [VITEST, 'run', WINDOW_TESTS, ...chosen.slice(1)], { env, stdio: 'inherit' });
  }
});

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    // The window tests work an X server.
    exclude: process.platform === 'win32' ? ['test/window/window.test.js'] : [],
    // Worker threads load dist/ as it is, so the tests must get those same modules and not transformed copies.
    server: { deps: { external: [/\/dist\//] } },
    // Every file starts threads and a driver of its own.
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Child processes inherit them. On pictures this small, lavapipe's optimizer costs more time than it saves.
    env: { FRAMEPLAN_LAYER_WARNINGS: 'fail', GALLIVM_PERF: 'nopt' },
  },
});

import { expect, onTestFinished, test } from 'vitest';

// It works an X server, as the other tests of windows do.
test.skipIf(process.platform === 'win32')('a window draws, picks and projects views that follow its size', async () => {
  const [{ startDesktop }, { launch }] = await Promise.all([
    import('../window/desktop.js'),
    import('../window/launch.js'),
  ]);
  const desktop = await startDesktop();
  onTestFinished(() => desktop.stop());
  const { status, stdout, stderr } = await launch('views', '', desktop.display).ended;
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    depths: [
      [5, 5],
      [5, 5],
    ],
    nested: 'NESTED_CALL',
    hits: [
      { view: 0, row: 0 },
      { view: 1, row: 1 },
      { view: 1, row: 1 },
    ],
    pixels: [
      [16, 16],
      [16, 16],
    ],
    colors: [
      [255, 0, 0],
      [0, 255, 0],
    ],
  });
});

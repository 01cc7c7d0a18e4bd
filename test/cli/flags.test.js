import { expect, test } from 'vitest';
import { cityNight } from '../support/city-night.js';

test.each([
  ['--workers 0', /--workers.*from 1 to 64/],
  ['--workers abc', /--workers.*from 1 to 64/],
  ['--workers 1,,2', /--workers.*from 1 to 64/],
  ['--size 0x0', /--size.*from 1 to 16384/],
  ['--frames-in-flight 5', /--frames-in-flight.*from 1 to 4/],
  ['--view wire', /--view.*lit, albedo, normal, depth/],
  ['--out missing/a.png', /--out.*missing does not exist/],
  ['--out a.exr', /--out.*\.png, \.jpg/],
  ['--colour red', /unknown option '--colour'/],
])('%s exits with 2 and says what is allowed', async (flags, message) => {
  expect(await cityNight(flags)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test('a failure exits with 1, and gives a code and a remedy with no stack', async () => {
  const { status, stderr } = await cityNight('--headless --adapter nonesuch');
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/^NO_ADAPTER: .*"nonesuch".*\r?\nChoose .*\r?\n$/),
  });
});

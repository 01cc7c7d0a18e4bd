import { expect, test } from 'vitest';
import { Input } from '../../dist/engine/window/input.js';
import { failure } from '../support/common.js';

const [press, release] = ['press', 'release'].map((type) => ({ type, code: 'W'.charCodeAt(0) }));

test('a key is pressed and released for one frame each, and a tap between two frames is not lost', () => {
  const input = new Input();
  function after(...events) {
    input.beginFrame(events);
    return [input.presses('KeyW'), input.down('KeyW'), input.released('KeyW')];
  }
  expect(after(press)).toEqual([1, true, false]);
  expect(after()).toEqual([0, true, false]);
  expect(after(release)).toEqual([0, false, true]);
  expect(after(press, release, press, release)).toEqual([2, true, true]);
  expect(after()).toEqual([0, false, false]);
});

test('a name that no key has is refused', () => {
  for (const call of ['down', 'pressed', 'presses', 'released'])
    expect(() => new Input()[call]('w')).toThrow(failure('BAD_ARGUMENT', /named w/));
});

test("a gamepad's buttons change for one frame, and its sticks have a dead zone", () => {
  const input = new Input();
  const reading = (index, buttons) => ({ index, name: 'Pad', axes: [0.1, -0.1, 0, -0.6, -1, 1], buttons });
  function after(...readings) {
    input.beginFrame([], readings);
    return input.gamepads.map((pad) => [pad.pressed('B'), pad.down('B'), pad.released('B')]);
  }
  expect(after(reading(3, 0b10))).toEqual([[true, true, false]]);
  expect(after(reading(0, 0b01), reading(3, 0b10))).toEqual([
    [false, false, false],
    [false, true, false],
  ]);
  expect(after(reading(3, 0))).toEqual([[false, false, true]]);
  const [pad] = input.gamepads;
  expect(pad).toMatchObject({
    leftStick: [0, 0],
    rightStick: [0, expect.closeTo(-0.5)],
    leftTrigger: 0,
    rightTrigger: 1,
  });
  expect(() => pad.down('Cross')).toThrow(failure('BAD_ARGUMENT', /named Cross/));
});

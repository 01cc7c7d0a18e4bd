import { expect, test } from 'vitest';
import { FlyCamera } from '../../dist/engine/window/fly-camera.js';
import { Input } from '../../dist/engine/window/input.js';
import { failure } from '../support/common.js';

// GLFW's numbers.
const [MOUSE_LEFT, A, E, S, W, SHIFT] = [0, 65, 69, 83, 87, 340];
const press = (code) => ({ type: 'press', code });
const release = (code) => ({ type: 'release', code });
const move = (x, y) => ({ type: 'move', x, y });
const near = (vector) => vector.map((value) => expect.closeTo(value, 2));

/** Looks along +x at 2 units a second. Each step is one second with those events. */
function flight(aim = { lookAt: [10, 0, 0] }) {
  const camera = { position: [0, 0, 0], ...aim };
  const [input, flyCamera] = [new Input(), new FlyCamera(camera, 2)];
  return (...events) => {
    input.beginFrame(events);
    flyCamera.update(input, 1);
    return camera;
  };
}

test.for([
  [[W], [2, 0, 0]],
  [[S], [-2, 0, 0]],
  [[A], [0, 0, -2]],
  [[E], [0, 2, 0]],
  [
    [W, SHIFT],
    [10, 0, 0],
  ],
  [
    [W, E],
    [Math.SQRT2, Math.SQRT2, 0],
  ],
])('keys %j fly to %j', ([keys, position]) => {
  expect(flight()(...keys.map(press)).position).toEqual(near(position));
});

test('a tap between two frames counts for one of them', () => {
  const step = flight();
  step(press(W), release(W));
  expect(step().position).toEqual(near([2, 0, 0]));
});

test('the cursor turns the camera only with a button held, and never over the top', () => {
  const step = flight();
  expect(step(move(0, 0), move(50, 0)).lookAt).toEqual([10, 0, 0]);
  expect(step(press(MOUSE_LEFT), move(443, 0)).lookAt).toEqual(near([0, 0, 1]));
  expect(step(move(443, -5000)).lookAt).toEqual(near([0, 1, 0.02]));
});

test('a misspelt key is an error', () => {
  expect(() => new Input().down('w')).toThrow(failure('BAD_ARGUMENT', /named w/));
});

test('a camera that has a rotation flies the way that it faces', () => {
  const fly = flight({ lookAt: [10, 0, 0], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] });
  expect(fly(press(W)).position).toEqual(near([-2, 0, 0]));
});

import { FlyControls, OrbitControls } from 'frameplan/window';
import { expect, test } from 'vitest';
import { Input } from '../../dist/engine/window/input.js';
import { failure } from '../support/common.js';

// GLFW's numbers.
const [MOUSE_LEFT, MOUSE_RIGHT, A, E, S, W, SHIFT] = [0, 1, 65, 69, 83, 87, 340];
const press = (code) => ({ type: 'press', code });
const release = (code) => ({ type: 'release', code });
const move = (x, y) => ({ type: 'move', x, y });
const near = (vector) => vector.map((value) => expect.closeTo(value, 2));

/** Looks along +x at 2 units a second. Each step is one second with those events. */
function flight(aim = { lookAt: [10, 0, 0] }) {
  const camera = { position: [0, 0, 0], ...aim };
  const [input, controls] = [new Input(), new FlyControls(camera, { speed: 2 })];
  return (...events) => {
    input.beginFrame(events);
    controls.update({ input, deltaTime: 1 });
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

/** From 10 in front of (1, 2, 3), where the 100 pixels of the window's height show 20 units. */
function orbit(options) {
  const camera = { position: [1, 2, 13], lookAt: [1, 2, 3], fov: 90, near: 1, far: 100 };
  const [input, controls] = [new Input(), new OrbitControls(camera, options)];
  return (...events) => {
    input.beginFrame([move(0, 0), ...events]);
    controls.update({ input, size: [200, 100] });
    return camera;
  };
}

test('a drag turns the model with the pointer, and a right drag keeps it under the pointer', () => {
  const quarterTurn = Math.PI / 2 / 0.004;
  expect(orbit()(press(MOUSE_LEFT), move(quarterTurn, 0))).toMatchObject({
    position: near([-9, 2, 3]),
    lookAt: near([1, 2, 3]),
  });
  expect(orbit()(press(MOUSE_LEFT), move(0, 5000)).position).toEqual(near([1, 12, 3.208]));
  expect(orbit()(press(MOUSE_RIGHT), move(10, 20), release(MOUSE_RIGHT))).toMatchObject({
    position: near([-1, 6, 13]),
    lookAt: near([-1, 6, 3]),
  });
});

test('the wheel zooms within the limits', () => {
  const wheel = (y) => ({ type: 'wheel', x: 0, y });
  expect(orbit()(wheel(1)).position).toEqual(near([1, 2, 3 + 10 / 1.15]));
  expect(orbit()(wheel(99)).position).toEqual(near([1, 2, 5]));
  expect(orbit({ maxDistance: 12 })(wheel(-99)).position).toEqual(near([1, 2, 15]));
  expect(() => orbit({ minDistance: 2, maxDistance: 1 })).toThrow(failure('BAD_ARGUMENT', /minDistance/));
});

import { expect, test } from 'vitest';
import { runHeadless } from '../../dist/engine/cli/headless-run.js';
import { MOVING, SHOWN, TREES } from '../../dist/samples/meadow/common/layers.js';
import { readControls } from '../../dist/samples/meadow/game/controls.js';
import { showGame } from '../../dist/samples/meadow/show.js';
import { buildMeadow } from '../../dist/samples/meadow/world/meadow.js';
import { CAMP, heightAt, onGround, REACH } from '../../dist/samples/meadow/world/terrain.js';
import { pixelAt, startEngine } from '../support/engine.js';

const size = [160, 128];
// Most of the cost is in compiling pipelines.
const effects = {
  antiAliasing: false,
  bloom: false,
  reflections: false,
  ambientOcclusion: false,
  contactShadows: false,
  skyOcclusion: false,
  shadows: { cascades: 1 },
};
const apart = (a, b) => Math.hypot(a[0] - b[0], a[2] - b[2]);

test('the meadow plays itself, by day and by night', { timeout: 600_000 }, async () => {
  const engine = await startEngine({ workers: 1 });
  const clock = { skip: 0, hour: 12 };
  const show = await showGame(engine, await buildMeadow(engine, 0.01), clock);
  const { game, scene } = show;
  const { player, crates, stars } = game;

  async function draw(changes) {
    const flags = { frames: 1, size, view: 'lit', out: 'last.png' };
    const whole = { ...show, quality: 'low', effects, ...changes };
    return (await runHeadless(engine, whole, flags, new AbortController().signal, 0)).picture;
  }
  async function greensFromAbove() {
    const place = { position: [0, 40, 9], lookAt: [0, 0, 9], up: [0, 0, -1] };
    const camera = scene.addCamera({ ...place, projection: 'orthographic', height: 32, far: 50, ev100: 'auto' });
    const picture = await draw({ camera, overlay: undefined, moreViews: undefined });
    return (x, z) => pixelAt(picture, ...engine.project(onGround(x, z), { camera, size }).map(Math.floor))[1];
  }

  const noon = await greensFromAbove();
  expect(noon(2, -4.1), 'the cottage shades the ground to its north').toBeLessThan(noon(2.2, 5.6) * 0.6);
  expect(noon(2, -4.1), 'the sky lights the shade').toBeGreaterThan(10);
  expect(noon(CAMP[0], CAMP[2] + 1), 'the scorch').toBeLessThan(noon(CAMP[0], CAMP[2] + 2.2) * 0.8);

  clock.hour = 22;
  const night = await greensFromAbove();
  const start = player.position;
  const dark = Math.max(night(2.2, 5.6), night(2, -4.1), night(17, 10));
  expect(night(5, 5.6), 'the lamp, through a window').toBeGreaterThan(Math.max(2 * dark, 40));
  expect(night(CAMP[0] + 2, CAMP[2] + 1), 'the fire').toBeGreaterThan(Math.max(2 * dark, 40));
  expect(night(start[0] + 1, start[2] - 1), 'the torch').toBeGreaterThan(Math.max(2 * dark, 40));

  async function albedoOf(layers, position, lookAt, deltaTime = 0) {
    const camera = scene.addCamera({ position, lookAt });
    const frame = await engine.frame({
      scene,
      camera,
      layers,
      size: [32, 32],
      view: 'albedo',
      deltaTime,
      readback: true,
    });
    return frame.picture;
  }
  const isGold = ([red, , blue]) => red > 200 && blue < 0.7 * red;
  const firstStar = async () => pixelAt(await albedoOf(MOVING, onGround(6.7, 17, 1), onGround(6.7, 16, 1)), 16, 16);
  expect(await firstStar()).toSatisfy(isGold);
  const oak = async () => (await albedoOf(TREES, [-9, 6, 0], [-9, 6, -8])).pixels;
  const leaves = await oak();
  expect(await oak()).toEqual(leaves);

  const stacked = crates.all.map(({ object }) => object.position);
  const [gaits, indoors] = [new Set(), []];
  while (game.time < 23) {
    show.update(0, 0, { deltaTime: 0.1, size });
    const [x, y, z] = player.position;
    if (player.gait === 'run' && !gaits.has('run')) {
      // Only frames advance clips. The elbow bends by 0.2 at rest, and by more than 1.1 in a run.
      await albedoOf(MOVING, [0, 0, 1], [0, 0, 0], 0.1);
      const elbow = -2 * Math.asin(player.figure.find('left forearm').rotation[0]);
      expect(elbow, 'the gaits cross-fade').toSatisfy((bend) => bend > 0.4 && bend < 1);
    }
    gaits.add(player.gait);
    if (Math.abs(x) < 3.6 && Math.abs(z) < 2.3) indoors.push({ y, eye: [...show.camera.position] });
    else if (game.time < 6) expect(y).toBeCloseTo(heightAt(x, z), 1);
    if (game.time < 6) expect(apart(crates.all[5].object.position, stacked[5]), 'the stack stands').toBeLessThan(0.05);
  }
  expect([...gaits]).toEqual(['idle', 'walk', 'run']);
  expect(apart(player.position, CAMP), 'it ends at the fire').toBeLessThan(2);
  expect(player.figure.root.worldPosition[1]).toBeCloseTo(heightAt(player.position[0], player.position[2]), 1);
  expect(indoors.length).toBeGreaterThan(10);
  for (const { y, eye } of indoors) {
    expect(y, 'it stands on the floor').toBeCloseTo(0.15, 1);
    expect(Math.abs(eye[0]) < 3.6 && eye[2] > -2.3, `the camera at ${eye} is within the walls`).toBe(true);
  }
  expect(Math.max(...crates.all.map(({ object }, at) => apart(object.position, stacked[at])))).toBeGreaterThan(1);
  expect([stars.collected, stars.total]).toEqual([6, 8]);
  expect(await firstStar()).not.toSatisfy(isGold);
  expect(await oak(), 'the wind').not.toEqual(leaves);

  // The HUD's unit is 4 pixels at this size.
  const picture = await draw();
  const icons = Array.from({ length: 8 }, (_, at) => isGold(pixelAt(picture, Math.floor(8.4 + 6.8 * at), 8)));
  expect(icons).toEqual([true, true, true, true, true, true, false, false]);
  const [red, green, blue] = pixelAt(picture, 130, 30);
  expect(green, 'the minimap shows grass by night').toBeGreaterThan(Math.max(red, blue, 60));
  const flame = pixelAt(picture, ...engine.project([CAMP[0], CAMP[1] + 0.45, CAMP[2]]).map(Math.floor));
  expect(flame[0], 'the flames').toBeGreaterThan(220);

  /** Runs along a bearing, in long frames. */
  function run(seconds, bearingNow) {
    game.play(seconds, () => {
      const turn = bearingNow() - game.follower.yaw;
      return { move: [-Math.sin(turn), -Math.cos(turn)], look: [0, 0], isRunning: true };
    });
  }
  function runTo(x, z) {
    const bearing = () => Math.atan2(x - player.position[0], z - player.position[2]);
    for (let step = 0; step < 60 && apart(player.position, [x, 0, z]) > 0.6; step++) run(0.1, bearing);
  }
  for (const place of [
    [0, 17],
    [4.5, 13],
    [3.4, 10.6],
    [7, 4],
    [7, -4],
    [1, -5],
  ])
    runTo(...place);
  run(2, () => 0);
  expect(player.position[2], 'the north wall stops it').toBeCloseTo(-3, 1);
  expect(player.torch.flame.light.worldPosition[2], 'its light is before the wall').toBeLessThan(-2.75);
  for (const [yaw, isShown] of [
    [Math.PI, false],
    [0, true],
  ]) {
    game.follower.yaw = yaw;
    game.play(0.5, () => ({ move: [0, 0], look: [0, 0], isRunning: false }));
    expect((player.figure.root.layers & SHOWN) !== 0, 'it shows unless the camera is in it').toBe(isShown);
  }

  for (const place of [
    [7, -4],
    [6, 5],
    [3, 9.6],
    [3.9, 12.5],
    [-3, 13],
    [-9, 11],
    [-14, 5],
    [-13, -9],
  ])
    runTo(...place);
  expect(stars.collected, 'it can be won').toBe(8);
  run(25, () => Math.atan2(player.position[0], player.position[2]) + 1);
  expect(apart(player.position, [0, 0, 0]), 'it runs along the edge, and no further out').toBeCloseTo(0.8 * REACH, 1);
});

test('keys and a gamepad work the same controls', () => {
  const holding = (...names) => ({ down: (name) => names.includes(name) });
  const keys = readControls({ ...holding('KeyW', 'KeyD', 'ShiftLeft', 'ArrowLeft'), drag: [0, 0], gamepads: [] }, 0);
  expect(keys).toEqual({
    move: [expect.closeTo(Math.SQRT1_2), expect.closeTo(-Math.SQRT1_2)],
    look: [-2.4, 0],
    isRunning: true,
  });
  const pad = { ...holding('A'), leftStick: [0, -0.5], rightStick: [-1, 0] };
  expect(readControls({ ...holding(), drag: [0, 0], gamepads: [pad] }, 0.1)).toEqual({ ...keys, move: [0, -0.5] });
});

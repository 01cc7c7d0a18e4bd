// Plays the game with no window, through the engine's own pick and project. test/window plays it on a desktop.
import { expect, test } from 'vitest';
import { Input } from '../../dist/engine/window/input.js';
import { buildArena } from '../../dist/samples/beacon/arena.js';
import { Game, SHIELDS } from '../../dist/samples/beacon/game.js';
import { drawHud } from '../../dist/samples/beacon/hud.js';
import { shareEngine } from '../support/stage.js';

const stage = shareEngine();
const size = [96, 64];
const SECONDS_PER_FRAME = 0.5;
const [MOUSE_LEFT, SPACE] = [0, 32];

test('a player shoots a drone and builds a turret, which shoots too, until the drones get through', async () => {
  const { engine } = stage();
  const arena = buildArena(engine);
  const { scene, camera } = arena;
  const overlay = await engine.createOverlay();
  const screen = {
    size,
    pick: (x, y) => engine.pick(x, y),
    project: (point) => engine.project(point, { camera, size }),
  };
  const input = new Input();
  let game = new Game(arena, screen);

  async function play(events = []) {
    input.beginFrame(events);
    await game.update(input, SECONDS_PER_FRAME);
    drawHud(overlay, game, screen);
    const deltaTime = game.isPaused ? 0 : SECONDS_PER_FRAME;
    await (await engine.frame({ scene, camera, size, overlay, view: 'albedo', deltaTime })).done;
  }
  const tap = (code) => ['press', 'release'].map((type) => ({ type, code }));
  async function click(point) {
    const [x, y] = screen.project(point);
    await play([{ type: 'move', x, y }, ...tap(MOUSE_LEFT)]);
    await play();
  }
  const firstDrone = async () => [...(await arena.drones.read(['position'])).position.subarray(0, 3)];

  await play();
  await click(await firstDrone());
  expect(game).toMatchObject({ score: 1, credits: 6, turrets: [] });
  expect(arena.sparks.count).toBeGreaterThan(0);

  await click([0.5, 0, 4]);
  await click([8.5, 0, 4]);
  expect(game.turrets, 'the second is too dear').toHaveLength(1);
  expect(game.turrets[0].object.position).toEqual([0.5, 1.5, 4].map((part) => expect.closeTo(part, -0.3)));

  const { time } = game;
  await play(tap(SPACE));
  await click([0, 0, 8]);
  expect(game).toMatchObject({ isPaused: true, time });
  await play(tap(SPACE));

  while (!game.isOver && game.time < 60) await play();
  expect(game.shields).toBe(0);
  expect(game.score, "the turret's hits").toBeGreaterThan(1);

  const [{ object: turret }] = game.turrets;
  game = game.restart();
  await play();
  expect(game).toMatchObject({ score: 0, shields: SHIELDS });
  expect([arena.drones.count, turret.isRemoved, arena.beacon.visible]).toEqual([1, true, true]);
});

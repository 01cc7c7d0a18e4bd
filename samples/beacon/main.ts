// A small game: keep the drones from the beacon. game.ts has the rules.
import { createEngine } from 'frameplan';
import { openWindow, type WindowRunOptions } from 'frameplan/window';
import { buildArena } from './arena.js';
import { Game } from './game.js';
import { drawHud } from './hud.js';

const engine = await createEngine();
try {
  const isSlow = engine.info.adapterKind === 'software';
  const window = await openWindow(engine, { title: 'Beacon', size: isSlow ? [480, 270] : undefined });
  const arena = buildArena(engine);
  const overlay = await engine.createOverlay();
  const view: WindowRunOptions = {
    scene: arena.scene,
    camera: arena.camera,
    overlay,
    quality: isSlow ? 'low' : 'high',
  };
  let game = new Game(arena, window);

  await window.run(view, async ({ input, deltaTime }) => {
    if (input.pressed('Escape')) window.close();
    if (input.pressed('F11')) window.fullscreen = !window.fullscreen;
    if (input.pressed('Enter')) game = game.restart();
    await game.update(input, deltaTime);
    view.timeScale = game.isPaused ? 0 : 1;
    drawHud(overlay, game, window);
    window.title = `Beacon, score ${game.score}`;
  });
  console.log(`Score: ${game.score}`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  await engine.dispose();
}

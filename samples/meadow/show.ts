// Joins the meadow, the game and the HUD into what a render command draws.
import type { Engine } from 'frameplan';
import type { Show } from 'frameplan/cli';
import { SHOWN } from './common/layers.js';
import { createAutopilot } from './game/autopilot.js';
import { readControls } from './game/controls.js';
import { Game } from './game/game.js';
import { Hud } from './game/hud.js';
import { shots } from './shots.js';
import { hourAt } from './world/day.js';
import type { Meadow } from './world/meadow.js';

export interface Clock {
  /** The hour to hold. Without it the day passes. */
  hour?: number;
  /** The seconds that have passed before the first frame. */
  skip: number;
}

type Content = Omit<Show, 'size' | 'frames'>;

/** The meadow alone, from one place. */
export function showShot(meadow: Meadow, shot: keyof typeof shots, { hour, skip }: Clock): Content {
  return {
    scene: meadow.scene,
    camera: meadow.scene.addCamera({ ...shots[shot], ev100: 'auto' }),
    layers: SHOWN,
    update: (_, time) => meadow.update(skip + time, hour ?? hourAt(skip + time)),
  };
}

export async function showGame(engine: Engine, meadow: Meadow, clock: Clock): Promise<Content & { game: Game }> {
  const game = await Game.start(engine, meadow);
  const hud = new Hud(engine, await engine.createOverlay(), game);
  const autopilot = createAutopilot(game);
  game.play(clock.skip, autopilot);
  return {
    game,
    scene: meadow.scene,
    camera: game.follower.camera,
    layers: SHOWN,
    overlay: hud.overlay,
    moreViews: [hud.minimap.view],
    controls: 'none',
    update(_frame, _time, { input, deltaTime, size }) {
      game.play(deltaTime, input ? () => readControls(input, deltaTime) : autopilot);
      const hour = clock.hour ?? hourAt(game.time);
      meadow.update(game.time, hour);
      hud.draw(size, hour);
    },
  };
}

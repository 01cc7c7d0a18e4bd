// The stars, the clock, the minimap and the help, drawn afresh for each frame.
import type { Engine, Overlay, Texture, Vec2, Vec3 } from 'frameplan';
import { sunAt } from '../world/day.js';
import { CAMP } from '../world/terrain.js';
import { HELP } from './controls.js';
import type { Game } from './game.js';
import { type Icons, paintIcons } from './icons.js';
import { Minimap } from './minimap.js';

const PANEL = { color: [0.01, 0.012, 0.02, 0.55] };
const HELP_SECONDS = 8;

const clockOf = (hour: number) => `${Math.floor(hour)}:${String(Math.floor((hour % 1) * 60)).padStart(2, '0')}`;

export class Hud {
  readonly minimap: Minimap;
  readonly #icons: Icons;

  constructor(
    engine: Engine,
    readonly overlay: Overlay,
    private readonly game: Game,
  ) {
    this.minimap = new Minimap(engine, game.meadow.scene);
    this.#icons = paintIcons(engine);
  }

  draw([width, height]: Vec2, hour: number): void {
    const { overlay, minimap, game } = this;
    const { stars, player } = game;
    const { star, sun, moon, fire, arrow } = this.#icons;
    // The help is the widest part.
    const em = Math.max(Math.min(Math.round(height / 32), Math.floor(width / 38)), 4);
    overlay.clear();

    overlay.rect(em, em, (1.7 * stars.total + 0.5) * em, 2.2 * em, PANEL);
    for (let at = 0; at < stars.total; at++) {
      const color = at < stars.collected ? [1, 1, 1] : [0.3, 0.42, 1, 0.35];
      overlay.image(star, (1.25 + 1.7 * at) * em, 1.3 * em, 1.7 * em, 1.7 * em, { color });
    }

    const [side, left] = [8 * em, width - 9 * em];
    const markers = [...stars.left.values()].map((place): [Texture, Vec3] => [star, place]);
    minimap.centreOn(player.position, game.follower.yaw);
    minimap.draw(overlay, left, em, side, [...markers, [fire, CAMP], [arrow, player.position]]);
    overlay.rect(left, 9.4 * em, side, 1.8 * em, PANEL);
    overlay.image(sunAt(hour)[1] > 0 ? sun : moon, left + 1.6 * em, 9.6 * em, 1.4 * em, 1.4 * em);
    overlay.text(clockOf(hour), left + 3.4 * em, 9.7 * em, { size: em });

    const notice = stars.left.size === 0 ? 'You have found every star.' : game.time < HELP_SECONDS && HELP;
    if (!notice) return;
    const style = { size: 0.9 * em, align: 'center' } as const;
    const room = overlay.measure(notice, style)[0] + 2 * em;
    overlay.rect((width - room) / 2, height - 2.6 * em, room, 1.8 * em, PANEL);
    overlay.text(notice, width / 2, height - 2.25 * em, style);
  }
}

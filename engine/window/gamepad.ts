import { FrameplanError } from '../common/errors.js';
import type { Vec2 } from '../common/values.js';
import type { GamepadReading } from './addon.js';

/** In GLFW's order. */
// biome-ignore format: it reads better by kind
const buttons = [
  'A', 'B', 'X', 'Y', 'LeftBumper', 'RightBumper', 'Back', 'Start', 'Guide', 'LeftStick', 'RightStick',
  'Up', 'Right', 'Down', 'Left',
] as const;
export type GamepadButton = (typeof buttons)[number];

/** A stick at rest drifts by up to this much. */
const DEAD_ZONE = 0.2;

function bitOf(name: GamepadButton): number {
  if (buttons.includes(name)) return 1 << buttons.indexOf(name);
  const remedy = `Name one of ${buttons.join(', ')}.`;
  throw new FrameplanError('BAD_ARGUMENT', `a gamepad has no button named ${name}`, { remedy });
}

/** A radial dead zone, rescaled so that the length rises from 0 at its rim to 1. */
function stickOf(x: number, y: number): Vec2 {
  const length = Math.hypot(x, y);
  if (length <= DEAD_ZONE) return [0, 0];
  const scale = Math.min((length - DEAD_ZONE) / (1 - DEAD_ZONE), 1) / length;
  return [x * scale, y * scale];
}

/**
 * A gamepad in one frame, in the layout of an Xbox controller.
 *
 * @example
 * import { openWindow } from 'frameplan/window';
 * await (await openWindow(engine)).run({ scene, camera }, ({ input }) => {
 *   const [pad] = input.gamepads;
 *   if (pad?.pressed('A')) console.log('jump', pad.leftStick);
 * });
 */
export class Gamepad {
  /** From 0 to 15. It stays the same while the gamepad is connected. */
  readonly index: number;
  readonly name: string;
  /** To the right and towards the user, of length 1 at most, and 0 within a dead zone. */
  readonly leftStick: Vec2;
  readonly rightStick: Vec2;
  /** From 0 to 1. */
  readonly leftTrigger: number;
  readonly rightTrigger: number;
  private readonly held: number;
  private readonly heldBefore: number;

  /** @internal */
  constructor({ index, name, axes, buttons }: GamepadReading, before: Gamepad | undefined) {
    this.index = index;
    this.name = name;
    this.leftStick = stickOf(axes[0], axes[1]);
    this.rightStick = stickOf(axes[2], axes[3]);
    this.leftTrigger = (axes[4] + 1) / 2;
    this.rightTrigger = (axes[5] + 1) / 2;
    this.held = buttons;
    this.heldBefore = before?.held ?? 0;
  }

  /**
   * Whether it is held.
   *
   * @example
   * const speed = gamepad.down('A') ? 6 : 2;
   */
  down(name: GamepadButton): boolean {
    return (this.held & bitOf(name)) !== 0;
  }

  /**
   * Whether it is down, and was not in the previous frame.
   *
   * @example
   * if (gamepad.pressed('A')) runner.play('Jump', { loop: false });
   */
  pressed(name: GamepadButton): boolean {
    return (this.held & ~this.heldBefore & bitOf(name)) !== 0;
  }

  /**
   * Whether it is up, and was down in the previous frame.
   *
   * @example
   * if (gamepad.released('B')) emitter.burst(40);
   */
  released(name: GamepadButton): boolean {
    return (~this.held & this.heldBefore & bitOf(name)) !== 0;
  }
}

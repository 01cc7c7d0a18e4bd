import { FrameplanError } from '../common/errors.js';
import type { KnownName } from '../common/known-name.js';
import type { Vec2 } from '../common/values.js';
import type { GamepadReading, WindowEvent } from './addon.js';
import { type ButtonName, buttonNames } from './buttons.js';
import { Gamepad } from './gamepad.js';

const known = new Set<string>(buttonNames.values());

function checked(name: string): string {
  if (known.has(name)) return name;
  const remedy = 'Name a key as KeyboardEvent.code does, such as KeyW or Space, or a button such as MouseLeft.';
  throw new FrameplanError('BAD_ARGUMENT', `there is no key or button named ${name}`, { remedy });
}

const isMouseButton = (name: string) => name.startsWith('Mouse');
const plus = (sum: Vec2, x: number, y: number): Vec2 => [sum[0] + x, sum[1] + y];

/** A mouse button that went down, and where the pointer was at that moment. */
export interface Click {
  button: ButtonName;
  x: number;
  y: number;
}

/**
 * The keyboard, mouse and gamepad input since the previous frame. It does not change during a frame.
 * Keys are named by position, as in the web's `KeyboardEvent.code`: `KeyW`, `Digit1`, `Space`, `ArrowUp`. Buttons are
 * `MouseLeft`, `MouseRight`, `MouseMiddle`, `MouseBack` and `MouseForward`. Lengths are pixels, to the right and down.
 */
export class Input {
  /** What was typed, by the keyboard's layout and with repeats. Keys such as Enter and Backspace type nothing. */
  text = '';
  /** From the picture's top left corner. It stays where it is while the pointer is locked. */
  pointer: Vec2 = [0, 0];
  /** How far the pointer moved, locked or not. */
  movement: Vec2 = [0, 0];
  /** The part of `movement` that was made with a button held. */
  drag: Vec2 = [0, 0];
  /** Notches to the right and towards the user. A touchpad gives fractions. */
  wheel: Vec2 = [0, 0];
  clicks: Click[] = [];
  /** @internal Gamepads are not read until the program asks for them. */
  wantsGamepads = false;
  private pads: readonly Gamepad[] = [];
  private readonly held = new Set<string>();
  private readonly pressCounts = new Map<string, number>();
  private readonly releases = new Set<string>();
  private lastPlace: Vec2 | undefined;
  private isLocked = false;

  /** Those that are connected, as they were during the previous frame. It is empty in the first frame that reads it. */
  get gamepads(): readonly Gamepad[] {
    this.wantsGamepads = true;
    return this.pads;
  }

  /**
   * Whether it is held, or was pressed since the previous frame, so that a quick tap is not lost.
   *
   * @example
   * const speed = input.down('ShiftLeft') ? 8 : 3;
   */
  down<Name extends string>(name: KnownName<Name, ButtonName>): boolean {
    return this.pressed(name) || this.held.has(name);
  }

  /**
   * Whether it was pressed since the previous frame. Key repeat does not count.
   *
   * @example
   * if (input.pressed('Space')) runner.play('Jump', { loop: false });
   */
  pressed<Name extends string>(name: KnownName<Name, ButtonName>): boolean {
    return this.presses(name) > 0;
  }

  /**
   * How many times it was pressed since the previous frame.
   *
   * @example
   * const steps = input.presses('ArrowUp') - input.presses('ArrowDown');
   */
  presses<Name extends string>(name: KnownName<Name, ButtonName>): number {
    return this.pressCounts.get(checked(name)) ?? 0;
  }

  /**
   * Whether it was released since the previous frame. Losing the focus releases everything.
   *
   * @example
   * if (input.released('MouseLeft')) runner.play('Throw', { loop: false });
   */
  released<Name extends string>(name: KnownName<Name, ButtonName>): boolean {
    return this.releases.has(checked(name));
  }

  /** @internal */
  beginFrame(events: readonly WindowEvent[], gamepads: readonly GamepadReading[] = []): void {
    this.pads = gamepads.map(
      (reading) =>
        new Gamepad(
          reading,
          this.pads.find(({ index }) => index === reading.index),
        ),
    );
    this.pressCounts.clear();
    this.releases.clear();
    this.text = '';
    this.clicks = [];
    this.movement = this.drag = this.wheel = [0, 0];
    for (const event of events) this.apply(event);
  }

  private apply(event: WindowEvent): void {
    switch (event.type) {
      case 'press':
      case 'release':
        this.setButton(buttonNames.get(event.code), event.type === 'press');
        break;
      case 'text':
        this.text += String.fromCodePoint(event.code);
        break;
      case 'move':
        this.moveTo([event.x, event.y]);
        break;
      case 'wheel':
        this.wheel = plus(this.wheel, -event.x, -event.y);
        break;
      case 'lock':
        // The jump to the next position is not movement.
        this.isLocked = event.code === 1;
        this.lastPlace = undefined;
    }
  }

  private setButton(name: ButtonName | undefined, isDown: boolean): void {
    if (!name) return;
    if (!isDown) {
      this.held.delete(name);
      this.releases.add(name);
      return;
    }
    this.held.add(name);
    this.pressCounts.set(name, this.presses(name) + 1);
    if (isMouseButton(name)) this.clicks.push({ button: name, x: this.pointer[0], y: this.pointer[1] });
  }

  private moveTo(place: Vec2): void {
    const from = this.lastPlace ?? place;
    const [x, y] = [place[0] - from[0], place[1] - from[1]];
    this.movement = plus(this.movement, x, y);
    if ([...this.held].some(isMouseButton)) this.drag = plus(this.drag, x, y);
    if (!this.isLocked) this.pointer = place;
    this.lastPlace = place;
  }
}

import type { Vec2 } from 'frameplan';
import type { ButtonName, Input } from 'frameplan/window';

/** What the player asks for, by whatever means. Both sticks point to the right and towards the user. */
export interface Controls {
  /** Of length 1 at most. */
  move: Vec2;
  /** In radians a second. */
  look: Vec2;
  isRunning: boolean;
}

export const HELP = 'WASD or left stick walks · Shift or A runs · a drag, arrows or right stick looks';
const [LOOK_RATE, RADIANS_A_PIXEL] = [2.4, 0.005];

export function readControls(input: Input, deltaTime: number): Controls {
  const [pad] = input.gamepads;
  const [left, right] = [pad?.leftStick ?? [0, 0], pad?.rightStick ?? [0, 0]];
  const axis = (less: ButtonName, more: ButtonName) => Number(input.down(more)) - Number(input.down(less));
  const [x, y] = [axis('KeyA', 'KeyD') + left[0], axis('KeyW', 'KeyS') + left[1]];
  const length = Math.max(Math.hypot(x, y), 1);
  const dragRate = deltaTime > 0 ? RADIANS_A_PIXEL / deltaTime : 0;
  return {
    move: [x / length, y / length],
    look: [
      (axis('ArrowLeft', 'ArrowRight') + right[0]) * LOOK_RATE + input.drag[0] * dragRate,
      (axis('ArrowUp', 'ArrowDown') + right[1]) * LOOK_RATE + input.drag[1] * dragRate,
    ],
    isRunning: input.down('ShiftLeft') || input.down('ShiftRight') || (pad?.down('A') ?? false),
  };
}

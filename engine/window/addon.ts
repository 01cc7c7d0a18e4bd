import { createRequire } from 'node:module';
import { FrameplanError } from '../common/errors.js';
import type { WindowLink } from '../gpu/addon.js';
import { findAddon } from '../gpu/addon-path.js';

export type Size = readonly [width: number, height: number];

/** For keys and mouse buttons `code` is GLFW's number, for text a code point, and for the pointer's lock 1 or 0. */
export type WindowEvent =
  { type: 'press' | 'release' | 'text' | 'lock'; code: number } | { type: 'move' | 'wheel'; x: number; y: number };

/** GLFW's axes, each from -1 to 1, and a bit for each of its buttons. */
export interface GamepadReading {
  index: number;
  name: string;
  axes: number[];
  buttons: number;
}

export interface NativeWindow {
  link(): WindowLink;
  /** Takes the events since the last call. `size` is in pixels, and 0 by 0 while the window is minimised. */
  poll(): {
    events: WindowEvent[];
    gamepads: GamepadReading[];
    size: Size;
    pixelRatio: number;
    closeRequested: boolean;
  };
  /** Has the window's thread read the gamepads, for a later `poll`. */
  readGamepads(): void;
  setTitle(title: string): void;
  setPointerLock(locked: boolean): void;
  setFullscreen(fullscreen: boolean): void;
  /** Destroy its swap chain first. */
  destroy(): void;
}

/** The calls of native/window. Only the first thread that loads it may use it. */
interface WindowAddon {
  Window: new (width: number, height: number, title: string) => NativeWindow;
  /** The size of the primary monitor's work area, or 0 by 0 if it is unknown. */
  workArea(): Size;
}

/** Loads the window addon on first use, so that a headless program needs no window system. */
export function withWindowSystem<Result>(action: (addon: WindowAddon) => Result): Result {
  try {
    return action(createRequire(import.meta.url)(findAddon('frameplan-window')));
  } catch (cause) {
    throw new FrameplanError('NO_WINDOW', (cause as Error).message.split('\n')[0], { cause });
  }
}

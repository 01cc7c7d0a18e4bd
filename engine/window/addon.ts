import { createRequire } from 'node:module';
import { FrameplanError } from '../common/errors.js';
import type { WindowLink } from '../gpu/addon.js';
import { findAddon } from '../gpu/addon-path.js';

export type Size = readonly [width: number, height: number];

/** Keys and mouse buttons go by GLFW's numbers, and text by code point. */
export type WindowEvent =
  { type: 'press' | 'release' | 'text'; code: number } | { type: 'move' | 'wheel'; x: number; y: number };

export interface NativeWindow {
  link(): WindowLink;
  /** Pumps the thread's messages. `size` is in pixels, and 0 by 0 while the window is minimised. */
  poll(): { events: WindowEvent[]; size: Size; pixelRatio: number; closeRequested: boolean };
  setTitle(title: string): void;
  setPointerLock(locked: boolean): void;
  setFullscreen(fullscreen: boolean): void;
  /** After its swap chain. */
  destroy(): void;
}

/** The calls of native/window. Only the first thread that loads it may use it. */
interface WindowAddon {
  Window: new (width: number, height: number, title: string) => NativeWindow;
  /** The part of the main monitor that windows may fill, or 0 by 0. */
  workArea(): Size;
}

/** The addon is loaded here and no sooner, so that a headless program needs no window system. */
export function withWindowSystem<Result>(action: (addon: WindowAddon) => Result): Result {
  try {
    return action(createRequire(import.meta.url)(findAddon('frameplan-window')));
  } catch (cause) {
    throw new FrameplanError('NO_WINDOW', (cause as Error).message.split('\n')[0], { cause });
  }
}

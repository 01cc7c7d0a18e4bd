// The published types need those of Node, which a project may not list.
/// <reference types="node" preserve="true" />
import '../common/refuse-bundling.js';

export type { Size } from './addon.js';
export type { ButtonName } from './buttons.js';
export { FlyControls, type FlyOptions } from './fly-controls.js';
export type { Gamepad, GamepadButton } from './gamepad.js';
export type { Click, Input } from './input.js';
export { OrbitControls, type OrbitOptions } from './orbit-controls.js';
export {
  type AnyRunOptions,
  openWindow,
  type RunOptions,
  type Window,
  type WindowFrame,
  type WindowOptions,
  type WindowRunOptions,
  type WindowViewsRunOptions,
} from './window.js';

// The published types need those of Node, which a project may not list.
/// <reference types="node" preserve="true" />
import '../common/refuse-bundling.js';

export type { ButtonName } from './buttons.js';
export type { Click, Input } from './input.js';
export {
  openWindow,
  type Window,
  type WindowFrame,
  type WindowOptions,
  type WindowRunOptions,
  type WindowViewsRunOptions,
} from './window.js';

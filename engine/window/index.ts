export type { Click, Input } from './input.js';
export {
  openWindow,
  type Window,
  type WindowFrame,
  type WindowOptions,
  type WindowRunOptions,
  type WindowViewsRunOptions,
} from './window.js';

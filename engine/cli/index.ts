// The published types need those of Node, which a project may not list.
/// <reference types="node" preserve="true" />
import '../common/refuse-bundling.js';

export { createRenderCommand, faultFlag, integerFlag } from './flags.js';
export { runRenderCommand } from './run-command.js';
export type { BuildShow, Show, ShowFrame } from './show.js';

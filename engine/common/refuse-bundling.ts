// Every entry point imports this first, since in a bundle the other modules fail in ways that hide the cause.
import { FrameplanError } from './errors.js';

// A CommonJS bundle has no URL at all.
if (!/\/engine\/common\/refuse-bundling\.js(\?|$)/.test(import.meta.url))
  throw new FrameplanError('BUNDLED', 'frameplan is inside a bundle, away from its threads, shaders and addon');

import type { RenderContext, Uses } from '../../render-context.js';

/** What extension.glsl needs besides the mesh uses. */
export const extensionUsesOf = ({ meshUses: { materials } }: RenderContext): Uses => ({
  extensions: materials,
  extensionMapRows: materials,
});

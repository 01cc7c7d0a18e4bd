import type { TextureView } from '../../gpu/resources.js';
import { isDepth, viewOf } from '../../gpu/resources.js';
import type { PassContext } from '../plan/declarations.js';

/** Fills every mip and layer of the pass's textures with zeros. */
export default function recordClears({ commands, resources }: PassContext<undefined>): void {
  for (const { texture } of Object.values(resources) as TextureView[]) {
    for (let index = 0; index < texture.mips * texture.layers; index++) {
      const view = viewOf(texture, { mip: index % texture.mips, layer: Math.floor(index / texture.mips) });
      commands.beginRendering(
        isDepth(texture) ? { depth: { view, clear: 0 } } : { colors: [{ view, clear: [0, 0, 0, 0] }] },
      );
      commands.endRendering();
    }
  }
}

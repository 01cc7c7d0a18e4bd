import type { AlphaImages } from '../textures/alpha/alpha-images.js';
import type { MaterialValues } from './material-options.js';

/** A mask with a cutoff of 0 hides nothing. */
const heedsAlpha = ({ alphaMode, alphaCutoff }: MaterialValues) =>
  alphaMode === 'mask' ? alphaCutoff > 0 : alphaMode !== 'opaque';

export function prepareAlphaImages(values: MaterialValues): void {
  if (heedsAlpha(values)) values.baseColorMap?.texture.heedAlpha();
}

export function alphaSlotsOf(values: MaterialValues, images: AlphaImages): [premultiplied: number, shares: number] {
  const texture = heedsAlpha(values) && values.baseColorMap?.texture;
  return texture ? [images.slotOf(texture, 'premultiplied'), images.slotOf(texture, 'shares')] : [-1, -1];
}

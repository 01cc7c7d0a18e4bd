import type { PassContext } from '../../../frame/plan/declarations.js';
import type { TextureDesc } from '../../../gpu/addon.js';
import { limits } from '../../../gpu/protocol.js';
import type { BufferRange, TextureView } from '../../../gpu/resources.js';
import { rangeOf, rowPitchOf } from '../../../gpu/resources.js';

/** For each pixel, one more than its object's index in the world, or 0, and its depth. */
export const PICK_FORMAT = 'rg32float';
/** The fewest rows that can be copied. */
export const BAND_ROWS = limits.copyRowGranularity;

const usage = ['storage', 'sampled'] as const;
export const pickMapDesc = (width: number, height: number): TextureDesc => ({
  name: 'pick map',
  format: PICK_FORMAT,
  width,
  height,
  usage,
  graphicsQueueOnly: true,
});

/** Copies bands of rows, one after another. */
export default function recordPicks({ commands, resources, params: bands }: PassContext<number[]>): void {
  const [map, { buffer }] = [resources.map as TextureView, resources.picks as BufferRange];
  const rowPitch = rowPitchOf(PICK_FORMAT, map.texture.width);
  for (const [place, band] of bands.entries()) {
    const rows = Math.min(BAND_ROWS, map.texture.height - band * BAND_ROWS);
    commands.copyFromTexture(map, rangeOf(buffer, place * BAND_ROWS * rowPitch), rowPitch, band * BAND_ROWS, rows);
  }
}

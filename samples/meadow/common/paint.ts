import { createImage, type Engine, type Texture, type TextureOptions, type Vec2, type Vec4 } from 'frameplan';

export const CLAMPED = { wrapU: 'clamp', wrapV: 'clamp' } as const;

/** Makes a texture of the linear colour and alpha at each `u` and `v`, which run from 0 to 1 from the top left. */
export function paint(
  engine: Engine,
  [width, height]: Vec2,
  colorAt: (u: number, v: number) => Vec4,
  options: TextureOptions = {},
): Texture {
  const { colorSpace } = options;
  const power = colorSpace === 'linear' ? 1 : 1 / 2.2;
  const pixels = new Uint8ClampedArray(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    const color = colorAt(((at % width) + 0.5) / width, (Math.floor(at / width) + 0.5) / height);
    for (let part = 0; part < 4; part++) pixels[at * 4 + part] = 255 * (part < 3 ? color[part] ** power : color[part]);
  }
  return engine.createTexture(createImage({ width, height, pixels, colorSpace }), options);
}

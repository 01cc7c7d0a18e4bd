// A KTX2 file as an image with every mip. Its blocks go to the GPU as they are, or transcoded to BC7, where they can.
// D3D12 takes only sides that are multiples of 4. Padding would move the UVs and break wrapping, so a picture of another
// size is stretched and encoded again.
import { sharedArray } from '../../common/shared-array.js';
import { type Format, formats } from '../../gpu/protocol.js';
import { alignUp } from '../../gpu/range-allocator.js';
import { fullMipCount, mipBytesOf, sizeAtMip } from '../../gpu/resources.js';
import { type ColorSpace, type CompressedImage, createImage, type Image } from '../../resources/textures/image.js';
import { transcode, withBasis } from './basis.js';
import { type Codec, decodeBlocks, encodeBlocks, hasClearTexels, type Pixels } from './block-codec.js';
import type { Container } from './container.js';
import { flip, stretched, swizzled, unpremultiply } from './pixel-edits.js';

/** A picture with a shorter side would show the stretching, and is small enough to be kept as pixels. */
const SHORTEST_STRETCHED = 64;

const formatOf = (codec: Codec, colorSpace: ColorSpace) =>
  `${codec}${colorSpace === 'srgb' ? 'srgb' : 'unorm'}` as Format;

/** Cuts a chain into its mips. */
function mipsOf(shape: CompressedImage['stored'], chain: Uint8Array): Uint8Array[] {
  let end = 0;
  return Array.from({ length: fullMipCount(shape.width, shape.height) }, (_, mip) => {
    const start = end;
    end += mipBytesOf(shape, mip);
    return chain.subarray(start, end);
  });
}

function emptyChain(shape: CompressedImage['stored']): Uint8Array {
  let bytes = 0;
  for (let mip = 0; mip < fullMipCount(shape.width, shape.height); mip++) bytes += mipBytesOf(shape, mip);
  return sharedArray(Uint8Array, bytes);
}

/** Fills `mips` from `first` on. The first of them all has the image's size. */
function encodeMips({ width, height, mipChain }: Image, codec: Codec, mips: Uint8Array[], first: number) {
  const sources = mipsOf({ format: 'rgba8unorm', width, height }, mipChain);
  return withBasis((basis) => {
    for (let mip = first; mip < mips.length; mip++) {
      const picture = { width: sizeAtMip(width, mip), height: sizeAtMip(height, mip), pixels: sources[mip] };
      encodeBlocks(basis, codec, picture, mips[mip]);
    }
  });
}

/** Fills `mips` with the file's first ones. */
async function readBlocks({ bytes, encoding, unpack }: Container, mips: Uint8Array[]): Promise<void> {
  if (!encoding.isBasis) for (const [mip, blocks] of mips.entries()) blocks.set(unpack(mip));
  else
    await withBasis((basis) => transcode(new basis.KTX2File(bytes), basis.transcoder_texture_format.cTFBC7_RGBA, mips));
}

function corrected(file: Container, picture: Pixels, colorSpace: ColorSpace): Pixels {
  const result = {
    ...picture,
    pixels: swizzled(picture.pixels, picture.pixels.length / picture.width / picture.height, file.swizzle),
  };
  if (file.isBottomUp) flip(result);
  if (file.isPremultiplied) unpremultiply(result, colorSpace);
  return result;
}

function decodePlain(file: Container, colorSpace: ColorSpace): Image {
  const { width, height, sizes, unpack } = file;
  const pictureAt = (mip: number) =>
    corrected(file, { width: sizeAtMip(width, mip), height: sizeAtMip(height, mip), pixels: unpack(mip) }, colorSpace);
  const image = createImage({ ...pictureAt(0), colorSpace });
  const mips = mipsOf({ format: 'rgba8unorm', width, height }, image.mipChain);
  for (let mip = 1; mip < sizes.length; mip++) mips[mip].set(pictureAt(mip).pixels);
  return image;
}

/** Keeps the file's blocks, and encodes only the mips that it lacks. Gives nothing if the GPU would misread them. */
async function keepBlocks(file: Container, codec: Codec, colorSpace: ColorSpace): Promise<CompressedImage | undefined> {
  const { width, height, encoding, sizes } = file;
  const stored = { format: formatOf(codec, colorSpace), width, height };
  const needsEdits = file.swizzle !== encoding.holds || file.isBottomUp || file.isPremultiplied;
  if (needsEdits || width % 4 !== 0 || height % 4 !== 0 || !(stored.format in formats)) return undefined;
  const mipChain = emptyChain(stored);
  const mips = mipsOf(stored, mipChain);
  await readBlocks(file, mips.slice(0, sizes.length));
  const hasAlpha = encoding.holds[3] === 'a';
  // D3D12 has no BC1 without alpha, and the encoder makes none with it.
  const isComplete = sizes.length === mips.length;
  if (codec === 'bc1' && !(hasAlpha && isComplete) && hasClearTexels(mipChain)) return undefined;
  if (!isComplete) {
    const last = sizes.length - 1;
    const [across, down] = [sizeAtMip(width, last), sizeAtMip(height, last)];
    const picture = await withBasis((basis) => decodeBlocks(basis, codec, across, down, mips[last]));
    await encodeMips(createImage({ ...picture, colorSpace }), codec, mips.slice(last), 1);
  }
  return { width, height, colorSpace, mipChain, hasAlpha, stored };
}

async function encodeAgain(file: Container, codec: Codec, colorSpace: ColorSpace): Promise<Image | CompressedImage> {
  const { width, height } = file;
  const blocks = new Uint8Array(file.sizes[0]);
  await readBlocks(file, [blocks]);
  const decoded = await withBasis((basis) => decodeBlocks(basis, codec, width, height, blocks));
  let picture = corrected(file, decoded, colorSpace);
  const stored = { format: formatOf('bc7', colorSpace), width: alignUp(width, 4), height: alignUp(height, 4) };
  if (stored.width !== width || stored.height !== height) {
    if (Math.min(width, height) < SHORTEST_STRETCHED) return createImage({ ...picture, colorSpace });
    picture = stretched(picture, stored.width, stored.height, colorSpace);
  }
  const [image, mipChain] = [createImage({ ...picture, colorSpace }), emptyChain(stored)];
  await encodeMips(image, 'bc7', mipsOf(stored, mipChain), 0);
  return { width, height, colorSpace, mipChain, hasAlpha: image.hasAlpha, stored };
}

export async function decodeKtx2(file: Container, colorSpace: ColorSpace): Promise<Image | CompressedImage> {
  const { layout } = file.encoding;
  if (typeof layout === 'number') return decodePlain(file, colorSpace);
  return (await keepBlocks(file, layout, colorSpace)) ?? encodeAgain(file, layout, colorSpace);
}

// Reads and checks a KTX2 file's header, and undoes its supercompression. Nothing is allocated by a size that is unchecked.
import { inflateSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import * as ktx from 'ktx-parse';
import { fullMipCount, sizeAtMip } from '../../gpu/resources.js';
import type { ColorSpace } from '../../resources/textures/image.js';
import { checkLimit, quoted } from '../gltf/refusals.js';
import { blockBytesOf, type Codec } from './block-codec.js';
import { checkEtc1s } from './etc1s.js';

const SIGNATURE = Buffer.from('\xabKTX 20\xbb\r\n\x1a\n', 'latin1');

/**
 * How a file's texels are stored. A swizzle has a letter for each of red, green, blue and alpha: the channel that it
 * comes from, 0 or 1.
 */
export interface Encoding {
  /** What its mips are once unpacked: those blocks, or texels of that many bytes. */
  layout: Codec | number;
  /** The swizzle that would change nothing in the decoded texels. */
  holds: string;
  /** The swizzle that gives their meaning, if it is another. */
  means?: string;
  isBasis?: boolean;
}

const encodings: [formats: number[], Encoding][] = [
  [[ktx.VK_FORMAT_R8_UNORM, ktx.VK_FORMAT_R8_SRGB], { layout: 1, holds: 'r001' }],
  [[ktx.VK_FORMAT_R8G8_UNORM, ktx.VK_FORMAT_R8G8_SRGB], { layout: 2, holds: 'rg01' }],
  [[ktx.VK_FORMAT_R8G8B8_UNORM, ktx.VK_FORMAT_R8G8B8_SRGB], { layout: 3, holds: 'rgb1' }],
  [[ktx.VK_FORMAT_R8G8B8A8_UNORM, ktx.VK_FORMAT_R8G8B8A8_SRGB], { layout: 4, holds: 'rgba' }],
  [[ktx.VK_FORMAT_B8G8R8A8_UNORM, ktx.VK_FORMAT_B8G8R8A8_SRGB], { layout: 4, holds: 'rgba', means: 'bgra' }],
  [[ktx.VK_FORMAT_BC1_RGB_UNORM_BLOCK, ktx.VK_FORMAT_BC1_RGB_SRGB_BLOCK], { layout: 'bc1', holds: 'rgb1' }],
  [[ktx.VK_FORMAT_BC1_RGBA_UNORM_BLOCK, ktx.VK_FORMAT_BC1_RGBA_SRGB_BLOCK], { layout: 'bc1', holds: 'rgba' }],
  [[ktx.VK_FORMAT_BC2_UNORM_BLOCK, ktx.VK_FORMAT_BC2_SRGB_BLOCK], { layout: 'bc2', holds: 'rgba' }],
  [[ktx.VK_FORMAT_BC3_UNORM_BLOCK, ktx.VK_FORMAT_BC3_SRGB_BLOCK], { layout: 'bc3', holds: 'rgba' }],
  [[ktx.VK_FORMAT_BC4_UNORM_BLOCK], { layout: 'bc4', holds: 'r001' }],
  [[ktx.VK_FORMAT_BC5_UNORM_BLOCK], { layout: 'bc5', holds: 'rg01' }],
  [[ktx.VK_FORMAT_BC7_UNORM_BLOCK, ktx.VK_FORMAT_BC7_SRGB_BLOCK], { layout: 'bc7', holds: 'rgba' }],
];

/** By the colour model, and the channel of each sample. Two channels may be stored as grey and alpha. */
const basisSwizzles: Record<string, Pick<Encoding, 'holds' | 'means'> | undefined> = {
  'ETC1S 0': { holds: 'rgb1' },
  'ETC1S 0,15': { holds: 'rgba' },
  'ETC1S 3': { holds: 'rrr1' },
  'ETC1S 3,4': { holds: 'rrra', means: 'ra01' },
  'ETC1S 3,15': { holds: 'rrra' },
  'UASTC 0': { holds: 'rgb1' },
  'UASTC 3': { holds: 'rgba' },
  'UASTC 4': { holds: 'rrr1' },
  'UASTC 5': { holds: 'rrra', means: 'ra01' },
  'UASTC 6': { holds: 'rgb1' },
};
const basisModels: Record<number, string | undefined> = {
  [ktx.KHR_DF_MODEL_ETC1S]: 'ETC1S',
  [ktx.KHR_DF_MODEL_UASTC]: 'UASTC',
};

export const isKtx2 = (bytes: Uint8Array): boolean => SIGNATURE.equals(bytes.subarray(0, SIGNATURE.length));

/** A valid file of a kind that is not read. */
export class UnsupportedKtx2 extends Error {}

function encodingOf({ vkFormat, supercompressionScheme: scheme, dataFormatDescriptor }: ktx.KTX2Container): Encoding {
  const [{ colorModel, samples }] = dataFormatDescriptor;
  const model = vkFormat === ktx.VK_FORMAT_UNDEFINED ? basisModels[colorModel] : undefined;
  const swizzles = basisSwizzles[`${model} ${samples.map(({ channelType }) => channelType & 15)}`];
  const encoding = swizzles
    ? ({ ...swizzles, layout: 'bc7', isBasis: true } as const)
    : encodings.find(([formats]) => formats.includes(vkFormat))?.[1];
  if (!encoding) {
    const name = Object.entries(ktx).find(([key, value]) => key.startsWith('VK_FORMAT_') && value === vkFormat)?.[0];
    const kind =
      vkFormat === ktx.VK_FORMAT_UNDEFINED ? `the colour model ${colorModel}` : `the format ${name ?? vkFormat}`;
    throw new UnsupportedKtx2(`${kind}, and only ETC1S, UASTC, BC1 to BC5, BC7 and 8-bit RGBA are read`);
  }
  const { KHR_SUPERCOMPRESSION_NONE: none, KHR_SUPERCOMPRESSION_ZSTD: zstd, KHR_SUPERCOMPRESSION_ZLIB: zlib } = ktx;
  const schemes = model === 'ETC1S' ? [ktx.KHR_SUPERCOMPRESSION_BASISLZ] : model ? [none, zstd] : [none, zstd, zlib];
  if (!(schemes as number[]).includes(scheme))
    throw new UnsupportedKtx2(`the supercompression scheme ${scheme}, which is not read for its format`);
  return encoding;
}

/** Stops at the first block that goes past `size`. */
function unzstd(packed: Uint8Array, size: number, mip: number): Uint8Array {
  const result = new Uint8Array(size);
  let end = 0;
  new Decompress((block) => {
    if (end + block.length > size) throw new Error(`mip ${mip} unpacks to more than the ${size} bytes that it takes`);
    result.set(block, end);
    end += block.length;
  }).push(packed, true);
  return result.subarray(0, end);
}

function parse(bytes: Uint8Array): ktx.KTX2Container {
  try {
    return ktx.read(bytes);
  } catch (cause) {
    throw new Error('a part of it lies past its end', { cause });
  }
}

export type Container = ReturnType<typeof readContainer>;

export function readContainer(bytes: Uint8Array, subject: string) {
  const file = parse(bytes);
  const { pixelWidth: width, levels, supercompressionScheme: scheme, keyValue } = file;
  // A 1D texture has a height of 0.
  const height = Math.max(file.pixelHeight, 1);
  checkLimit('textureSize', Math.max(width, height), subject);
  if (width === 0) throw new Error('it has no pixels');
  if (levels.length > fullMipCount(width, height))
    throw new Error(`it has ${levels.length} mips, too many for its size`);
  if (file.pixelDepth > 1 || file.layerCount > 1 || file.faceCount !== 1)
    throw new UnsupportedKtx2('several faces, layers or slices, and only 2D textures are read');
  const encoding = encodingOf(file);
  const sizes = levels.map(({ levelData, uncompressedByteLength }, mip) => {
    const [{ layout }, across, down] = [encoding, sizeAtMip(width, mip), sizeAtMip(height, mip)];
    const size = typeof layout === 'number' ? across * down * layout : blockBytesOf(layout, across, down);
    // `bytes` may be a view of a larger buffer, which ktx-parse would read on into.
    if (levelData.byteOffset + levelData.length > bytes.byteOffset + bytes.length)
      throw new Error('a part of it lies past its end');
    const declared = scheme === ktx.KHR_SUPERCOMPRESSION_NONE ? levelData.length : uncompressedByteLength;
    if (scheme !== ktx.KHR_SUPERCOMPRESSION_BASISLZ && declared !== size)
      throw new Error(`mip ${mip} has ${declared} bytes, and its size takes ${size}`);
    return size;
  });
  if (scheme === ktx.KHR_SUPERCOMPRESSION_BASISLZ) checkEtc1s(file, width, height);
  const swizzle = String(keyValue.KTXswizzle ?? 'rgba');
  if (!/^[rgba01]{4}$/.test(swizzle)) throw new Error(`its swizzle is ${quoted(swizzle)}`);

  function unpack(mip: number): Uint8Array {
    const [packed, size] = [levels[mip].levelData, sizes[mip]];
    if (scheme === ktx.KHR_SUPERCOMPRESSION_NONE) return packed;
    const data =
      scheme === ktx.KHR_SUPERCOMPRESSION_ZSTD
        ? unzstd(packed, size, mip)
        : inflateSync(packed, { maxOutputLength: size });
    if (data.length !== size) throw new Error(`mip ${mip} unpacks to ${data.length} bytes, and its size takes ${size}`);
    return data;
  }
  const [{ transferFunction, flags }] = file.dataFormatDescriptor;
  const meaning = encoding.means ?? encoding.holds;
  return {
    bytes,
    width,
    height,
    encoding,
    /** The bytes of each mip that it has, once unpacked or transcoded. */
    sizes,
    unpack,
    colorSpace: (transferFunction === ktx.KHR_DF_TRANSFER_SRGB ? 'srgb' : 'linear') as ColorSpace,
    /** From the decoded texels to the picture. */
    swizzle: swizzle.replace(/[rgba]/g, (channel) => meaning['rgba'.indexOf(channel)]),
    isPremultiplied: (flags & ktx.KHR_DF_FLAG_ALPHA_PREMULTIPLIED) !== 0,
    isBottomUp: String(keyValue.KTXorientation)[1] === 'u',
  };
}

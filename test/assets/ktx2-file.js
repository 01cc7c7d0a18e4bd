// Makes KTX2 files: Basis Universal's by its encoder, and the others from blocks that are written by hand.
import * as ktx from 'ktx-parse';
import { NodeBasisEncoder } from 'ktx2-encoder';

let loading;

export const texelsOf = (width, height, colorAt) =>
  Uint8Array.from(
    Array.from({ length: width * height }, (_, at) => colorAt(at % width, Math.floor(at / width))).flat(),
  );

/** `kind` is ETC1S, UASTC or Zstandard, which is UASTC too. */
export async function basisOf(kind, width, height, colorAt, { mips = true, srgb = true } = {}) {
  loading ??= new NodeBasisEncoder().init();
  const encoder = new (await loading).BasisEncoder();
  const [pixels, file] = [
    texelsOf(width, height, (x, y) => [...colorAt(x, y), 255].slice(0, 4)),
    new Uint8Array(2 ** 16),
  ];
  encoder.setStatusOutput(false);
  encoder.setCreateKTX2File(true);
  encoder.setUASTC(kind !== 'ETC1S');
  encoder.setQualityLevel(255);
  encoder.setKTX2UASTCSupercompression(kind === 'Zstandard');
  encoder.setMipGen(mips);
  encoder.setSRGBOptions(srgb);
  encoder.setSliceSourceImage(0, pixels, width, height, 0);
  const size = encoder.encode(file);
  encoder.delete();
  return file.slice(0, size);
}

/** `format` is a VkFormat's name, and `pack` supercompresses a mip. */
export function ktx2Of(format, width, height, mips, { pack = (bytes) => bytes, flags = 0, ...fields } = {}) {
  const file = Object.assign(ktx.createDefaultContainer(), {
    vkFormat: Reflect.get(ktx, `VK_FORMAT_${format}`),
    pixelWidth: width,
    pixelHeight: height,
    levelCount: mips.length,
    levels: mips.map((bytes) => ({ levelData: pack(bytes), uncompressedByteLength: bytes.length })),
    ...fields,
  });
  const transferFunction = format.includes('SRGB') ? ktx.KHR_DF_TRANSFER_SRGB : ktx.KHR_DF_TRANSFER_LINEAR;
  Object.assign(file.dataFormatDescriptor[0], { transferFunction, flags, bytesPlane: [16, 0, 0, 0, 0, 0, 0, 0] });
  return ktx.write(file);
}

/** A Zstandard frame of one stored block. */
export function zstdOf(bytes) {
  const header = Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0);
  header.writeUIntLE(bytes.length * 8 + 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

const colorBlock = ([red, green, blue]) => {
  const packed = ((red >> 3) << 11) | ((green >> 2) << 5) | (blue >> 3);
  return [packed & 255, packed >> 8, 0, 0, 0, 0, 0, 0];
};
const channelBlock = (value) => [value, 0, 0, 0, 0, 0, 0, 0];

/** Mode 6, with both endpoints alike. Its channels share their lowest bit. */
function bc7Block([red, green, blue, alpha = 255]) {
  const endpoints = [red, green, blue, alpha].flatMap((value) => [value >> 1, value >> 1]);
  const bits = endpoints.reduce((all, value, at) => all | (BigInt(value) << BigInt(7 + at * 7)), 64n | (3n << 63n));
  return Array.from({ length: 16 }, (_, at) => Number((bits >> BigInt(at * 8)) & 255n));
}

/** Each gives a block of one colour. */
export const flatBlocks = {
  BC1: colorBlock,
  BC2: (color) => [...Array(8).fill(color[3] ?? 255), ...colorBlock(color)],
  BC3: (color) => [...channelBlock(color[3] ?? 255), ...colorBlock(color)],
  BC4: ([red]) => channelBlock(red),
  BC5: ([red, green]) => [...channelBlock(red), ...channelBlock(green)],
  BC7: bc7Block,
};

/** One mip, from a function of a block's column and row. */
export const blocksOf = (codec, width, height, colorAt) =>
  texelsOf(Math.ceil(width / 4), Math.ceil(height / 4), (x, y) => flatBlocks[codec](colorAt(x, y)));

// Converts between RGBA pixels and BC blocks. Basis Universal does that only from and to DDS files.
import { mipBytesOf } from '../../gpu/resources.js';
import { type Basis, transcode } from './basis.js';

/** Each has its code in DXGI_FORMAT. */
const dxgiFormats = { bc1: 71, bc2: 74, bc3: 77, bc4: 80, bc5: 83, bc7: 98 };
export type Codec = keyof typeof dxgiFormats;

/** 8-bit RGBA rows from the top. */
export interface Pixels {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** The module's memory never shrinks, so a picture goes through it in bands of this many rows. */
const BAND_ROWS = 128;
/** With the DX10 extension. */
const HEADER_BYTES = 148;

export const blockBytesOf = (codec: Codec, width: number, height: number): number =>
  mipBytesOf({ format: `${codec}unorm`, width, height }, 0);

function ddsOf(codec: Codec, width: number, height: number, blocks: Uint8Array): Uint8Array {
  const file = Buffer.alloc(HEADER_BYTES + blocks.length);
  const [SIZE_AND_FORMAT, HAS_FOURCC, IS_TEXTURE, TWO_DIMENSIONS] = [0x1007, 4, 0x1000, 3];
  const words = new Uint32Array(file.buffer, file.byteOffset, HEADER_BYTES / 4);
  file.write('DDS ');
  words.set([124, SIZE_AND_FORMAT, height, width], 1);
  words.set([32, HAS_FOURCC], 19);
  file.write('DX10', 84);
  words[27] = IS_TEXTURE;
  words.set([dxgiFormats[codec], TWO_DIMENSIONS, 0, 1], 32);
  file.set(blocks, HEADER_BYTES);
  return file;
}

/** Gives each band's height, and its part of the pixels and of the blocks. */
function* bandsOf(codec: Codec, { width, height, pixels }: Pixels, blocks: Uint8Array) {
  for (let top = 0; top < height; top += BAND_ROWS) {
    const end = Math.min(top + BAND_ROWS, height);
    yield {
      rows: end - top,
      pixels: pixels.subarray(top * width * 4, end * width * 4),
      blocks: blocks.subarray(top && blockBytesOf(codec, width, top), blockBytesOf(codec, width, end)),
    };
  }
}

export function decodeBlocks(basis: Basis, codec: Codec, width: number, height: number, blocks: Uint8Array): Pixels {
  const picture = { width, height, pixels: new Uint8Array(width * height * 4) };
  for (const band of bandsOf(codec, picture, blocks)) {
    const file = new basis.DDSFile(ddsOf(codec, width, band.rows, band.blocks));
    transcode(file, basis.transcoder_texture_format.cTFRGBA32, [band.pixels]);
  }
  return picture;
}

export function encodeBlocks(basis: Basis, codec: Codec, picture: Pixels, result: Uint8Array): void {
  for (const { rows, pixels, blocks } of bandsOf(codec, picture, result)) {
    const [encoder, file] = [new basis.BasisEncoder(), new Uint8Array(HEADER_BYTES + blocks.length)];
    try {
      encoder.setStatusOutput(false);
      encoder.setPerceptual(false);
      encoder.setDDSFormat(codec);
      encoder.setSliceSourceImage(0, pixels, picture.width, rows, basis.ldr_image_type.cRGBA32.value);
      const size = encoder.encodeToDDS(file);
      if (size <= blocks.length) throw new Error('its mips cannot be encoded');
      blocks.set(file.subarray(size - blocks.length, size));
    } finally {
      encoder.delete();
    }
  }
}

/** Whether any BC1 texel is the transparent black that a block has when its colours are in rising order. */
export function hasClearTexels(blocks: Uint8Array): boolean {
  const view = new DataView(blocks.buffer, blocks.byteOffset, blocks.length);
  for (let at = 0; at < blocks.length; at += 8) {
    const indices = view.getUint32(at + 4, true);
    if (view.getUint16(at, true) <= view.getUint16(at + 2, true) && indices & (indices >>> 1) & 0x55555555) return true;
  }
  return false;
}

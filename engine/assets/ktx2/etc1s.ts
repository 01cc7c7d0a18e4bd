// Checks that ETC1S data has a code for every block, before memory is taken for the picture. The transcoder finds out
// only afterwards, or reads on through zeros. A length proves nothing, since runs let a few bytes hold a large flat picture.
// The codes are those of the KTX 2.0 specification's "BasisLZ/ETC1S Bitstream".
import type { KTX2Container } from 'ktx-parse';

const LONGEST_CODE = 16;
const CODE_LENGTH_ORDER = [17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16];
/** For each symbol above LONGEST_CODE: the bits of its count, the least count, and whether it repeats the last length. */
const LENGTH_RUNS = [
  [3, 3, 0],
  [7, 11, 0],
  [2, 3, 1],
  [7, 7, 1],
];
const [REPEAT_PREDICTIONS, LONG_SELECTOR_RUN, SHORTEST_RUN, DELTA_CODED] = [256, 63, 3, 3];

/** A canonical Huffman code: the symbols of each length, in order. */
type Code = number[][];

function codeOf(lengths: readonly number[]): Code {
  const code: Code = Array.from({ length: LONGEST_CODE + 1 }, () => []);
  for (const [symbol, length] of lengths.entries()) code[length].push(symbol);
  return code;
}

/** Any failure throws `problem`. */
class BitReader {
  private at = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly problem: string,
  ) {}

  bits(count: number): number {
    if (this.at + count > this.bytes.length * 8) throw new Error(this.problem);
    let value = 0;
    for (let bit = 0; bit < count; bit++, this.at++) value |= ((this.bytes[this.at >> 3] >> (this.at & 7)) & 1) << bit;
    return value;
  }

  /** A number in chunks of `size` bits, each with one more that says whether another follows. */
  chunked(size: number): number {
    let value = 0;
    for (let shift = 0, hasMore = 1; hasMore && shift < 32; shift += size) {
      value += this.bits(size) * 2 ** shift;
      hasMore = this.bits(1);
    }
    return value;
  }

  symbol(code: Code): number {
    for (let length = 1, rank = 0; length <= LONGEST_CODE; length++) {
      rank = rank * 2 + this.bits(1);
      if (rank < code[length].length) return code[length][rank];
      rank -= code[length].length;
    }
    throw new Error(this.problem);
  }

  code(): Code {
    const symbols = this.bits(14);
    const ownLengths = CODE_LENGTH_ORDER.map(() => 0);
    for (const symbol of CODE_LENGTH_ORDER.slice(0, symbols && this.bits(5))) ownLengths[symbol] = this.bits(3);
    const [own, lengths]: [Code, number[]] = [codeOf(ownLengths), []];
    while (lengths.length < symbols) {
      const symbol = this.symbol(own);
      if (symbol <= LONGEST_CODE) {
        lengths.push(symbol);
        continue;
      }
      const [bits, least, repeats] = LENGTH_RUNS[symbol - LONGEST_CODE - 1];
      lengths.push(...new Array(this.bits(bits) + least).fill(repeats && (lengths.at(-1) ?? 0)));
    }
    return codeOf(lengths);
  }
}

type Codebooks = NonNullable<KTX2Container['globalData']>;

function tablesOf({ tablesData, selectorCount }: Codebooks) {
  const reader = new BitReader(tablesData, 'its codebooks cannot be read');
  const [predictions, deltas, selectors, runs] = Array.from({ length: 4 }, () => reader.code());
  return { predictions, deltas, selectors, runs, runSymbol: selectorCount + reader.bits(13) };
}

/** One symbol says how the endpoints of 2 x 2 blocks are predicted, in two bits each. */
function skipBlocks(reader: BitReader, tables: ReturnType<typeof tablesOf>, columns: number, rows: number): void {
  const squares = new Uint8Array(Math.ceil(columns / 2));
  let [predictions, repeats, run] = [0, 0, 0];
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) {
      if (((x | y) & 1) === 0) {
        if (repeats === 0) {
          const symbol = reader.symbol(tables.predictions);
          repeats = symbol === REPEAT_PREDICTIONS ? reader.chunked(4) + SHORTEST_RUN : 1;
          if (symbol !== REPEAT_PREDICTIONS) predictions = symbol;
        }
        repeats--;
        squares[x >> 1] = predictions;
      }
      if (((squares[x >> 1] >> ((y & 1) * 4 + (x & 1) * 2)) & 3) === DELTA_CODED) reader.symbol(tables.deltas);
      if (run > 0) {
        run--;
      } else if (reader.symbol(tables.selectors) === tables.runSymbol) {
        const symbol = reader.symbol(tables.runs);
        run = (symbol === LONG_SELECTOR_RUN ? reader.chunked(7) : symbol) + SHORTEST_RUN - 1;
      }
    }
  }
}

/** It reads only data with under a bit for each block. Other data is in proportion to the memory that it asks for. */
export function checkEtc1s({ globalData, levels }: KTX2Container, width: number, height: number): void {
  const image = globalData?.imageDescs[0];
  if (!image) throw new Error('its codebooks cannot be read');
  const [columns, rows] = [Math.ceil(width / 4), Math.ceil(height / 4)];
  const slices = [[image.rgbSliceByteOffset, image.rgbSliceByteLength]];
  if (image.alphaSliceByteLength > 0) slices.push([image.alphaSliceByteOffset, image.alphaSliceByteLength]);
  for (const [start, length] of slices) {
    const data = levels[0].levelData.subarray(start, start + length);
    const problem = `the ${data.length} bytes of mip 0 do not hold ${width}x${height} pixels`;
    if (data.length * 8 < columns * rows) skipBlocks(new BitReader(data, problem), tablesOf(globalData), columns, rows);
  }
}

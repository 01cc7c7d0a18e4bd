// The pieces that uploads are cut into, and how they are arranged in passes.
import { bisect } from '../../common/bisect.js';
import type { GpuResource } from '../../gpu/resources.js';
import type { PlannedCopy } from './upload-pass.js';

/** Above this many pieces in a pass, those of up to that many bytes are gathered. */
const [MANY_PIECES, SMALL_PIECE] = [1024, 2 ** 16];

export interface Piece extends Omit<PlannedCopy, 'resource'> {
  destination: GpuResource;
  mip: number;
  /** If above 1, the piece holds whole mips. */
  mipCount: number;
  layer: number;
  /** Past its last byte or row. */
  end: number;
  /** The piece's size in the upload ring, with row padding. */
  cost: number;
  onSent?: () => void;
  /** The number of the first frame that no longer needs it. */
  withdrawnAt?: number;
}

export const keyOf = ({ destination, mip, layer }: Piece) => `${destination.handle} ${mip} ${layer}`;
export const costOf = (pieces: readonly Piece[]) => pieces.reduce((sum, { cost }) => sum + cost, 0);

/** Adds a whole mip to a piece of whole mips, if it fits. A chain then costs the app thread one piece, not ten. */
export function joinMip(piece: Piece | undefined, mip: Piece, largest: number): boolean {
  if (piece?.start !== 0 || piece.cost + mip.cost > largest) return false;
  piece.mipCount++;
  piece.size += mip.size;
  piece.cost += mip.cost;
  return true;
}

/** Copies in one pass are not ordered, so a piece that overwrites an earlier one starts another pass. */
export function splitAtOverwrites(pieces: readonly Piece[]): Piece[][] {
  const groups: Piece[][] = [];
  // Each list is sorted, and its pieces do not overlap.
  const written = new Map<string, Piece[]>();
  for (const piece of pieces) {
    const earlier = written.get(keyOf(piece)) ?? [];
    const place = bisect(earlier, ({ end }) => end <= piece.start);
    if (earlier[place]?.start < piece.end || groups.length === 0) {
      groups.push([piece]);
      written.clear();
      written.set(keyOf(piece), [piece]);
    } else {
      groups[groups.length - 1].push(piece);
      earlier.splice(place, 0, piece);
      written.set(keyOf(piece), earlier);
    }
  }
  return groups;
}

/** The same pieces, with the small ones' bytes in one buffer: Node takes n² steps to post n shared buffers. */
export function gatherSmall(pieces: readonly Piece[]): readonly Piece[] {
  if (pieces.length <= MANY_PIECES) return pieces;
  const bytes = pieces.reduce((sum, { size }) => sum + (size > SMALL_PIECE ? 0 : size), 0);
  const gathered = new Uint8Array(new SharedArrayBuffer(bytes));
  let end = 0;
  return pieces.map((piece) => {
    const { source, sourceStart, size } = piece;
    if (size > SMALL_PIECE) return piece;
    gathered.set(source.subarray(sourceStart, sourceStart + size), end);
    end += size;
    return { ...piece, source: gathered, sourceStart: end - size };
  });
}

import { FrameplanError } from '../../common/errors.js';
import { limits } from '../../gpu/protocol.js';
import {
  blocksOf,
  type GpuBuffer,
  type GpuResource,
  type GpuTexture,
  rowBytesOf,
  rowPitchOf,
  sizeAtMip,
} from '../../gpu/resources.js';
import type { Prologue, ProloguePlace } from '../app/prologue.js';
import { MAX_FRAMES_IN_FLIGHT } from '../plan/bucket.js';
import type { TaskId } from '../plan/declarations.js';
import { type ResourceUse, use } from '../plan/declarations.js';
import { type TransferKind, TransferStage, type Transfers } from './transfers.js';
import type { PlannedCopy } from './upload-pass.js';
import { costOf, gatherSmall, joinMip, keyOf, type Piece, splitAtOverwrites } from './upload-pieces.js';

export const UPLOAD_PASS = new URL('upload-pass.js', import.meta.url).href;
/** Large uploads are cut to this size, so that several workers copy them and they fit between others in the ring. */
const MAX_PIECE_BYTES = 2 ** 20;

/** One call of `writeBuffer`, for `withdraw`. */
export type BufferWrite = readonly Piece[];

/** Workers read an upload's bytes, so they must be shared. A shared array is taken as it is, and must not change. */
export function toShared(data: NodeJS.TypedArray): Uint8Array {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data.buffer instanceof SharedArrayBuffer) return data instanceof Uint8Array ? data : bytes;
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}

function addUploadPasses(prologue: Prologue, name: string, all: readonly Piece[], place: ProloguePlace): TaskId[] {
  return splitAtOverwrites(all).map((pieces) => {
    const uses: Record<string, ResourceUse> = {};
    // Names that recur from frame to frame are not sent to the workers again.
    const names = new Map<string, string>();
    const params = gatherSmall(pieces).map((piece): PlannedCopy => {
      const { destination, mip, mipCount, layer, start, source, sourceStart, size } = piece;
      const resource = names.get(keyOf(piece)) ?? `destination ${names.size}`;
      names.set(keyOf(piece), resource);
      uses[resource] ??= use.copyDest(destination, { mip, mipCount, layer });
      return { resource, start, source, sourceStart, size };
    });
    const chunks = Math.min(prologue.workers, Math.ceil(costOf(pieces) / MAX_PIECE_BYTES));
    const pass = { name, phase: 'upload', module: UPLOAD_PASS, essential: true, params, uses, chunks };
    return prologue.addPass({ ...pass, queue: 'copy' }, place);
  });
}

/**
 * Decides which frame uploads which bytes on the copy queue. That depends only on frame numbers and the ring's size.
 */
export class UploadQueue {
  private urgent = new Set<Piece>();
  private urgentBytes = 0;
  private readonly streamed = new Set<Piece>();
  /** The pieces of both sets, by destination, in order. */
  private readonly queuedFor = new Map<GpuResource, Set<Piece>>();
  /** For each destroyed resource, the number of the first frame that does not use it. */
  private readonly cancelledAt = new WeakMap<GpuResource, number>();
  private nextFrame = 0;
  /** With the most frames in flight, streaming fills half of the ring. */
  private readonly budget: number;

  private readonly uploads = this.kindOf('upload', 'first');
  private readonly streams = this.kindOf('stream', 'afterCopies');

  constructor(
    private readonly transfers: Transfers,
    ringBytes: number,
    private readonly overflowCap: number,
  ) {
    this.budget = ringBytes / (2 * MAX_FRAMES_IN_FLIGHT);
  }

  get isEmpty(): boolean {
    return this.urgent.size === 0 && this.streamed.size === 0;
  }

  get isStreaming(): boolean {
    return this.streamed.size > 0;
  }

  get isStreamingPastNextFrame(): boolean {
    let cost = 0;
    for (const piece of this.streamed) {
      cost += piece.cost;
      if (cost > this.budget) return true;
    }
    return false;
  }

  /** Whether the next frame's urgent uploads exceed one frame's streaming budget. */
  get isOverBudget(): boolean {
    return this.urgentBytes > this.budget;
  }

  /**
   * Throws unless the next frame can upload `bytes` more. With `replaces`, pending writes to `destination` do not
   * count.
   */
  checkRoom(destination: GpuBuffer, bytes: number, replaces = false): void {
    const saved = replaces ? costOf(this.piecesFor(destination)) : 0;
    if (this.urgentBytes - saved + bytes <= this.overflowCap) return;
    throw new FrameplanError(
      'UPLOAD_OVERFLOW',
      `"${destination.name}" would make one frame upload over ${this.overflowCap / 2 ** 20} MiB`,
    );
  }

  /** Uploads all of `data` with the next frame, in overflow blocks if the ring is full. */
  writeBuffer(destination: GpuBuffer, offset: number, data: NodeJS.TypedArray): BufferWrite {
    if (!Number.isInteger(offset) || offset < 0 || offset + data.byteLength > destination.size) {
      throw new FrameplanError(
        'BAD_ARGUMENT',
        `${data.byteLength} bytes at ${offset} do not fit in "${destination.name}"`,
      );
    }
    this.checkRoom(destination, data.byteLength);
    const source = toShared(data);
    const pieces: Piece[] = [];
    for (let sourceStart = 0; sourceStart < source.length; sourceStart += MAX_PIECE_BYTES) {
      const size = Math.min(MAX_PIECE_BYTES, source.length - sourceStart);
      const start = offset + sourceStart;
      pieces.push({
        destination,
        mip: 0,
        mipCount: 1,
        layer: 0,
        start,
        end: start + size,
        source,
        sourceStart,
        size,
        cost: size,
      });
    }
    this.enqueue(this.urgent, destination, pieces);
    this.urgentBytes += source.length;
    return pieces;
  }

  /**
   * Sends one layer's first `mips`, tightly packed in one array, over as many frames as the budget needs.
   * `onSent` is called while the frame with the last piece is being frozen, and that frame may sample the layer.
   */
  streamTexture(
    destination: GpuTexture,
    layer: number,
    data: NodeJS.TypedArray,
    onSent?: () => void,
    mips = destination.mips,
  ): void {
    const source = toShared(data);
    const pieces: Piece[] = [];
    const largest = Math.min(MAX_PIECE_BYTES, this.budget);
    let sourceStart = 0;
    for (let mip = 0; mip < mips; mip++) {
      const width = sizeAtMip(destination.width, mip);
      const rows = blocksOf(destination.format, sizeAtMip(destination.height, mip));
      const rowPitch = rowPitchOf(destination.format, width);
      const bands = Math.floor(largest / (rowPitch * limits.copyRowGranularity));
      const step = Math.max(bands, 1) * limits.copyRowGranularity;
      for (let start = 0; start < rows; start += step) {
        const end = Math.min(start + step, rows);
        const size = (end - start) * rowBytesOf(destination.format, width);
        const piece: Piece = {
          destination,
          mip,
          mipCount: 1,
          layer,
          start,
          end,
          source,
          sourceStart,
          size,
          cost: (end - start) * rowPitch,
        };
        if (end - start < rows || !joinMip(pieces.at(-1), piece, largest)) pieces.push(piece);
        sourceStart += size;
      }
    }
    if (sourceStart !== source.length) {
      throw new FrameplanError(
        'BAD_ARGUMENT',
        `a layer of "${destination.name}" takes ${sourceStart} bytes, not ${source.length}`,
      );
    }
    pieces[pieces.length - 1].onSent = onSent;
    this.enqueue(this.streamed, destination, pieces);
  }

  /** For a resource that is being destroyed. */
  cancel(resource: GpuResource): void {
    this.cancelledAt.set(resource, this.nextFrame);
    this.withdrawAll(resource);
  }

  /** Cancels what no frame has taken yet. */
  withdrawAll(resource: GpuResource): void {
    this.withdraw(this.piecesFor(resource));
  }

  /** Cancels a write to a buffer range that is being freed. Frames that are already frozen still send it. */
  withdraw(write: BufferWrite): void {
    for (const piece of write) {
      piece.withdrawnAt ??= this.nextFrame;
      this.dequeue(piece);
    }
  }

  /** Call during a freeze: that frame uploads all of the resource's pending pieces, ignoring the budget. */
  expedite(resource: GpuResource): void {
    for (const piece of this.piecesFor(resource)) {
      this.dequeue(piece);
      this.transfers.add(this.uploads, [piece]);
      piece.onSent?.();
    }
  }

  /** Call when a frame is frozen, to assign it its pieces. */
  take(frame: number): void {
    this.nextFrame = frame + 1;
    if (this.isEmpty) return;
    const urgent = [...this.urgent];
    for (const piece of urgent) this.dequeue(piece);
    this.transfers.add(this.uploads, urgent);
    this.transfers.add(this.streams, this.takeStreamed());
  }

  private kindOf(name: 'upload' | 'stream', place: ProloguePlace): TransferKind<Piece> {
    return {
      stage: TransferStage[name],
      budget: () => this.overflowCap,
      costOf: ({ cost }) => cost,
      isNeededIn: (frame, { destination, withdrawnAt = Number.POSITIVE_INFINITY }) =>
        frame < Math.min(withdrawnAt, this.cancelledAt.get(destination) ?? withdrawnAt),
      declare: (prologue, pieces) => addUploadPasses(prologue, name, pieces, place),
    };
  }

  private takeStreamed(): Piece[] {
    const taken: Piece[] = [];
    let spent = 0;
    for (const piece of this.streamed) {
      spent += piece.cost;
      if (spent > this.budget && taken.length > 0) break;
      taken.push(piece);
      this.dequeue(piece);
    }
    for (const piece of taken) piece.onSent?.();
    return taken;
  }

  private piecesFor(resource: GpuResource): Piece[] {
    return [...(this.queuedFor.get(resource) ?? [])];
  }

  private enqueue(queue: Set<Piece>, destination: GpuResource, pieces: readonly Piece[]): void {
    for (const piece of pieces) {
      queue.add(piece);
      this.queuedFor.set(destination, (this.queuedFor.get(destination) ?? new Set<Piece>()).add(piece));
    }
  }

  private dequeue(piece: Piece): void {
    if (this.urgent.delete(piece)) this.urgentBytes -= piece.cost;
    this.streamed.delete(piece);
    const siblings = this.queuedFor.get(piece.destination);
    if (siblings?.delete(piece) && siblings.size === 0) this.queuedFor.delete(piece.destination);
  }
}

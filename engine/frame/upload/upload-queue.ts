import { FrameplanError } from '../../common/errors.js';
import { formats, limits } from '../../gpu/protocol.js';
import { type GpuBuffer, type GpuResource, type GpuTexture, rowPitchOf, sizeAtMip } from '../../gpu/resources.js';
import type { FrameBuilder } from '../app/frame-builder.js';
import { MAX_FRAMES_IN_FLIGHT } from '../plan/bucket.js';
import { type ResourceUse, use } from '../plan/declarations.js';
import type { PlannedCopy } from './upload-pass.js';
import { costOf, gatherSmall, joinMip, keyOf, type Piece, splitAtOverwrites } from './upload-pieces.js';

export const UPLOAD_PASS = new URL('upload-pass.js', import.meta.url).href;
/** Large uploads are cut to this size, so that several workers copy them and they fit between others in the ring. */
const LARGEST_PIECE = 2 ** 20;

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

/** Decides which frame carries which bytes to the copy queue. Only the frame number and the ring's size count. */
export class UploadQueue {
  private urgent = new Set<Piece>();
  private urgentBytes = 0;
  private streamed: Piece[] = [];
  private readonly cancelled = new WeakSet<GpuResource>();
  /** With the most frames in flight, streaming fills half of the ring. */
  private readonly budget: number;

  constructor(
    ringBytes: number,
    private readonly overflowCap: number,
  ) {
    this.budget = ringBytes / (2 * MAX_FRAMES_IN_FLIGHT);
  }

  get isEmpty(): boolean {
    return this.urgent.size === 0 && this.streamed.length === 0;
  }

  get isStreaming(): boolean {
    return this.streamed.length > 0;
  }

  /** More waits to go whole with the next frame than streaming would send in one. */
  get isOverBudget(): boolean {
    return this.urgentBytes > this.budget;
  }

  /** Throws unless the next frame can take that many more bytes. They may stand in for all that `destination` awaits. */
  checkRoom(destination: GpuBuffer, bytes: number, replaces = false): void {
    const saved = replaces ? costOf([...this.urgent].filter((piece) => piece.destination === destination)) : 0;
    if (this.urgentBytes - saved + bytes <= this.overflowCap) return;
    throw new FrameplanError(
      'UPLOAD_OVERFLOW',
      `"${destination.name}" would make one frame upload over ${this.overflowCap / 2 ** 20} MiB`,
    );
  }

  /** Goes whole with the next frame, spilling out of the ring if it must. */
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
    for (let sourceStart = 0; sourceStart < source.length; sourceStart += LARGEST_PIECE) {
      const size = Math.min(LARGEST_PIECE, source.length - sourceStart);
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
    for (const piece of pieces) this.urgent.add(piece);
    this.urgentBytes += source.length;
    return pieces;
  }

  /**
   * Sends one layer, as tightly packed mips in one array, over as many frames as the budget needs.
   * `onSent` is called while the frame with the last piece is being frozen, and that frame may sample the layer.
   * `onResent` is called likewise for each piece that goes again because its frame failed.
   */
  streamTexture(
    destination: GpuTexture,
    layer: number,
    data: NodeJS.TypedArray,
    onSent?: () => void,
    onResent?: () => void,
  ): void {
    const source = toShared(data);
    const pieces: Piece[] = [];
    const largest = Math.min(LARGEST_PIECE, this.budget);
    let sourceStart = 0;
    for (let mip = 0; mip < destination.mips; mip++) {
      const [width, height] = [sizeAtMip(destination.width, mip), sizeAtMip(destination.height, mip)];
      const rowPitch = rowPitchOf(destination.format, width);
      const bands = Math.floor(largest / (rowPitch * limits.copyRowGranularity));
      const step = Math.max(bands, 1) * limits.copyRowGranularity;
      for (let start = 0; start < height; start += step) {
        const end = Math.min(start + step, height);
        const size = (end - start) * width * formats[destination.format];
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
          onResent,
        };
        if (end - start < height || !joinMip(pieces.at(-1), piece, largest)) pieces.push(piece);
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
    this.streamed.push(...pieces);
  }

  /** For a resource that is being destroyed. */
  cancel(resource: GpuResource): void {
    this.cancelled.add(resource);
    this.withdraw([...this.urgent].filter(({ destination }) => destination === resource));
    this.streamed = this.streamed.filter(({ destination }) => destination !== resource);
  }

  /** For a range of a buffer that is given up. What has not gone never goes, even if the frame that took it fails. */
  withdraw(write: BufferWrite): void {
    for (const piece of write) {
      piece.isWithdrawn = true;
      if (this.urgent.delete(piece)) this.urgentBytes -= piece.cost;
    }
  }

  /** Adds this frame's uploads around `declare`, which adds the rest. */
  addTo(frame: FrameBuilder, declare: () => void): void {
    if (this.isEmpty) {
      declare();
      return;
    }
    const urgent = [...this.urgent];
    this.urgent.clear();
    this.urgentBytes = 0;
    for (const piece of urgent) piece.onResent?.();
    const streamed = this.takeStreamed();
    frame.whenRecorded.push(this.addPasses(frame, 'upload', urgent, 0));
    try {
      declare();
    } finally {
      // After the frame's own copies, so that passes which need only those do not wait for streaming.
      const firstReader = frame.passes.findIndex(({ queue }) => queue !== 'copy');
      frame.whenRecorded.unshift(
        this.addPasses(frame, 'stream', streamed, firstReader < 0 ? frame.passes.length : firstReader),
      );
    }
  }

  private takeStreamed(): Piece[] {
    let count = 0;
    for (let spent = 0; count < this.streamed.length; count++) {
      spent += this.streamed[count].cost;
      if (spent > this.budget && count > 0) break;
    }
    const taken = this.streamed.splice(0, count);
    for (const piece of taken) piece.onSent?.();
    return taken;
  }

  /** Returns what requeues them, from the first pass that was not sent, so that their order holds. */
  private addPasses(
    frame: FrameBuilder,
    name: string,
    pieces: Piece[],
    position: number,
  ): (unsent: ReadonlySet<number>) => void {
    const groups = splitAtOverwrites(pieces);
    const tasks = groups.map((group, index) => {
      const uses: Record<string, ResourceUse> = {};
      // Names that recur from frame to frame are not sent to the workers again.
      const names = new Map<string, string>();
      const params = gatherSmall(group).map((piece): PlannedCopy => {
        const { destination, mip, mipCount, layer, start, source, sourceStart, size } = piece;
        const resource = names.get(keyOf(piece)) ?? `destination ${names.size}`;
        names.set(keyOf(piece), resource);
        uses[resource] ??= use.copyDest(destination, { mip, mipCount, layer });
        return { resource, start, source, sourceStart, size };
      });
      const chunks = Math.min(frame.workers, Math.ceil(costOf(group) / LARGEST_PIECE));
      return frame.addPass(
        { name, phase: 'upload', queue: 'copy', module: UPLOAD_PASS, essential: true, params, uses, chunks },
        position + index,
      );
    });
    return (unsent) => {
      const first = tasks.findIndex((task) => unsent.has(task));
      if (first < 0) return;
      const again = groups
        .slice(first)
        .flat()
        .filter(({ destination, isWithdrawn }) => !isWithdrawn && !this.cancelled.has(destination));
      this.urgent = new Set([...again, ...this.urgent]);
      this.urgentBytes += costOf(again);
    };
  }
}

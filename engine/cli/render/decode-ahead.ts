import { sharedBytesOf } from '../../assets/model-data.js';
import type { DecodedModel } from '../../assets/model-loader.js';

/** Enough to keep the decoding threads busy. */
const MAX_AHEAD = 6;
const MAX_SMALL_BYTES = 32 * 2 ** 20;

export const isSmall = ({ data }: DecodedModel): boolean => sharedBytesOf(data) <= MAX_SMALL_BYTES;

/** Decodes files in the background, in order. It runs further ahead with each small one, and one ahead after a large one. */
export class DecodeAhead {
  private readonly queue: Promise<DecodedModel>[] = [];
  private ahead = 1;

  constructor(
    private readonly files: string[],
    private readonly decode: (file: string) => Promise<DecodedModel>,
  ) {
    this.fill(2);
  }

  /** Call it once for each file, after the previous call has settled. */
  async next(): Promise<DecodedModel> {
    try {
      const decoded = await (this.queue.shift() as Promise<DecodedModel>);
      this.ahead = isSmall(decoded) ? Math.min(this.ahead + 1, MAX_AHEAD) : 1;
      return decoded;
    } finally {
      this.fill(this.ahead);
    }
  }

  private fill(length: number): void {
    for (const file of this.files.splice(0, Math.max(length - this.queue.length, 0))) {
      const decoded = this.decode(file);
      decoded.catch(() => {}); // The caller of `next` gets the error.
      this.queue.push(decoded);
    }
  }
}

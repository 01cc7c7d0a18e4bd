import { FrameplanError } from '../../common/errors.js';

/** What came of one file. */
export class FileResult {
  warnings: readonly string[] = [];
  /** The first. */
  error: unknown;
  /** Resolves when all that has been given to `track` has ended. */
  finished: Promise<unknown> = Promise.resolve();
  /** By frame, with gaps. */
  private readonly paths: string[] = [];

  constructor(
    readonly index: number,
    readonly file: string,
  ) {}

  get pictures(): string[] {
    return this.paths.flat();
  }

  wrote(frame: number, path: string): void {
    this.paths[frame] = path;
  }

  /** Notes the error of `work`, and returns a promise that never rejects. */
  track(work: Promise<unknown>): Promise<unknown> {
    const ended = work.catch((error) => {
      this.error ??= error;
    });
    this.finished = this.finished.then(() => ended);
    return ended;
  }

  /** Its line of `--json`. */
  toJSON() {
    const { file, pictures, warnings, error } = this;
    const { code, detail, remedy } =
      error instanceof FrameplanError ? error : { code: null, detail: String(error), remedy: null };
    return { file, pictures, warnings, error: error === undefined ? null : { code, message: detail, remedy } };
  }
}

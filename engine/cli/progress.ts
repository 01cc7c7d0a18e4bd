const TERMINAL_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 2000;
const BAR_WIDTH = 20;

/** Progress output: a bar on a terminal, or an occasional line when stderr is redirected. */
export class Progress {
  private shownAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly label: string,
    private readonly total: number,
    private readonly unit = 'frame',
  ) {}

  show(done: number): void {
    const { isTTY } = process.stderr;
    if (done < this.total && performance.now() - this.shownAt < (isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS))
      return;
    this.shownAt = performance.now();
    const line = `${this.label}: ${this.unit} ${done} of ${this.total}`;
    const bar = '#'.repeat(Math.floor((done / this.total) * BAR_WIDTH)).padEnd(BAR_WIDTH, '.');
    process.stderr.write(isTTY ? `\r[${bar}] ${line}` : `${line}\n`);
  }

  /** Makes room for a message. The next `show` draws the bar again. */
  clear(): void {
    if (!process.stderr.isTTY) return;
    process.stderr.write('\r');
    process.stderr.clearLine(0);
    this.shownAt = Number.NEGATIVE_INFINITY;
  }

  end(): void {
    if (process.stderr.isTTY) process.stderr.write('\n');
  }
}

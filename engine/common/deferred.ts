/** A promise that is settled from outside, and that nobody has to await. */
export class Deferred<Value> {
  resolve!: (value: Value) => void;
  private rejectPromise!: (error: unknown) => void;
  readonly promise = new Promise<Value>((resolve, reject) => {
    this.resolve = resolve;
    this.rejectPromise = reject;
  });

  reject(error: unknown): void {
    this.promise.catch(() => {});
    this.rejectPromise(error);
  }
}

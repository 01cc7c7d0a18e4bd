// Shared memory is freed when every thread that saw it has collected its garbage. V8 does not count it towards a
// collection, and the engine's threads make so little other garbage that they would hold on to gigabytes.

const BYTES_PER_COLLECTION = 64 * 2 ** 20;
/** V8 starts a collection, in small steps, when the array buffers that it does count have grown by over 64 MiB. */
const BALLAST_BYTES = 65 * 2 ** 20;

let uncounted = 0;

/** Reports shared memory that is new to this thread, and triggers a collection when enough has built up. */
export function noteSharedBytes(bytes: number): void {
  uncounted += bytes;
  if (uncounted < BYTES_PER_COLLECTION) return;
  uncounted = 0;
  // The buffer is never touched, so it takes no physical memory.
  Buffer.allocUnsafeSlow(BALLAST_BYTES);
}

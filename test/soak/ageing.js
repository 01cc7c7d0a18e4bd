// Puts an engine where a month of work would have, a little before its counters pass 32 bits.
import { addon } from '../../dist/engine/gpu/addon.js';
import { Device } from '../../dist/engine/gpu/device.js';
import { Fence } from '../../dist/engine/gpu/fence.js';

const [INDEX_BITS, LAST_GENERATION] = [18, 8191];
const RING_TAIL = 8;

/** Takes eight million handles and gives them back, so that every free slot is about to wrap. */
export function ageHandles(options) {
  const device = new Device(options);
  for (let generation = 0; generation < LAST_GENERATION - 1; ) {
    const handle = addon.createDoorbell(device.handle);
    addon.destroy(handle);
    generation = handle >>> INDEX_BITS;
  }
  device.dispose();
}

/** Before the first frame. The counters pass 2^32 within `frames` frames. */
export function ageCounters({ loop }, scene, frames) {
  const start = 2 ** 32 - frames;
  loop.frameNumber = start;
  Object.assign(scene.ticker, { number: start, time: 30 * 86_400 });
  for (const [queue, fence] of Object.entries(loop.shared.fences)) {
    new Fence(fence).signal(start);
    loop.dispatcher.scheduler.history.promised[queue] = start;
  }
  for (const { counters } of [loop.shared.staging, loop.shared.scratch])
    counters[0] = counters[RING_TAIL] = BigInt(start);
}

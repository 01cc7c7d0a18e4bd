// node threads.js SEED ROUNDS: several threads use one device at once, against the contract as well as within it. In the
// end one is terminated, and the device is destroyed under the rest.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { addon } from '../../dist/engine/gpu/addon.js';
import { createFixture, refusalOf, validRuns } from './fixture.js';
import { Random } from './random.js';

const RECORDERS = 3;
const SHADER = '#version 450\nvoid main() {}';

/** Lends each list through `shared`, which holds one for each recorder, and then a buffer that anyone may destroy. */
function recorder({ device, objects, heap, doorbell, shared, position }, random) {
  const allocators = [0, 1].map(() => addon.createAllocator(device, 'graphics', 'recorder'));
  const record = () => {
    const allocator = random.pick(allocators);
    addon.resetAllocator(allocator);
    const list = addon.openList(allocator, 'list');
    const storage = random.oneIn(2) ? objects.storage : Atomics.load(shared, RECORDERS);
    // Now and then, the tables are those of another recorder.
    const table = 3 * (random.oneIn(4) ? random.below(RECORDERS) : position);
    addon.record(list, Uint32Array.from(validRuns({ ...objects, storage }, table).flat(2)));
    addon.closeList(list);
    Atomics.store(shared, position, list);
    addon.ringDoorbell(doorbell);
  };
  const replaceBuffer = () => {
    const buffer = addon.createBuffer(heap, 0, { name: 'passing', size: objects.storage.size });
    addon.destroy(Atomics.exchange(shared, RECORDERS, buffer));
  };
  const compile = () => {
    const compute = addon.compileGlsl('compute', SHADER);
    addon.destroy(addon.createComputePipeline(device, { name: 'passing', compute, usedBindings: 0 }));
  };
  const bind = () => addon.writeBindlessTexture(device, random.below(4), objects.layered.handle, random.below(3));
  const look = () => [addon.countHandles(device), addon.takeFindings(device), addon.releaseFinished(device)];
  return () => random.pick([record, record, record, replaceBuffer, bind, look, random.oneIn(8) ? compile : look])();
}

function submitter({ device, doorbell, shared, executed }, random) {
  addon.claimQueues(device);
  const fence = addon.createFence(device, 'executed');
  let value = 0;
  return () => {
    addon.waitForDoorbell(doorbell, 1);
    const lists = [Atomics.load(shared, random.below(RECORDERS))];
    addon.submit(device, 'graphics', { lists, signals: [{ fence, value: ++value }] });
    Atomics.add(executed, 0, 1);
    addon.ringDoorbellAt(doorbell, fence, value);
    addon.readTimestamp(device, 'graphics', 0);
  };
}

/** Says when `rounds` lists have been executed, and goes on until the device is gone. */
function work(data) {
  const step = (data.position < RECORDERS ? recorder : submitter)(data, new Random(data.seed + data.position));
  let told = false;
  while (!refusalOf(() => addon.deviceInfo(data.device))) {
    refusalOf(step);
    if (told || Atomics.load(data.executed, 0) < data.rounds) continue;
    parentPort.postMessage('enough');
    told = true;
  }
}

async function main(seed, rounds) {
  const { device, objects } = createFixture();
  const data = {
    ...{ seed, rounds, objects, device: device.handle, doorbell: addon.createDoorbell(device.handle) },
    heap: addon.createHeap(device.handle, { name: 'heap', size: 2 ** 16, memory: 'device', contents: 'buffers' }),
    shared: new Int32Array(new SharedArrayBuffer(4 * (RECORDERS + 1))),
    executed: new Int32Array(new SharedArrayBuffer(4)),
  };
  const start = (_, position) => new Worker(new URL(import.meta.url), { workerData: { ...data, position } });
  const workers = Array.from({ length: RECORDERS + 1 }, start);
  const exits = Promise.all(workers.slice(1).map((worker) => once(worker, 'exit')));
  await Promise.all(workers.map((worker) => once(worker, 'message')));
  await workers[0].terminate();
  device.dispose();
  assert.deepEqual((await exits).flat(), new Array(RECORDERS).fill(0));
}

if (isMainThread) {
  const LISTS_PER_DEVICE = 50;
  const [seed, rounds] = process.argv.slice(2).map(Number);
  for (let done = 0; done < rounds; done += LISTS_PER_DEVICE) await main(seed + done, LISTS_PER_DEVICE);
  console.log(`${rounds} lists executed, while ${RECORDERS} threads recorded, created and destroyed`);
} else {
  work(workerData);
}

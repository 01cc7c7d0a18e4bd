// node fuzz-packets.js SEED ROUNDS: damages valid packets, records them, and executes whatever the decoder accepts.
import assert from 'node:assert/strict';
import { addon } from '../../dist/engine/gpu/addon.js';
import { opcodes, queueTypes } from '../../dist/engine/gpu/protocol.js';
import { createFixture, refusalOf, validRuns } from './fixture.js';
import { Random } from './random.js';

const [seed, rounds] = process.argv.slice(2).map(Number);
const random = new Random(seed);
const { device, objects } = createFixture();
const handles = [device.handle, ...Object.values(objects).map(({ handle }) => handle)];
const allocators = queueTypes.map((queue) => [queue, addon.createAllocator(device.handle, queue, queue)]);
const fence = addon.createFence(device.handle, 'executed');
addon.claimQueues(device.handle);

function damageField(packet) {
  if (packet.length === 1) return;
  const at = 1 + random.below(packet.length - 1);
  const nearby = () => packet[at] + random.pick([-256, -4, -1, 1, 4, 16, 256]);
  const flipped = () => packet[at] ^ (1 << random.below(32));
  const other = () => (handles.includes(packet[at]) ? random.pick(handles) : random.edge());
  packet[at] = random.pick([nearby, flipped, other, other, other])() >>> 0;
}

function damagedPackets() {
  const runs = validRuns(objects, 0);
  const packets = Array.from({ length: 1 + random.below(2) }, () => runs.splice(random.below(runs.length), 1)).flat(2);
  for (let left = 1 + random.below(3); left > 0; left--) {
    const at = random.below(packets.length);
    if (random.oneIn(8)) packets.splice(at, 1);
    else if (random.oneIn(4)) packets.splice(at, 0, random.pick(validRuns(objects, 3).flat()));
    else damageField(packets[at]);
  }
  return packets;
}

/** A valid command may ask for hours of work, and so may an indirect one whose arguments are chance bytes. */
function isQuick([opcode, first, second, third]) {
  if (opcode === opcodes.dispatch) return first * second * third <= 256;
  const isIndirect = opcode === opcodes.drawIndirect || opcode === opcodes.dispatchIndirect;
  return !isIndirect || first === objects.indirect.handle;
}

/** In two calls, as when the encoder's array fills. Each has memory of its own, so that a read past the end shows. */
function record(list, packets) {
  const split = random.below(packets.length + 1);
  for (const part of [packets.slice(0, split), packets.slice(split)]) {
    const words = part.flat();
    const array = new Uint32Array(new ArrayBuffer(words.length * 4));
    array.set(words);
    addon.record(list, array);
  }
  addon.closeList(list);
}

// Damage to a run that is refused anyway would find nothing.
for (const packets of validRuns(objects, 0)) {
  const [, allocator] = allocators[0];
  record(addon.openList(allocator, 'undamaged'), packets);
  addon.resetAllocator(allocator);
}

const executedOpcodes = new Set();
const refusals = {};
let executed = 0;
for (let round = 0; round < rounds; round++) {
  const packets = damagedPackets();
  // Words that are out of step with their packets mean something else, so they are decoded and not executed.
  const outOfStep = random.oneIn(8);
  if (outOfStep) random.pick(packets).splice(random.below(3), random.below(3), random.edge());

  const [queue, allocator] = random.oneIn(4) ? random.pick(allocators) : allocators[0];
  const list = addon.openList(allocator, `round ${round}`);
  const refusal = refusalOf(() => record(list, packets));
  if (refusal) {
    refusals[refusal] = (refusals[refusal] ?? 0) + 1;
  } else if (!outOfStep && packets.every(isQuick)) {
    addon.submit(device.handle, queue, { lists: [list], signals: [{ fence, value: ++executed }] });
    assert.ok(addon.waitForFence(fence, executed, 60_000), `round ${round} completes`);
    for (const [opcode] of packets) executedOpcodes.add(opcode);
  }
  addon.resetAllocator(allocator);
}
device.dispose();

const unreached = Object.keys(opcodes).filter((name) => !executedOpcodes.has(opcodes[name]));
assert.deepEqual(unreached, [], 'every opcode reaches the driver');
console.log(`${rounds} damaged lists: ${executed} executed, refused with`, refusals);

// node fuzz-arguments.js SEED ROUNDS: makes the addon's calls in a chance order, half of them with a damaged argument.
import assert from 'node:assert/strict';
import { addon } from '../../dist/engine/gpu/addon.js';
import { createFixture, refusalOf } from './fixture.js';
import { Random } from './random.js';
import { Trusted, validCalls, validKernelCalls } from './valid-calls.js';

const ROUNDS_PER_DEVICE = 2000;
// The first two change the whole process, and the others would leave nothing to fuzz, so they come last.
const NOT_FUZZED = ['setErrorFactory', 'addVulkanDriver', 'feignDeviceLoss', 'destroyDevice'];
// Devices are slow to make, a swap chain needs a window, and fuzz-kernels.js chooses the SIMD target.
const JUNK_ONLY = /^createDevice$|SwapChain|^present$|Simd/;

const [seed, rounds] = process.argv.slice(2).map(Number);
const random = new Random(seed);
const callNames = Object.keys(addon).filter((name) => !NOT_FUZZED.includes(name));
const unreached = new Set();
const reached = new Set();

function detached() {
  const array = new Uint32Array(64);
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

function junk() {
  const TypedArray = random.pick([Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array, BigInt64Array]);
  return random.pick([
    () => random.pick([undefined, null, true, -0, -1, 0.5, Number.NaN, Infinity, 1e300, 1n, Symbol(), {}, [], junk]),
    () => random.pick(['', '\0', '%s%n', '\ud800', 'x'.repeat(70_000), new Array(2 ** 32 - 1), new Proxy([], {})]),
    () => random.pick([new ArrayBuffer(8), new DataView(new ArrayBuffer(8)), detached()]),
    () => new TypedArray(new ArrayBuffer(8 * random.edge(10))),
    () => new TypedArray(new SharedArrayBuffer(8 * random.edge(10) + 8), 8),
    () => random.edge(54),
  ])();
}

const isPlain = (value) => Array.isArray(value) || value?.constructor === Object;

/** A deep copy with no marks in it. `places` gets each [holder, key] that may be damaged. */
function unwrap(source, places) {
  if (!isPlain(source)) return source;
  const copy = Array.isArray(source) ? [] : {};
  for (const [key, value] of Object.entries(source)) {
    copy[key] = value instanceof Trusted ? value.value : unwrap(value, places);
    if (!(value instanceof Trusted)) places.push([copy, key]);
  }
  return copy;
}

function fuzzOneDevice(count) {
  const fixture = createFixture();
  const { backend, index } = fixture.device.adapter;
  const returned = { createDevice: [addon.createDevice(backend, index, false)] };
  const made = (call) => random.pick(returned[call]?.slice(-3) ?? [0]);
  const anyHandle = () => (random.oneIn(8) ? fixture.device.handle : made(random.pick(Object.keys(returned))));
  const calls = validCalls(fixture, random, made);
  for (const name of Object.keys(calls)) unreached.add(name);
  const known = { ...calls, ...validKernelCalls(random) };
  const unknown = callNames.filter((name) => !(name in known) && !JUNK_ONLY.test(name));
  assert.deepEqual(unknown, [], 'every call and kernel has valid arguments to start from');

  let isLost = false;
  let interrupt = () => makeCall(random.pick(['destroy', 'destroyAllocator', 'resetAllocator', 'abandonList']), false);

  function damage(args, holder, key) {
    const value = holder[key];
    if (holder !== args && random.oneIn(4)) {
      // A getter runs in the middle of the call, and can pull away what the call has already looked up.
      const get = () => {
        interrupt();
        return value;
      };
      Object.defineProperty(holder, key, { get });
    } else if (typeof value === 'number' && !random.oneIn(4)) {
      holder[key] = random.oneIn(3) ? anyHandle() : random.edge(random.pick([15, 15, 40]));
    } else {
      holder[key] = junk();
    }
  }

  function makeCall(name, damaged) {
    const places = [];
    // A call with no valid arguments to start from still gets junk.
    const args = unwrap(calls[name]?.() ?? Array.from({ length: random.below(8) }, junk), places);
    for (let left = damaged && places.length > 0 ? 1 + random.below(3) : 0; left > 0 && places.length > 0; left--) {
      damage(args, ...places.splice(random.below(places.length), 1)[0]);
    }
    const call = () => {
      const result = addon[name](...args);
      reached.add(name);
      if (/^(create|open)/.test(name)) returned[name] = [...(returned[name] ?? []).slice(-2), result];
    };
    refusalOf(call, { isLost });
  }

  const makeAnyCall = () => makeCall(random.pick(callNames), random.oneIn(2));
  for (let round = 0; round < count; round++) makeAnyCall();

  isLost = random.oneIn(2);
  if (isLost) addon.feignDeviceLoss(fixture.device.handle);
  for (let round = 0; round < count / 10; round++) makeAnyCall();

  // The device goes in the middle of a call, and must take every handle with it.
  interrupt = () => refusalOf(() => fixture.device.dispose());
  while (!refusalOf(() => addon.deviceInfo(fixture.device.handle))) makeAnyCall();
  addon.destroyDevice(returned.createDevice[0]);
  for (const handle of Object.values(returned).flat()) {
    assert.equal(
      refusalOf(() => addon.destroy(handle)),
      'STALE_HANDLE',
    );
  }
}

for (let left = rounds; left > 0; left -= ROUNDS_PER_DEVICE) fuzzOneDevice(Math.min(left, ROUNDS_PER_DEVICE));
for (const name of reached) unreached.delete(name);
assert.deepEqual([...unreached], [], 'every call that has valid arguments gets past its checks');
console.log(`${rounds} calls of ${callNames.length} kinds, of which ${reached.size} got past their checks`);

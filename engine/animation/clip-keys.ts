// Packs clips for native/kernels/mix-clips.cpp. A channel drives one value of four floats, so morph weights are split.
import { sharedCopy } from '../common/shared-array.js';
import { Interpolation } from '../gpu/kernels.js';
import { unitRotation } from './placement.js';
import type { Channel, Clip } from './skeleton-data.js';

/** A cubic spline strays from its keys by at most this share of each tangent, times the span between the keys. */
const OVERSHOOT = 4 / 27;

interface KeyRun {
  firstKey: number;
  keyCount: number;
  low: number[];
  high: number[];
}

/** The floats from `first` of every element, padded to four. */
function keysOf({ property, interpolation, times, values }: Channel, first: number): Float32Array {
  const isSpline = interpolation === 'CUBICSPLINE';
  const count = times.length * (isSpline ? 3 : 1);
  const [width, keys] = [values.length / count, new Float32Array(count * 4)];
  for (let key = 0; key < count; key++)
    keys.set(values.subarray(key * width + first, key * width + Math.min(first + 4, width)), key * 4);
  if (property !== 'rotation' || isSpline) return keys;
  for (let at = 0; at < keys.length; at += 4) {
    const unit = unitRotation(keys.subarray(at, at + 4));
    const isOpposite = at > 0 && unit.reduce((dot, part, index) => dot + part * keys[at - 4 + index], 0) < 0;
    keys.set(isOpposite ? unit.map((part) => -part) : unit, at);
  }
  return keys;
}

function rangeOf({ interpolation, times }: Channel, keys: Float32Array): Pick<KeyRun, 'low' | 'high'> {
  const [low, high] = [1, -1].map((sign) => Array<number>(4).fill(sign * Number.POSITIVE_INFINITY));
  const isSpline = interpolation === 'CUBICSPLINE';
  for (let part = 0; part < 4; part++) {
    let slack = 0;
    for (let key = 0; key < times.length; key++) {
      const at = (isSpline ? key * 3 + 1 : key) * 4 + part;
      low[part] = Math.min(low[part], keys[at]);
      high[part] = Math.max(high[part], keys[at]);
      if (isSpline && key > 0)
        slack = Math.max(slack, (Math.abs(keys[at - 8]) + Math.abs(keys[at - 4])) * (times[key] - times[key - 1]));
    }
    low[part] -= slack * OVERSHOOT;
    high[part] += slack * OVERSHOOT;
  }
  return { low, high };
}

/** Arrays that are laid end to end. */
class Concatenation {
  length = 0;
  private readonly parts: Float32Array[] = [];

  /** Returns where it starts. */
  add(part: Float32Array): number {
    this.parts.push(part);
    this.length += part.length;
    return this.length - part.length;
  }

  toShared(): Float32Array {
    const joined = new Float32Array(new SharedArrayBuffer(this.length * 4));
    let at = 0;
    for (const part of this.parts) {
      joined.set(part, at);
      at += part.length;
    }
    return joined;
  }
}

/** `placeOf` gives the rig's node that a channel drives, and its first value. */
export function packClips(
  clips: readonly Pick<Clip, 'channels'>[],
  valueCount: number,
  placeOf: (channel: Channel) => { node: number; value: number },
) {
  const [times, keys] = [new Concatenation(), new Concatenation()];
  // Hundreds of channels often share one array.
  const timelines = new Map<Float32Array, number>();
  const runs = new Map<Float32Array, Map<string, KeyRun>>();
  const [low, high] = [1, -1].map((sign) => new Float32Array(valueCount * 4).fill(sign * Number.POSITIVE_INFINITY));

  function runOf(channel: Channel, firstTime: number, first: number): KeyRun {
    const known = runs.get(channel.values) ?? new Map<string, KeyRun>();
    runs.set(channel.values, known);
    const name = `${channel.property} ${channel.interpolation} ${firstTime} ${first}`;
    if (!known.has(name)) {
      const all = keysOf(channel, first);
      // Exporters write a channel for every bone, whether it moves or not.
      const isConstant = channel.interpolation !== 'CUBICSPLINE' && all.every((part, at) => part === all[at % 4]);
      const firstKey = keys.add(isConstant ? all.subarray(0, 4) : all) / 4;
      known.set(name, { firstKey, keyCount: isConstant ? 1 : channel.times.length, ...rangeOf(channel, all) });
    }
    return known.get(name) as KeyRun;
  }

  function* recordsOf(channel: Channel): Generator<number[]> {
    const firstTime = timelines.get(channel.times) ?? times.add(channel.times);
    timelines.set(channel.times, firstTime);
    const { node, value: firstValue } = placeOf(channel);
    const width = channel.values.length / channel.times.length / (channel.interpolation === 'CUBICSPLINE' ? 3 : 1);
    for (let first = 0, value = firstValue; first < width; first += 4, value++) {
      const run = runOf(channel, firstTime, first);
      for (let part = 0; part < 4; part++) {
        low[value * 4 + part] = Math.min(low[value * 4 + part], run.low[part]);
        high[value * 4 + part] = Math.max(high[value * 4 + part], run.high[part]);
      }
      yield [value, node, Interpolation[channel.interpolation], run.keyCount, firstTime, run.firstKey];
    }
  }

  // The kernel searches a timeline once for each run of channels that share it.
  const records = clips.map(({ channels }) =>
    channels.flatMap((channel) => [...recordsOf(channel)]).sort((a, b) => a[4] - b[4] || a[3] - b[3]),
  );
  const clipStarts = [0];
  for (const { length } of records) clipStarts.push(clipStarts[clipStarts.length - 1] + length);
  return {
    clipStarts: sharedCopy(Uint32Array, clipStarts),
    channels: sharedCopy(Uint32Array, records.flat(2)),
    times: times.toShared(),
    keys: keys.toShared(),
    low: sharedCopy(Float32Array, low),
    high: sharedCopy(Float32Array, high),
  };
}

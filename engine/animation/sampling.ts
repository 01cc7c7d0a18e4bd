import { quatd } from 'wgpu-matrix';
import { bisect } from '../common/bisect.js';
import { unitRotation } from './placement.js';
import type { Channel, Clip } from './skeleton-data.js';

/** The last key at or before `time`, or the first key. */
const keyAt = (times: Float32Array, time: number) => Math.max(bisect(times, (each) => each <= time) - 1, 0);

function interpolate({ property, interpolation, times, values }: Channel, time: number): number[] {
  const isSpline = interpolation === 'CUBICSPLINE';
  const width = values.length / times.length / (isSpline ? 3 : 1);
  const element = (index: number) => Array.from(values.subarray(index * width, (index + 1) * width));
  const valueOfKey = (key: number) => element(isSpline ? key * 3 + 1 : key);

  const key = keyAt(times, time);
  const from = valueOfKey(key);
  if (interpolation === 'STEP' || key === times.length - 1 || time <= times[key]) return from;

  const to = valueOfKey(key + 1);
  const span = times[key + 1] - times[key];
  const t = (time - times[key]) / span;
  if (isSpline) {
    const [leaving, arriving] = [element(key * 3 + 2), element(key * 3 + 3)];
    const blend = t * t * (3 - 2 * t);
    const slope = (at: number) => span * t * (1 - t) * ((1 - t) * leaving[at] - t * arriving[at]);
    return from.map((value, at) => value + (to[at] - value) * blend + slope(at));
  }
  if (property === 'rotation') return [...quatd.slerp([...unitRotation(from)], [...unitRotation(to)], t)];
  return from.map((value, at) => value + (to[at] - value) * t);
}

/** Before its first key and after its last, a channel holds that key's value. */
export function sampleChannel(channel: Channel, time: number): readonly number[] {
  const value = interpolate(channel, time);
  return channel.property === 'rotation' ? unitRotation(value) : value;
}

/** Wraps `time` into the clip. At exactly `duration` it does not wrap, so the last key shows. */
export const loopedTime = (time: number, duration: number) =>
  duration > 0 && (time < 0 || time > duration) ? time - Math.floor(time / duration) * duration : time;

const knownChoices = new WeakMap<readonly Clip[], Clip[]>();

/** The first clip, and each later one that shares no target with those chosen: Blender writes a clip per object. */
export function compatibleClips(clips: readonly Clip[]): Clip[] {
  const driven = new Set<string>();
  const isFree = ({ channels }: Clip) => {
    const targets = channels.map(({ node, property }) => `${node} ${property}`);
    if (targets.some((target) => driven.has(target))) return false;
    for (const target of targets) driven.add(target);
    return true;
  };
  const chosen = knownChoices.get(clips) ?? clips.filter(isFree);
  knownChoices.set(clips, chosen);
  return chosen;
}

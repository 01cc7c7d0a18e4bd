import type { Accessor, Animation, AnimationChannel, Node } from '@gltf-transform/core';
import type { PropertyChannel } from '../../animation/property-clips.js';
import { type Channel, type Clip, durationOf, type NodeData } from '../../animation/skeleton-data.js';
import { checkFinite, floatsOf } from './accessors.js';
import { VISIBLE } from './pointers/pointer-fields.js';
import type { PointerTargets } from './pointers/pointer-targets.js';
import { badModel } from './refusals.js';

const properties = new Map<unknown, Channel['property']>([
  ['translation', 'position'],
  ['rotation', 'rotation'],
  ['scale', 'scale'],
  ['weights', 'weights'],
]);

/** Skips channels whose target is outside the scene, or is defined by an unknown extension. */
export function decodeClips(
  animations: Animation[],
  indices: Map<Node, number>,
  nodes: NodeData[],
  pointers: PointerTargets,
): (Clip & { propertyChannels: PropertyChannel[] })[] {
  // Cached, because hundreds of channels often share one accessor.
  const known = new Map<Accessor, Float32Array>();
  const numbersOf = (accessor: Accessor, subject: string) => {
    const keys = known.get(accessor) ?? checkFinite(floatsOf(accessor, accessor.getElementSize(), subject), subject);
    known.set(accessor, keys);
    return keys;
  };

  function keysOf(channel: AnimationChannel, width: number, path: string) {
    const sampler = channel.getSampler();
    const [input, output] = [sampler?.getInput(), sampler?.getOutput()];
    if (!sampler || !input || !output || width === 0 || input.getCount() === 0) return undefined;
    const interpolation = sampler.getInterpolation();
    const [times, values] = [numbersOf(input, `the input of ${path}`), numbersOf(output, `the output of ${path}`)];
    if (times.some((time, key) => time < times[key - 1])) throw badModel(`the times of ${path} go backwards`);
    const expected = times.length * width * (interpolation === 'CUBICSPLINE' ? 3 : 1);
    if (values.length !== expected) {
      throw badModel(`${path} has ${values.length} numbers, but its ${times.length} keys need ${expected}`);
    }
    return { interpolation, times, values };
  }

  function nodeChannelsOf(channel: AnimationChannel, path: string): Channel[] {
    const target = channel.getTargetNode();
    const [node, property] = [target ? indices.get(target) : undefined, properties.get(channel.getTargetPath())];
    if (node === undefined || !property) return [];
    const keys = keysOf(channel, nodes[node][property].length, path);
    return keys ? [{ node, property, ...keys }] : [];
  }

  function propertyChannelsOf(channel: AnimationChannel, path: string): PropertyChannel[] {
    const pointer = String(channel.getTargetPath());
    const driven = pointer.startsWith('/') ? pointers.propertiesAt(pointer) : [];
    const keys = keysOf(channel, pointers.properties[driven[0]]?.rest.length ?? 0, path);
    if (!keys) return [];
    if (pointer.endsWith(VISIBLE)) {
      keys.values = keys.values.map((value) => Number(value !== 0));
      if (keys.interpolation === 'LINEAR') keys.interpolation = 'STEP';
    }
    return driven.map((property) => ({ property, ...keys }));
  }

  return animations.map((animation, clip) => {
    const decode = <Decoded>(each: (channel: AnimationChannel, path: string) => Decoded[]) =>
      animation.listChannels().flatMap((channel, index) => each(channel, `animations[${clip}].channels[${index}]`));
    const [channels, propertyChannels] = [decode(nodeChannelsOf), decode(propertyChannelsOf)];
    const duration = durationOf([...channels, ...propertyChannels]);
    return { name: animation.getName(), duration, channels, propertyChannels };
  });
}

// Clips for what is not a node's transform: visibility, lights, cameras and materials. The app thread samples them.
import { sharedArray, sharedCopy } from '../common/shared-array.js';
import { kernels } from '../gpu/addon.js';
import { ENTRY_WORDS, type KernelRig } from '../gpu/kernels.js';
import { packClips } from './clip-keys.js';
import type { Mixer } from './mixer.js';
import { NO_PARENT, type Rig, VALUES_PER_NODE } from './rig.js';
import type { Channel } from './skeleton-data.js';

/** Up to four numbers that clips drive. */
export interface Property {
  /** The model's node that masks know it by. With none, only clips that have no mask drive it. */
  node: number | undefined;
  rest: readonly number[];
}

export type PropertyChannel = Pick<Channel, 'interpolation' | 'times' | 'values'> & { property: number };

/** The kernel wants a node, so the properties follow one that nothing drives, as its morph weights would. */
const FIRST_VALUE = VALUES_PER_NODE;

/** `clips` has the channels of each of the rig's clips. */
export function buildPropertyRig(
  { nodeOf, parents }: Rig,
  properties: readonly Property[],
  clips: readonly PropertyChannel[][],
): KernelRig {
  const rest = sharedArray(Float32Array, (FIRST_VALUE + properties.length) * 4);
  for (const [at, property] of properties.entries()) rest.set(property.rest, (FIRST_VALUE + at) * 4);
  const asWeights = clips.map((channels) => ({
    channels: channels.map(({ property, ...keys }): Channel => ({ ...keys, node: property, property: 'weights' })),
  }));
  const packed = packClips(asWeights, rest.length / 4, ({ node: property }) => {
    const { node } = properties[property];
    return { node: node === undefined ? parents.length : nodeOf[node], value: FIRST_VALUE + property };
  });
  const bindings = { bindingNodes: sharedArray(Uint32Array, 0), bindings: sharedArray(Float32Array, 0) };
  return { ...packed, ...bindings, rest, parents: sharedCopy(Uint32Array, [NO_PARENT]) };
}

/** This thread's scratch, since kernels take shared memory. */
let scratch = sharedArray(Float32Array, 0);

/** Four floats for each property, as the mixer's clips blend. They are valid until the next call. */
export function sampleProperties(rig: KernelRig, mixer: Mixer): Float32Array {
  const { entryCount } = mixer;
  const sampledAt = entryCount * ENTRY_WORDS;
  const end = sampledAt + rig.rest.length;
  if (scratch.length < end) scratch = sharedArray(Float32Array, 2 * end);
  mixer.writeEntries(scratch, 0);
  const [bases, held] = [scratch.subarray(0, 0), new Uint32Array(scratch.buffer, 0, 0)];
  const batch = { requests: Uint32Array.of(0, entryCount, 0, 0), entries: scratch, bases, held };
  kernels.mixClips(rig, batch, scratch.subarray(sampledAt));
  return scratch.subarray(sampledAt + FIRST_VALUE * 4, end);
}

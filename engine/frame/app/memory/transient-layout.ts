// Memory aliasing for a plan's transient textures, as in O'Donnell, "FrameGraph: Extensible Rendering Architecture in
// Frostbite": textures whose lifetimes do not meet share bytes.
import type { MemoryRequirements, TextureDesc } from '../../../gpu/addon.js';
import type { Device } from '../../../gpu/device.js';
import { packByLifetime } from '../../../graph/aliasing.js';
import type { TransientRequest } from '../plan.js';

/** Where the transient textures of one plan go. */
export interface TransientLayout {
  /** The textures placed in one block of memory. Views of the same size reuse the same textures. */
  readonly placed: readonly { desc: TextureDesc; offset: number }[];
  readonly block: MemoryRequirements;
  /** The textures that cannot share memory. */
  readonly separate: readonly TextureDesc[];
  /** Equal for two layouts that can use the same textures. */
  readonly placedKey: string;
  readonly separateKey: string;
  /** Pairs of a slot and a position in `placed`, and the slots of `separate`. */
  readonly placedSlots: readonly { slot: number; index: number }[];
  readonly separateSlots: readonly number[];
  readonly aliasedSlots: readonly number[];
  readonly bytes: number;
  /** The extra memory that the textures would need without aliasing. */
  readonly savedBytes: number;
}

export function layOutTransients(
  device: Device,
  requests: readonly TransientRequest[],
  aliasing: boolean,
): TransientLayout {
  const canShare = ({ graphicsQueueOnly, texture }: TransientRequest) =>
    aliasing && !device.workarounds.dedicatedTextures && graphicsQueueOnly && texture.depth === 1;
  const tenants = requests.filter(canShare).map(({ slot, texture, first, last }) => {
    // On heap tier 1 only targets can share a heap with targets.
    const desc: TextureDesc = { ...texture, usage: [...texture.usage, 'target'], graphicsQueueOnly: true };
    return { slot, first, last, desc, ...device.requirementsOf(desc) };
  });
  const { offsets, size } = packByLifetime(tenants);

  const placed: TransientLayout['placed'][number][] = [];
  const indices = new Map<string, number>();
  const placedSlots = tenants.map(({ slot, desc }, at) => {
    const place = { desc, offset: offsets[at] };
    const key = JSON.stringify(place);
    if (!indices.has(key)) indices.set(key, placed.push(place) - 1);
    return { slot, index: indices.get(key) as number };
  });

  const alone = requests.filter((request) => !canShare(request));
  const separate = alone.map(({ texture, graphicsQueueOnly }) => ({ ...texture, graphicsQueueOnly }));
  return {
    placed,
    block: { size, alignment: Math.max(1, ...tenants.map(({ alignment }) => alignment)) },
    separate,
    placedKey: JSON.stringify(placed),
    separateKey: `transients ${JSON.stringify(separate)}`,
    placedSlots,
    separateSlots: alone.map(({ slot }) => slot),
    aliasedSlots: tenants.map(({ slot }) => slot),
    bytes: separate.reduce((sum, desc) => sum + device.requirementsOf(desc).size, size),
    savedBytes: tenants.reduce((sum, tenant) => sum + tenant.size, -size),
  };
}

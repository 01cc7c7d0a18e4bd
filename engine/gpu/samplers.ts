import type { SamplerDesc } from './addon.js';
import { enumerations } from './protocol.js';

const sampler = (filter: SamplerDesc['minify'], wrap: SamplerDesc['wrapU'], anisotropy = 1): SamplerDesc => ({
  magnify: filter,
  minify: filter,
  mip: filter,
  wrapU: wrap,
  wrapV: wrap,
  anisotropy,
});

/** The first slots of `samplers`. The shader prelude defines these names. */
export const namedSamplers = {
  NEAREST_CLAMP: sampler('nearest', 'clamp'),
  LINEAR_CLAMP: sampler('linear', 'clamp'),
  LINEAR_REPEAT: sampler('linear', 'repeat'),
  ANISOTROPIC_CLAMP: sampler('linear', 'clamp', 8),
  ANISOTROPIC_REPEAT: sampler('linear', 'repeat', 8),
};

const { Wrap: wraps, Filter: filters } = enumerations;

/** Every way that a material's texture can be sampled. A slot is written once, so they all exist from the start. */
const textureSamplers = wraps.flatMap((wrapU) =>
  wraps.flatMap((wrapV) =>
    filters.flatMap((magnify) =>
      filters.map((minify): SamplerDesc => {
        const anisotropy = magnify === 'linear' && minify === 'linear' ? 8 : 1;
        return { magnify, minify, mip: 'linear', wrapU, wrapV, anisotropy };
      }),
    ),
  ),
);

/** By slot. */
export const allSamplers = [...Object.values(namedSamplers), ...textureSamplers];

export const samplerSlotOf = ({ wrapU, wrapV, magnify, minify }: Omit<SamplerDesc, 'mip'>): number =>
  allSamplers.findLastIndex(
    (each) => each.wrapU === wrapU && each.wrapV === wrapV && each.magnify === magnify && each.minify === minify,
  );

/** By slot: the sampler that filters alike and clamps, for a picture that is shown once and not tiled. */
export const clampedSlots = allSamplers.map((each) => samplerSlotOf({ ...each, wrapU: 'clamp', wrapV: 'clamp' }));

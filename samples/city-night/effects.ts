import type { FrameOptions } from 'frameplan';

/** The city's look. */
export const cityEffects = (quality: FrameOptions['quality']): FrameOptions['effects'] => ({
  // Moonlight is faint beside the lamps, and its shadows may be soft.
  shadows: quality === 'high' ? { cascades: 3, size: 1024 } : { cascades: 2 },
  // Most point lights here are the glow of a sign, on an open wall.
  pointShadows: { count: quality === 'high' ? 8 : 1 },
  ambientOcclusion: { radius: 1.5 },
  volumetricFog: { strength: 1.6 },
  bloom: { strength: 0.08 },
  toneMap: { curve: 'agx' },
});

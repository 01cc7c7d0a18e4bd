/** The GGX lobe of each mip of the daylight map. Alpha grows as glsl/environment.glsl expects, and the first is sharp. */
export const DAYLIGHT_LOBES = [
  { alpha: 0, samples: 1 },
  { alpha: 3.2 ** -2, samples: 24 },
  { alpha: 3.2 ** -1, samples: 64 },
  { alpha: 1, samples: 160 },
];

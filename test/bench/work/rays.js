/** A frame casts a grid of 1,000 rays, so its milliseconds are the microseconds of one. */
export const [RAY_COLUMNS, RAY_ROWS] = [40, 25];

/** Each pixel is a ray's normal, and is transparent where it hit nothing. */
export function checkRays({ pixels }) {
  const hits = new Uint32Array(pixels.buffer).filter((pixel) => pixel !== 0);
  const normals = new Set(hits).size;
  if (hits.length < (RAY_COLUMNS * RAY_ROWS) / 5 || normals < 3)
    throw new Error(`the rays found no city: ${hits.length} hit, with ${normals} normals`);
}

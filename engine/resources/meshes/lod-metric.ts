// Levels of detail are chosen by size on screen. Their limits are stated as distances in one reference view.

/** The pixels that a length of 1 covers at a distance of 1. `fov` is vertical, in degrees. */
export const focalLengthOf = (fov: number, rows: number): number => rows / 2 / Math.tan((fov * Math.PI) / 360);

export const REFERENCE_FOCAL_LENGTH = focalLengthOf(50, 1080);

/** Far less than would show on the surface itself, so that another close beneath it, as under a label, stays hidden. */
const MAX_ERROR_PIXELS = 1 / 16;

/** The distance in the reference view from which an error of that length is too small to show. */
export const distanceHiding = (error: number): number => (error * REFERENCE_FOCAL_LENGTH) / MAX_ERROR_PIXELS;

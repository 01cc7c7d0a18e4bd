/** What a draw needs of its pipeline, as bits. The mesh gives the low ones, the material the next, the object the last. */
export const Feature = {
  /** Has maps, or anything else that the plain shader leaves out to stay fast. */
  detailed: 1,
  /** Its vertices also hold full-precision colours, a second UV set and tangents. */
  wide: 2,
  /** Its vertices also hold joints, weights and the place of their morph targets. */
  deformable: 4,
  lines: 8,
  points: 16,
  masked: 32,
  blended: 64,
  doubleSided: 128,
  /** Its matrix has a negative determinant, which turns its winding round. */
  mirrored: 256,
} as const;

export const FEATURE_SETS = 512;
/** What has no front and no back. */
export const UNSIDED = Feature.lines | Feature.points;

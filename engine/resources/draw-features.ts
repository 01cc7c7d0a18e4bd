/**
 * A draw's pipeline feature bits. They come from its mesh, its material and its object.
 * Also in raster/draw-table.glsl.
 */
export const Feature = {
  /** Has maps, or anything else that the plain shader leaves out to stay fast. */
  detailed: 1,
  /** Its vertices also hold full-precision colours, a second UV set and tangents. */
  wide: 2,
  /** Its vertices also hold joints and weights. No pipeline depends on it. */
  skinned: 4,
  lines: 8,
  points: 16,
  masked: 32,
  blended: 64,
  doubleSided: 128,
  /** Its matrix has a negative determinant, which reverses its winding. */
  mirrored: 256,
  /** Its mesh has a pose, which moves or replaces its vertices. */
  posed: 512,
  /** Its material has lobes that the G-buffer cannot hold. */
  extended: 1024,
  /** One of them is transmission. */
  transmissive: 2048,
  /** Its mesh turns towards the camera. Also in draws/sprite.glsl. */
  sprite: 4096,
  /** Its material's surface moves its vertices. */
  displaced: 8192,
} as const;

export const FEATURE_SETS = 16384;
/** What such a material has at least. It may ask for flat normals, which the plain shader leaves out. */
export const DISPLACING = Feature.displaced | Feature.detailed;
/** What the forward pass draws. */
export const FORWARD = Feature.blended | Feature.transmissive;
/** What needs an alpha test where it is drawn as opaque. */
export const CUTOUT = Feature.masked | Feature.blended;
/** The topologies that have no front or back face. */
export const UNSIDED = Feature.lines | Feature.points;
/** What has no area, or no place without a camera. It is in no shadow map, and no ray hits it. */
export const VIEW_ONLY = UNSIDED | Feature.sprite;

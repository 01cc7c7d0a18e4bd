import type { VertexStream } from '../../gpu/addon.js';
import { Feature } from '../draw-features.js';

/** Each attribute's first word in a vertex. A narrow vertex ends after 4 bytes of colour, a wide one before `joints`. */
export const vertexWords = {
  position: 0,
  normal: 3,
  uv: 6,
  color: 8,
  uv1: 12,
  tangent: 14,
  joints: 18,
  weights: 22,
  morphStart: 26,
} as const;

type Attribute = VertexStream['attributes'][number];

const attribute = (location: number, name: keyof typeof vertexWords, format: Attribute['format']): Attribute => ({
  location,
  offset: vertexWords[name] * 4,
  format,
});

// Location 4 is the object's index, which comes from a stream of its own.
const common = [
  attribute(0, 'position', 'float32x3'),
  attribute(1, 'normal', 'float32x3'),
  attribute(2, 'uv', 'float32x2'),
];
const narrow = { stride: 36, attributes: [...common, attribute(3, 'color', 'unorm8x4')] };
const wide = {
  stride: 72,
  attributes: [
    ...common,
    attribute(3, 'color', 'float32x4'),
    attribute(5, 'uv1', 'float32x2'),
    attribute(6, 'tangent', 'float32x4'),
  ],
};
const deformable = {
  stride: 108,
  attributes: [
    ...wide.attributes,
    attribute(7, 'joints', 'float32x4'),
    attribute(8, 'weights', 'float32x4'),
    attribute(9, 'morphStart', 'uint32'),
  ],
};

/** The three layouts share one buffer. A mesh starts at a multiple of this, and so of its own stride. */
export const VERTEX_GRANULE = 216;

export function vertexStreamFor(features: number): VertexStream {
  if (features & Feature.deformable) return deformable;
  return features & Feature.wide ? wide : narrow;
}

import type { RasterState, VertexStream } from '../../../gpu/addon.js';
import { pin } from '../../../gpu/pin.js';
import type { PipelineDesc } from '../../../gpu/pipelines.js';
import { FEATURE_SETS, Feature, UNSIDED } from '../../../resources/draw-features.js';
import type { PipelineKey } from '../../../resources/materials/materials.js';
import { vertexStreamFor, vertexWords } from '../../../resources/meshes/vertex-layouts.js';
import { beside, libraryIncludes } from '../../render-context.js';

const MAX_MESH_PASSES = 64;
const [VERTEX, CUTOUT, STANDARD_SURFACE] = ['mesh.vert', 'cutout.frag', 'standard-surface'].map((name) =>
  beside(import.meta.url, `${name}.glsl`),
);

/** One way of drawing meshes. It has a pipeline for each surface and set of features, compiled on first use. */
export interface MeshPass {
  readonly id: number;
  readonly name: string;
  /** GLSL that defines `vec4 project(vec3 position)`, and the push constants, of which the first is `uint pose`. */
  readonly projection: string;
  /** Absent where only depth is written. Lines and points are then left out. */
  readonly fragment?: string;
  /** Whether the pass needs each vertex's position in the previous frame, for motion vectors. */
  readonly motion?: boolean;
  readonly raster: Omit<RasterState, 'streams' | 'topology' | 'cull'>;
}

let meshPassCount = 0;

/** Call it once for each mesh pass, on the app thread. */
export const defineMeshPass = (meshPass: Omit<MeshPass, 'id'>): MeshPass => pin({ ...meshPass, id: meshPassCount++ });

/** Clears the features that make no difference, so that fewer pipelines are compiled. */
function simplify({ fragment }: MeshPass, features: number): number {
  let kept = features & UNSIDED ? features | Feature.doubleSided : features;
  if (kept & Feature.doubleSided) kept &= ~Feature.mirrored;
  return fragment || kept & Feature.masked ? kept : kept & ~Feature.detailed;
}

/** The same for two variants that one pipeline serves. */
export const variantKey = (meshPass: MeshPass, surface: PipelineKey['surface'], features: number): number =>
  ((surface?.id ?? 0) * MAX_MESH_PASSES + meshPass.id) * FEATURE_SETS + simplify(meshPass, features);

/** The object index comes from a stream, since only Vulkan's `gl_InstanceIndex` includes `firstInstance`. */
const objectStream: VertexStream = {
  stride: 4,
  perInstance: true,
  attributes: [{ location: 4, offset: 0, format: 'uint32' }],
};

const placesVertex = ({ offset }: VertexStream['attributes'][number]) =>
  offset === vertexWords.position * 4 || offset >= vertexWords.joints * 4;

export function describeVariant(
  meshPass: MeshPass,
  surface: PipelineKey['surface'],
  allFeatures: number,
): PipelineDesc {
  const features = simplify(meshPass, allFeatures);
  const has = (name: keyof typeof Feature) => (features & Feature[name]) !== 0;
  const fragment = meshPass.fragment ?? (has('masked') ? CUTOUT : undefined);
  const { stride, attributes } = vertexStreamFor(features);
  const switches = {
    SHADED: fragment,
    DEPTH_ONLY: !meshPass.fragment,
    MOTION: meshPass.motion,
    DETAILED: has('detailed'),
    WIDE: has('wide'),
    DEFORMABLE: has('deformable'),
    LINES: has('lines'),
    POINTS: has('points'),
    MASKED: has('masked'),
    BLENDED: has('blended'),
  };
  const featureNames = (Object.keys(Feature) as (keyof typeof Feature)[]).filter(has);
  return {
    ...meshPass.raster,
    name: [meshPass.name, ...(surface?.url.split('/').slice(-1) ?? []), ...featureNames].join(' '),
    vertex: VERTEX,
    fragment,
    defines: Object.fromEntries(Object.entries(switches).map(([name, isOn]) => [name, isOn ? 1 : 0])),
    includes: { ...libraryIncludes, projection: meshPass.projection, surface: surface?.url ?? STANDARD_SURFACE },
    streams: [{ stride, attributes: fragment ? attributes : attributes.filter(placesVertex) }, objectStream],
    topology: has('lines') ? 'lines' : has('points') ? 'points' : 'triangles',
    cull: has('doubleSided') ? 'none' : has('mirrored') ? 'front' : 'back',
  };
}

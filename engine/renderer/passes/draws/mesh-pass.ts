import type { RasterState, VertexStream } from '../../../gpu/addon.js';
import { pin } from '../../../gpu/pin.js';
import type { Pipeline, PipelineDesc } from '../../../gpu/pipelines.js';
import { sharedPipeline } from '../../../gpu/shaders/shared-pipelines.js';
import { CUTOUT, FEATURE_SETS, Feature, UNSIDED } from '../../../resources/draw-features.js';
import type { DrawSource } from '../../../resources/library.js';
import type { PipelineKey } from '../../../resources/materials/materials.js';
import { KEYS_PER_SURFACE } from '../../../resources/materials/surface.js';
import { beside, libraryIncludes } from '../../render-context.js';

const [STANDARD_SURFACE, DISPLACED, UNDISPLACED] = ['standard-surface', 'displaced', 'undisplaced'].map((name) =>
  beside(import.meta.url, `../surfaces/${name}.glsl`),
);
/** With the bias in leftovers.vert.glsl, it covers the rasterizers' different rounding. */
const DECAL_SLOPE_BIAS = 1 / 128;

/** Only a pass that lights surfaces needs the others. */
export const MESH_PASS_FEATURES = ~(Feature.extended | Feature.transmissive);

type Surface = PipelineKey['surface'];
type Switch =
  | 'IDS'
  | 'OCCLUSION'
  | 'MOTION'
  | 'DEPTH_ONLY'
  | 'REFRACTION'
  | 'PRECISE'
  | 'TINTS'
  | 'RAIN'
  | 'SPRITES'
  | 'DERIVATIVES';

/** One way of processing meshes. It has a pipeline for each surface and set of features, compiled on first use. */
export interface MeshPass {
  readonly id: number;
  readonly name: string;
  readonly shaders:
    | { compute: string }
    | ({ vertex: string; fragment: string; instanceWords?: number } & Omit<
        RasterState,
        'streams' | 'topology' | 'cull'
      >);
  /** The features that make a difference to it. The default is MESH_PASS_FEATURES. */
  readonly features?: number;
  /** Which draws' materials it evaluates. */
  readonly shades: 'all' | 'cutouts' | 'none';
  readonly switches?: readonly Switch[];
}

let meshPassCount = 0;

/** Call it once for each mesh pass, on the app thread. */
export const defineMeshPass = (meshPass: Omit<MeshPass, 'id'>): MeshPass => pin({ ...meshPass, id: meshPassCount++ });

/** A dispatch with no variants. As a mesh pass, it is compiled only once a frame needs it. */
export const definePixelPass = (name: string, compute: string, switches?: MeshPass['switches']): MeshPass =>
  defineMeshPass({ name, shaders: { compute }, features: 0, shades: 'none', switches });

const isShaded = ({ shades }: MeshPass, features: number) =>
  shades === 'all' || (shades === 'cutouts' && (features & CUTOUT) !== 0);

const isDisplaced = ({ features: heeded = MESH_PASS_FEATURES }: MeshPass, features: number) =>
  (features & heeded & Feature.displaced) !== 0;

const runsSurface = (meshPass: MeshPass, features: number) =>
  isShaded(meshPass, features) || isDisplaced(meshPass, features);

/** Clears the features that make no difference, so that fewer pipelines are compiled. */
function simplify(meshPass: MeshPass, features: number): number {
  let kept = features & UNSIDED ? features | Feature.doubleSided : features;
  if (kept & Feature.doubleSided) kept &= ~Feature.mirrored;
  if (!isShaded(meshPass, features)) kept &= ~(Feature.detailed | Feature.wide);
  kept &= (meshPass.features ?? MESH_PASS_FEATURES) & ~Feature.skinned;
  // A displacement may read a vertex's colour in any pass. The code for wide vertices reads narrow ones too.
  return kept & Feature.displaced ? kept | Feature.wide : kept;
}

/** The same for two variants that one pipeline serves. */
export function variantKey(meshPass: MeshPass, surface: Surface, features: number): number {
  const surfaceId = surface && runsSurface(meshPass, features) ? surface.id : 0;
  return surfaceId * KEYS_PER_SURFACE + meshPass.id * FEATURE_SETS + simplify(meshPass, features);
}

/** An object's index comes from a stream, since only Vulkan's `gl_InstanceIndex` includes `firstInstance`. */
const instanceStreamOf = (words: number): VertexStream => ({
  stride: words * 4,
  perInstance: true,
  attributes: Array.from({ length: words }, (_, location) => ({ location, offset: location * 4, format: 'uint32' })),
});

export function describeVariant(meshPass: MeshPass, anySurface: Surface, allFeatures: number): PipelineDesc {
  const { shaders, switches: own = [] } = meshPass;
  const surface = runsSurface(meshPass, allFeatures) ? anySurface : undefined;
  const features = simplify(meshPass, allFeatures);
  const has = (name: keyof typeof Feature) => (features & Feature[name]) !== 0;
  const includes = {
    ...libraryIncludes,
    surface: surface?.url ?? STANDARD_SURFACE,
    'surface-uniforms': surface?.uniformsUrl ?? STANDARD_SURFACE,
    displacement: has('displaced') ? DISPLACED : UNDISPLACED,
  };
  const switches = {
    IDS: own.includes('IDS'),
    OCCLUSION: own.includes('OCCLUSION'),
    MOTION: own.includes('MOTION'),
    DEPTH_ONLY: own.includes('DEPTH_ONLY'),
    REFRACTION: own.includes('REFRACTION'),
    PRECISE: own.includes('PRECISE'),
    TINTS: own.includes('TINTS'),
    RAIN: own.includes('RAIN'),
    DERIVATIVES: own.includes('DERIVATIVES') && surface?.hasDerivatives,
    CUTOUT: features & CUTOUT,
    DETAILED: has('detailed'),
    WIDE: has('wide'),
    POSED: has('posed'),
    // A pass that serves all draws at once asks for the switch.
    SPRITES: has('sprite') || own.includes('SPRITES'),
    DISPLACED: has('displaced'),
    LINES: has('lines'),
    POINTS: has('points'),
    MASKED: has('masked'),
    BLENDED: has('blended'),
    EXTENDED: has('extended'),
    TRANSMISSIVE: has('transmissive'),
  };
  const featureNames = (Object.keys(Feature) as (keyof typeof Feature)[]).filter(has);
  const common = {
    name: [meshPass.name, ...(surface?.url.split('/').slice(-1) ?? []), ...featureNames].join(' '),
    defines: Object.fromEntries(Object.entries(switches).map(([name, isOn]) => [name, isOn ? 1 : 0])),
    includes,
    ...(surface && { guests: [surface.uniformsUrl, surface.url], sources: surface.sources }),
    // Each sweep of a rasterizer must find the same vertices.
    ...(has('displaced') && !('compute' in shaders && meshPass.shades === 'all') && { isExact: true }),
  };
  if ('compute' in shaders) return { ...common, ...shaders };

  const { instanceWords, fragment, ...state } = shaders;
  return {
    ...common,
    ...state,
    ...(meshPass.shades === 'cutouts' && features & CUTOUT ? { slopeBias: state.slopeBias ?? DECAL_SLOPE_BIAS } : {}),
    fragment: switches.IDS || isShaded(meshPass, features) ? fragment : undefined,
    streams: instanceWords ? [instanceStreamOf(instanceWords)] : [],
    topology: has('lines') ? 'lines' : has('points') ? 'points' : 'triangles',
    cull: has('doubleSided') ? 'none' : has('mirrored') ? 'front' : 'back',
  };
}

/** Workers only. It blocks while the pipeline is compiled. */
export const variantOf = (
  { pipelines }: DrawSource,
  meshPass: MeshPass,
  surface: Surface,
  features: number,
): Pipeline =>
  sharedPipeline(pipelines, variantKey(meshPass, surface, features), () =>
    describeVariant(meshPass, surface, features),
  );

/** Takes the first two words of a draw in a list. */
export const featuresOf = ({ meshes, pipelineKeys }: DrawSource, keyAndMirror: number, mesh: number): number =>
  meshes.features[mesh] | pipelineKeys[keyAndMirror >> 1].features | ((keyAndMirror & 1) * Feature.mirrored);

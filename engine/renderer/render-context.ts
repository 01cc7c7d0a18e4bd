import { merge } from '../common/merge.js';
import type { FrameBuilder } from '../frame/app/frame-builder.js';
import { computePass } from '../frame/plan/compute-pass.js';
import { type ResourceUse, type TransientTexture, use } from '../frame/plan/declarations.js';
import type { Constants } from '../gpu/command-encoder.js';
import type { Pipeline, PipelineDesc } from '../gpu/pipelines.js';
import type { Format, QueueType, TextureUsage } from '../gpu/protocol.js';
import type { GpuTexture } from '../gpu/resources.js';
import type { CameraView } from '../scene/camera.js';
import type { Environment } from '../scene/environment.js';
import type { DirectionalLight } from '../scene/light.js';
import type { SceneFrame } from '../scene/scene-frames.js';
import type { ScenePass } from '../scene/scene-pass.js';
import type { ActiveEffects } from './effects.js';
import type { TemporalState } from './view-history.js';

/** What every pass is given when it declares itself. */
export interface RenderContext {
  frame: FrameBuilder;
  scene: SceneFrame;
  environment: Environment;
  /** The environment's, if the lit view has one. */
  environmentMap: GpuTexture | undefined;
  /** There is at least one, which may be dark. The first is the sun, and casts the shadows. */
  directionals: readonly DirectionalLight[];
  scenePasses: readonly ScenePass[];
  camera: CameraView;
  effects: ActiveEffects;
  temporal: TemporalState;
  width: number;
  height: number;
  /** The `View` block of glsl/view.glsl. */
  view: ResourceUse;
  /** What any variant of any mesh pass may bind. */
  meshUses: Uses;
  /** Every binding must be filled. This fills those of what is switched off, and no shader reads it. */
  blank: ResourceUse;
  /** Every pass that draws objects also writes this, as pick/picker.ts describes. */
  pickMap: GpuTexture;
  /** For work that can run beside the drawing. */
  asyncQueue: QueueType;
}

/** By the names that shaders know them by. */
export type Uses = Record<string, ResourceUse>;

/** Compiles on a worker. Shaders can include the files of glsl/ as `<frameplan/NAME.glsl>`. */
export type Compile = (desc: PipelineDesc) => Promise<Pipeline>;

/** The usages of a texture that one pass makes and later ones sample. */
export const DRAWN: readonly TextureUsage[] = ['target', 'sampled'];
export const COMPUTED: readonly TextureUsage[] = ['storage', 'sampled'];

export const libraryIncludes = { 'frameplan/': new URL('passes/glsl/', import.meta.url).href };

export const beside = (moduleUrl: string, file: string): string => new URL(file, moduleUrl).href;

interface ImagePass {
  pipeline: Pipeline;
  uses: Uses;
  constants?: Constants;
  format?: Format;
  /** One texel for this many pixels of the picture, along each axis. */
  spacing?: number;
  /** A later pass draws into it. */
  isTarget?: boolean;
}

/** Declares a dispatch that fills a new texture, which its shader knows as `result`. Both take the pipeline's name. */
export function addImagePass(
  context: RenderContext,
  { pipeline, uses, constants, format = 'rgba16float', spacing = 1, isTarget }: ImagePass,
): TransientTexture {
  const { frame, view } = context;
  const { name } = pipeline;
  const width = Math.ceil(context.width / spacing);
  const height = Math.ceil(context.height / spacing);
  const usage: readonly TextureUsage[] = isTarget ? [...COMPUTED, 'target'] : COMPUTED;
  const result = frame.createTexture({ name, format, width, height, usage });
  const allUses = merge(uses, { view, result: use.write(result) });
  frame.addPass(computePass({ name, pipeline, threads: [width, height], constants, uses: allUses }));
  return result;
}

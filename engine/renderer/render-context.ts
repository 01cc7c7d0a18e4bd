import type { PlanBuilder } from '../frame/app/plan-builder.js';
import { computePass } from '../frame/plan/compute-pass.js';
import type { ImportedTexture, ResourceUse, TaskId, TransientTexture } from '../frame/plan/declarations.js';
import { type FrameValue, use } from '../frame/plan/declarations.js';
import type { TextureDesc } from '../gpu/addon.js';
import type { Constants } from '../gpu/command-encoder.js';
import type { Pipeline, PipelineDesc } from '../gpu/pipelines.js';
import type { Format, QueueType, TextureUsage } from '../gpu/protocol.js';
import type { PlacedScene } from '../scene/transform-plan.js';
import type { FrameInputs, FrameShape, ViewInputs, ViewShape } from './frame-shape.js';

/** Keyed by the names that shaders use. */
export type Uses = Record<string, ResourceUse>;

/** What an engine's options and its device decide for all its plans. */
export interface PassOptions {
  /** For work that can run beside the drawing. */
  asyncQueue: QueueType;
  cullsOccluded: boolean;
  isSoftware: boolean;
  /** The most bytes of a buffer that a shader can be given. */
  largestBinding: number;
}

/** What every pass of a view is given when it is declared, which is once for each shape of frame. */
export interface RenderContext extends PassOptions {
  plan: PlanBuilder<FrameInputs>;
  frame: FrameShape;
  shape: ViewShape;
  width: number;
  height: number;
  /** Finds the view among a frame's inputs. */
  viewOf(inputs: FrameInputs): ViewInputs;
  /** The frame's ViewValues. */
  values: FrameValue;
  /** Which of the view's samples in this frame, from 0. Each has its own `values`, `viewOf` and `view`. */
  sample: number;
  /** Declares the start of the next sample, if the frame has one. */
  nextSample(): RenderContext | undefined;
  /** What the view's first sample declared, and the others wait for. */
  sharedTasks: { camera?: TaskId; blended?: TaskId; tints?: TaskId; table?: { built: TaskId; uploaded: TaskId } };
  scene: PlacedScene;
  /** The job that poses the characters, if there are any. It waits for all culling. */
  posing: TaskId | undefined;
  /** The `View` block of glsl/view.glsl. */
  view: ResourceUse;
  /** The same block without the jitter. It is filled only for a view that has users' passes. */
  unjitteredView: ResourceUse;
  /** Declares the metering of an automatic exposure, if the view has one. */
  meter: ((surfaces: { gBufferNormal: ResourceUse }, color: ResourceUse, traits?: ResourceUse) => void) | undefined;
  /** What any variant of any mesh pass may bind. */
  meshUses: Uses;
  /** The tick's records of emitters, if the scene has any. */
  emitters: Record<'styles' | 'runs', ResourceUse> | undefined;
  /** The tick's decals, if the scene has any. */
  decals: ResourceUse | undefined;
  /** For every pass that samples through bindless descriptors. */
  shownTargets: readonly ResourceUse[];
  /** A placeholder for the bindings of disabled effects, since every binding must be filled. No shader reads it. */
  blank: ResourceUse;
  environmentMap: ResourceUse;
  /** Every pass that draws objects also writes this, as pick/picker.ts describes. */
  pickMap: ImportedTexture;
}

/** Compiles on a worker. Shaders can include the files of passes/glsl as `<frameplan/NAME.glsl>`. */
export type Compile = (desc: PipelineDesc) => Promise<Pipeline>;

/** The usages of a texture that one pass makes and later ones sample. */
export const DRAWN: readonly TextureUsage[] = ['target', 'sampled'];
export const COMPUTED: readonly TextureUsage[] = ['storage', 'sampled'];

/** A finished picture holds sRGB bytes. Its colours are not multiplied by its alpha. */
export const PICTURE_FORMAT = 'rgba8unorm';
const PICTURE_USAGE: readonly TextureUsage[] = ['storage', 'sampled', 'target'];
export const pictureDesc = (width: number, height: number, name = 'picture'): TextureDesc => ({
  name,
  format: PICTURE_FORMAT,
  width,
  height,
  usage: PICTURE_USAGE,
});

export const libraryIncludes = { 'frameplan/': new URL('passes/glsl/', import.meta.url).href };

export const beside = (moduleUrl: string, file: string): string => new URL(file, moduleUrl).href;

export interface ImagePass {
  pipeline: Pipeline;
  uses: Uses;
  /** The push constants that are the same in every frame. */
  constants?: Constants;
  /** For per-frame constants: a module whose default export is a DispatchUpdate of the view's values. */
  imports?: string;
  /** The jobs whose results that module reads. */
  after?: readonly TaskId[];
  /** Gives 0 for a frame that skips the pass. */
  chunksIn?(inputs: FrameInputs): number;
  format?: Format;
  /** One texel for this many pixels of the picture, along each axis. */
  spacing?: number;
  /** A later pass draws into it. */
  isTarget?: boolean;
}

/** Declares a dispatch that fills a new texture, which its shader knows as `result`. Both take the pipeline's name. */
export function addImagePass(context: RenderContext, pass: ImagePass): TransientTexture {
  const desc = resultDescOf(context, pass);
  const result = context.plan.createTexture(desc);
  addImageDispatch(context, pass, use.write(result), desc);
  return result;
}

export function resultDescOf(
  { width, height }: RenderContext,
  { pipeline, format = 'rgba16float', spacing = 1, isTarget }: ImagePass,
) {
  const usage: readonly TextureUsage[] = isTarget ? [...COMPUTED, 'target'] : COMPUTED;
  return { name: pipeline.name, format, width: Math.ceil(width / spacing), height: Math.ceil(height / spacing), usage };
}

/** Declares the pass alone, for a result that the caller has made from `resultDescOf`. */
export function addImageDispatch(
  { plan, view, values }: RenderContext,
  { pipeline, uses, constants, imports, after, chunksIn }: ImagePass,
  result: ResourceUse,
  { width, height }: { width: number; height: number },
): void {
  plan.addPass(
    computePass({
      name: pipeline.name,
      pipeline,
      threads: [width, height],
      constants,
      imports,
      values: imports ? values : undefined,
      after,
      chunksIn,
      uses: { ...uses, view, result },
    }),
  );
}

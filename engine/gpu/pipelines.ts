import { statSync } from 'node:fs';
import { inspect } from 'node:util';
import { FrameplanError } from '../common/errors.js';
import { addon, addonPath, type Handle, type RasterState } from './addon.js';
import type { ShaderStage } from './protocol.js';
import { createCachedPipeline } from './shaders/pipeline-cache.js';
import { cached } from './shaders/shader-cache.js';
import { linkStages, type ShaderLayout } from './shaders/shader-layout.js';
import { loadShaderSource, locateErrors, type ShaderSource, type SourceOptions } from './shaders/shader-source.js';
import { SpirvModule, withoutContraction } from './shaders/spirv-module.js';

/** Shaders are named by file URL. */
export type PipelineDesc = {
  name: string;
  /** @internal All the arithmetic of its compute or vertex shader is `precise`. */
  isExact?: boolean;
} & SourceOptions &
  ({ compute: string } | ({ vertex: string; fragment?: string } & RasterState));

/** Plain data, valid on every thread. */
export interface Pipeline {
  readonly kind: 'pipeline';
  /** @internal */
  readonly handle: Handle<'pipeline'>;
  readonly name: string;
}

/** @internal */
export interface Pipeline extends Readonly<ShaderLayout> {}

/** What a thread needs to make pipelines for a device. */
export interface PipelineTarget {
  device: Handle<'device'>;
  backend: string;
}

type StageSource = ShaderSource & { stage: ShaderStage; isExact: boolean };

function compileStage(source: StageSource): SpirvModule {
  try {
    const words = new Uint32Array(addon.compileGlsl(source.stage, source.text).buffer);
    return new SpirvModule(source.isExact ? withoutContraction(words) : words);
  } catch (error) {
    if (!(error instanceof FrameplanError)) throw error;
    throw new FrameplanError(error.code, locateErrors(error.detail, source));
  }
}

function compile(device: Handle<'device'>, sources: StageSource[]) {
  const modules = sources.map(compileStage);
  const layout = linkStages(modules);
  return {
    layout,
    code: sources.map(({ stage }, index) => addon.translateShader(device, stage, modules[index].words)),
  };
}

function sourcesOf(desc: PipelineDesc): StageSource[] {
  const files = 'compute' in desc ? { compute: desc.compute } : { vertex: desc.vertex, fragment: desc.fragment };
  return Object.entries(files).flatMap(([stage, file]) => {
    const isExact = desc.isExact === true && stage !== 'fragment';
    return file ? [{ stage: stage as ShaderStage, isExact, ...loadShaderSource(file, desc) }] : [];
  });
}

function cacheKeyOf(target: string, sources: StageSource[]): string {
  // The compilers are part of the addon, so rebuilding it invalidates the cache.
  const { size, mtimeMs } = statSync(addonPath);
  return JSON.stringify([target, size, mtimeMs, sources.map(({ stage, isExact, text }) => [stage, isExact, text])]);
}

/** How far a check goes: through the GLSL compiler, or the back end's as well. */
export type CheckDepth = 'parse' | 'translate';

/** Any thread. It throws what is wrong with the guests' code, and leaves out the driver, which is the slow part. */
export function checkPipeline({ device, backend }: PipelineTarget, desc: PipelineDesc, depth: CheckDepth): void {
  const sources = sourcesOf(desc);
  if (depth === 'translate') cached(cacheKeyOf(backend, sources), () => compile(device, sources));
  else
    for (const source of sources.filter(({ hasGuest }) => hasGuest))
      cached(cacheKeyOf(depth, [source]), () => compileStage({ ...source, isExact: false }).words.length);
}

/** Any thread. It blocks while it compiles, so the engine calls it on its workers. */
export function createPipeline({ device, backend }: PipelineTarget, desc: PipelineDesc): Pipeline {
  const sources = sourcesOf(desc);
  const key = cacheKeyOf(backend, sources);
  const { layout, code } = cached(key, () => compile(device, sources));

  const usedBindings = layout.bindings.reduce((mask, { binding }) => mask + 2 ** binding, 0);
  // The description is not checked yet, and JSON throws on some values.
  const state = inspect(desc, { depth: null, sorted: true });
  const handle = createCachedPipeline(device, key + state, (cacheData) =>
    'compute' in desc
      ? addon.createComputePipeline(device, { name: desc.name, compute: code[0], usedBindings, cacheData })
      : addon.createGraphicsPipeline(device, { ...desc, vertex: code[0], fragment: code[1], usedBindings, cacheData }),
  );
  return { kind: 'pipeline', handle, name: desc.name, ...layout };
}

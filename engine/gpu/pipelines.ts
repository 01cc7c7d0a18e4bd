import { statSync } from 'node:fs';
import { inspect } from 'node:util';
import { FrameplanError } from '../common/errors.js';
import { addon, addonPath, type Handle, type RasterState } from './addon.js';
import type { ShaderStage } from './protocol.js';
import { createCachedPipeline } from './shaders/pipeline-cache.js';
import { cached } from './shaders/shader-cache.js';
import { linkStages, type ShaderLayout } from './shaders/shader-layout.js';
import { loadShaderSource, locateErrors, type ShaderSource, type SourceOptions } from './shaders/shader-source.js';
import { SpirvModule } from './shaders/spirv-module.js';

/** Shaders are named by file URL. */
export type PipelineDesc = { name: string } & SourceOptions &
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

type StageSource = ShaderSource & { stage: ShaderStage };

function compileStage(source: StageSource): SpirvModule {
  try {
    return new SpirvModule(new Uint32Array(addon.compileGlsl(source.stage, source.text).buffer));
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

/** Any thread. It blocks while it compiles, so the engine calls it on its workers. */
export function createPipeline({ device, backend }: PipelineTarget, desc: PipelineDesc): Pipeline {
  const files = 'compute' in desc ? { compute: desc.compute } : { vertex: desc.vertex, fragment: desc.fragment };
  const sources = Object.entries(files).flatMap(([stage, file]) =>
    file ? [{ stage: stage as ShaderStage, ...loadShaderSource(file, desc) }] : [],
  );
  // The compilers are part of the addon, so rebuilding it invalidates the cache.
  const { size, mtimeMs } = statSync(addonPath);
  const key = JSON.stringify([backend, size, mtimeMs, sources.map(({ stage, text }) => [stage, text])]);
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

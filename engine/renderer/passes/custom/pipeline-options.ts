import { checkKeys, type Keys, sourceUrl } from '../../../common/options.js';
import type { RasterState } from '../../../gpu/addon.js';
import type { PipelineDesc } from '../../../gpu/pipelines.js';
import { libraryIncludes } from '../../render-context.js';

export interface ComputePipelineOptions {
  name: string;
  /** Macros, for every stage. */
  defines?: Readonly<Record<string, number | string>>;
  compute: URL | string;
}

export interface GraphicsPipelineOptions extends Omit<ComputePipelineOptions, 'compute'>, RasterState {
  vertex: URL | string;
  fragment?: URL | string;
}

/** Shaders are named by file URL. */
export type PipelineOptions = ComputePipelineOptions | GraphicsPipelineOptions;

const computeKeys: Keys<ComputePipelineOptions> = { name: 0, defines: 0, compute: 0 };
const graphicsKeys: Keys<GraphicsPipelineOptions> = {
  name: 0,
  defines: 0,
  vertex: 0,
  fragment: 0,
  streams: 0,
  colorFormats: 0,
  depthFormat: 0,
  topology: 0,
  cull: 0,
  blend: 0,
  depthCompare: 0,
  depthWrite: 0,
  depthClamp: 0,
  slopeBias: 0,
};

export function describePipeline(options: PipelineOptions): PipelineDesc {
  checkKeys('a pipeline', options, { ...computeKeys, ...graphicsKeys });
  const urlOf = (stage: string, file: URL | string) => sourceUrl(`the ${stage} shader of "${options.name}"`, file);
  const includes = libraryIncludes;
  if ('compute' in options) {
    checkKeys('a compute pipeline', options, computeKeys);
    return { ...options, includes, compute: urlOf('compute', options.compute) };
  }
  const { vertex, fragment } = options;
  return { ...options, includes, vertex: urlOf('vertex', vertex), fragment: fragment && urlOf('fragment', fragment) };
}

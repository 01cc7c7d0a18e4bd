// What the app thread and the workers share about reloaded code. Some mistakes show only when it runs, so each version
// names earlier ones for a worker to fall back on.
import type { PortableError } from '../../common/errors.js';
import type { Pipeline } from '../../gpu/pipelines.js';

export interface WatchSettings {
  /** It holds the sources of each version of a module, as JSON by URL, so that later edits cannot reach that version. */
  folder: string;
  /** Where workers post a `Rejection`. */
  channel: string;
}

/** Versions are numbered across an engine, in the order that they were loaded. */
export interface Version<Code> {
  number: number;
  code: Code;
}

/** A version failed in a job, which then succeeded with an earlier one. */
export interface Rejection {
  failed: number;
  kept: number;
  error: PortableError;
}

export interface ReloadedPipeline extends Pipeline {
  /** Newest first, from its own. */
  readonly versions: readonly Version<Pipeline>[];
}

/** A module's URL ends with the numbers of its versions, newest first and from its own. */
const VERSIONS = /#version-([\d-]+)$/;

export const withoutVersions = (module: string): string => module.replace(VERSIONS, '');

export const withVersions = (module: string, numbers: readonly number[]): string =>
  `${withoutVersions(module)}#version-${numbers.join('-')}`;

export const versionsOf = (module: string): number[] => VERSIONS.exec(module)?.[1].split('-').map(Number) ?? [];

/** A copy of a pass's parameters, with what `replace` returns for each pipeline. */
export function mapPipelines(params: unknown, replace: (pipeline: Pipeline) => Pipeline): unknown {
  if (Array.isArray(params)) return params.map((each) => mapPipelines(each, replace));
  if (params?.constructor !== Object) return params;
  if (!('handle' in (params as object)))
    return Object.fromEntries(Object.entries(params).map(([key, each]) => [key, mapPipelines(each, replace)]));
  return (params as Pipeline).kind === 'pipeline' ? replace(params as Pipeline) : params;
}

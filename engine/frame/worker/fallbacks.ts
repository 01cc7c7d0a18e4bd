// With `watch`, a job whose reloaded code throws is run again with earlier versions, so that the frame goes on.
import module from 'node:module';
import { BroadcastChannel } from 'node:worker_threads';
import type { PortableError } from '../../common/errors.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import {
  mapPipelines,
  type Rejection,
  type ReloadedPipeline,
  type Version,
  versionsOf,
  type WatchSettings,
  withVersions,
} from '../plan/reloads.js';

/** What a job runs. */
export interface JobCode {
  module?: string;
  imports?: string;
  params: unknown;
}

/** A module or pipeline that has been reloaded, with its versions from the newest. */
interface Suspect {
  current: string | Pipeline;
  versions: readonly Version<string | Pipeline>[];
}

const moduleVersions = (url: string): Version<string>[] =>
  versionsOf(url).map((number) => ({ number, code: withVersions(url, [number]) }));

function suspectsIn({ module, imports, params }: JobCode): Suspect[] {
  const suspects = new Map<Suspect['current'], Suspect['versions']>();
  mapPipelines(params, (pipeline) => {
    suspects.set(pipeline, (pipeline as Partial<ReloadedPipeline>).versions ?? []);
    return pipeline;
  });
  for (const url of [module, imports]) if (url) suspects.set(url, moduleVersions(url));
  return Array.from(suspects, ([current, versions]) => ({ current, versions })).filter(
    ({ versions }) => versions.length > 1,
  );
}

export class Fallbacks {
  private readonly channel: BroadcastChannel;

  constructor(settings: WatchSettings) {
    this.channel = new BroadcastChannel(settings.channel).unref();
    module.register(new URL('../../../workers/version-hooks.js', import.meta.url), { data: settings });
  }

  /** The modules that must be loaded with this one, since a job cannot wait for them. */
  earlierModules(url: string): string[] {
    return moduleVersions(url)
      .slice(1)
      .map(({ code }) => code);
  }

  /** Tries each suspect's earlier versions, and then all suspects together. False if the job fails with those too. */
  retry(code: JobCode, error: PortableError, run: (code: JobCode) => void): boolean {
    const suspects = suspectsIn(code);
    const trials = suspects.flatMap((each) => each.versions.slice(1).map((version) => new Map([[each, version]])));
    if (suspects.length > 1) trials.push(new Map(suspects.map((each) => [each, each.versions[1]])));
    for (const trial of trials) {
      const swap = <Code>(given: Code) =>
        ([...trial].find(([{ current }]) => current === given)?.[1].code ?? given) as Code;
      try {
        run({ module: swap(code.module), imports: swap(code.imports), params: mapPipelines(code.params, swap) });
      } catch {
        continue;
      }
      for (const [{ versions }, kept] of trial)
        this.channel.postMessage({ failed: versions[0].number, kept: kept.number, error } satisfies Rejection);
      return true;
    }
    return false;
  }
}

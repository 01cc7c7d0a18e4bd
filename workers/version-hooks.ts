// Node's module hooks, for a pool worker with `watch`. A module whose URL has a version, and what it imports by path,
// are loaded from that version's sources. Their URLs differ from every other version's, so Node loads them afresh.
import { readFileSync } from 'node:fs';
import type { InitializeHook, LoadHook, ResolveHook } from 'node:module';
import { extname, join } from 'node:path';
import { versionsOf, type WatchSettings, withoutVersions, withVersions } from '../engine/frame/plan/reloads.js';

const FORMATS: Record<string, string> = { '.json': 'json', '.ts': 'module-typescript', '.mts': 'module-typescript' };

let folder: string;

function sourceOf(url: string): string | undefined {
  const [version] = versionsOf(url);
  if (version === undefined) return undefined;
  return JSON.parse(readFileSync(join(folder, `${version}.json`), 'utf8'))[withoutVersions(url)] ?? undefined;
}

export const initialize: InitializeHook<WatchSettings> = (settings) => {
  folder = settings.folder;
};

export const resolve: ResolveHook = (specifier, context, next) => {
  if (!/^(\.\.?\/|file:)/.test(specifier) || !context.parentURL?.startsWith('file:')) return next(specifier, context);
  const plain = new URL(specifier, context.parentURL).href;
  const [version] = [...versionsOf(plain), ...versionsOf(context.parentURL)];
  const url = version === undefined ? plain : withVersions(plain, [version]);
  return sourceOf(url) === undefined ? next(specifier, context) : { url, shortCircuit: true };
};

export const load: LoadHook = (url, context, next) => {
  const source = sourceOf(url);
  if (source === undefined) return next(url, context);
  return { format: FORMATS[extname(new URL(url).pathname)] ?? 'module', source, shortCircuit: true };
};

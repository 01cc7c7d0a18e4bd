import type { GLTF } from '@gltf-transform/core';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Adds to `extensionsUsed` those that an exporter left out of it. They would be ignored, with no warning. */
export function declareUsedExtensions(json: GLTF.IGLTF): void {
  const used = new Set(json.extensionsUsed);
  // A stack, since JSON may nest deeper than calls can.
  const unvisited: object[] = [json];
  for (let holder = unvisited.pop(); holder; holder = unvisited.pop()) {
    const { extensions, extras } = holder as Record<string, unknown>;
    if (isObject(extensions)) for (const name in extensions) if (isObject(extensions[name])) used.add(name);
    for (const value of Object.values(holder)) if (isObject(value) && value !== extras) unvisited.push(value);
  }
  json.extensionsUsed = [...used];
}

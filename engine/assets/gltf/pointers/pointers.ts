// The JSON pointers of KHR_animation_pointer.
import type { GLTF } from '@gltf-transform/core';
import { badModel, quoted } from '../refusals.js';

const POINTER = /^\/(?:extensions\/KHR_lights_punctual\/(?=lights))?(nodes|materials|cameras|lights)\/(\d+)\/(.+)$/;
const nodePaths: readonly string[] = ['translation', 'rotation', 'scale', 'weights'];

/** Undefined unless it leads into a node, a material, a camera or a light. `field` is the rest of it. */
export function parsePointer(pointer: string) {
  const [, list, index, field] = POINTER.exec(pointer) ?? [];
  if (list === undefined) return undefined;
  return { list: list as 'nodes' | 'materials' | 'cameras' | 'lights', index: Number(index), field };
}

/** A pointer to what core glTF animates becomes an ordinary target. Any other becomes its target's path. */
export function rewritePointers(json: GLTF.IGLTF): void {
  const lists = { ...json, lights: (json.extensions?.KHR_lights_punctual as { lights?: unknown[] })?.lights };
  for (const [clip, { channels = [] }] of (json.animations ?? []).entries()) {
    for (const [at, { target }] of channels.entries()) {
      const isPointer = String(target.path) === 'pointer';
      const given = (target.extensions?.KHR_animation_pointer as { pointer: string } | undefined)?.pointer;
      const pointer = (isPointer && given) || target.path;
      const parsed = parsePointer(pointer);
      const count = (parsed && lists[parsed.list]?.length) ?? 0;
      if (parsed && parsed.index >= count) {
        const subject = `animations[${clip}].channels[${at}] points at ${quoted(pointer)}`;
        throw badModel(`${subject}, out of range for the ${count} ${parsed.list}`);
      }
      const isCore = parsed?.list === 'nodes' && nodePaths.includes(parsed.field);
      Object.assign(target, isCore ? { node: parsed.index, path: parsed.field } : { path: pointer });
    }
  }
}

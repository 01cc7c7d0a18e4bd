import { type Accessor, MathUtils } from '@gltf-transform/core';
import { badModel } from './refusals.js';

/** An accessor's elements, or those that `selection` lists, as floats. `subject` names it in an error. */
export function floatsOf(accessor: Accessor, width: number, subject: string, selection?: Uint32Array): Float32Array {
  const size = accessor.getElementSize();
  if (size !== width) throw badModel(`${subject} is ${accessor.getType()}, but must have ${width} components`);
  const source = accessor.getArray() ?? [];
  const [isNormalized, type] = [accessor.getNormalized(), accessor.getComponentType()];
  const floats = new Float32Array((selection?.length ?? accessor.getCount()) * width);
  for (let element = 0, to = 0; to < floats.length; element++) {
    const from = (selection ? selection[element] : element) * width;
    for (let at = from; at < from + width; at++) {
      floats[to++] = isNormalized ? MathUtils.decodeNormalizedInt(source[at], type) : source[at];
    }
  }
  return floats;
}

export function checkFinite(values: Float32Array, subject: string): Float32Array {
  for (const value of values) if (!Number.isFinite(value)) throw badModel(`${subject} holds ${value}`);
  return values;
}

/** For directions and texture coordinates, where exporters leave NaN in meshes that are otherwise valid. */
export function zeroNonFinite(values: Float32Array): Float32Array {
  for (let at = 0; at < values.length; at++) if (!Number.isFinite(values[at])) values[at] = 0;
  return values;
}

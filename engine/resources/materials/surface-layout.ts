// A surface's textures and uniforms are in spare rows of the table of materials, so they need no binding. The words are:
// the version at which a uniform last changed, one for each texture, the uniforms, and for a surface that displaces,
// the uniforms before that change, which motion vectors need.

import { limits } from '../../gpu/protocol.js';
import type { Texture } from '../textures/texture.js';
import { MATERIAL_WORDS, materialStruct, VERSION_PERIOD } from './material-layout.js';
import { type Declarations, numbersIn, type Uniform, type UniformValue } from './surface-declarations.js';

/** The words of a row that a shader can name, which its padding is not. */
const places = materialStruct
  .wordsOf('')
  .map((member, word) => ({ member, word }))
  .filter(({ member }) => member.startsWith('.'));

export function surfaceRowsFor({ uniforms, textures }: Declarations, displaces: boolean): number {
  const words = textures.size + numbersIn(uniforms) * (displaces ? 2 : 1);
  return words === 0 ? 0 : Math.ceil((1 + words) / places.length);
}

export interface SurfaceSource {
  /** These two are in the order of their declarations. */
  textures: readonly (Texture | null)[];
  uniforms: readonly UniformValue[];
  /** Empty unless the surface displaces. */
  previous: readonly UniformValue[];
  changedAt: number;
}

/** The records of a material's surface rows. */
export function packSurface({ textures, uniforms, previous, changedAt }: SurfaceSource): number[][] {
  const slots = textures.map((texture) => (texture ? texture.slot * limits.samplers + texture.sampler : -1));
  const records: number[][] = [];
  for (const [at, value] of [changedAt % VERSION_PERIOD, ...slots, ...uniforms, ...previous].flat().entries()) {
    if (at % places.length === 0) records.push(new Array<number>(MATERIAL_WORDS).fill(0));
    records[records.length - 1][places[at % places.length].word] = Number(value);
  }
  return records;
}

const wordAt = (at: number) => `frameplanRow(${Math.floor(at / places.length)})${places[at % places.length].member}`;

function assignmentsOf(name: string, { type, length, width }: Uniform, first: number): string[] {
  const each = width / (length ?? 1);
  return Array.from({ length: length ?? 1 }, (_, index) => {
    const words = Array.from({ length: each }, (_, part) => wordAt(first + index * each + part));
    return `${name}${length ? `[${index}]` : ''} = ${type}(${words.join(', ')});`;
  });
}

/** Declares a variable for each, and the function that fills them. surfaces/surface-function.glsl has what it calls. */
export function uniformsAsGlsl({ uniforms, textures }: Declarations, displaces: boolean): string {
  let at = 1;
  const slots = Array.from(textures, (name) => `${name} = frameplan_sampler2D(${wordAt(at++)});`);
  const loadNext = () =>
    [...uniforms].flatMap(([name, uniform]) => {
      at += uniform.width;
      return assignmentsOf(name, uniform, at - uniform.width);
    });
  return [
    ...Array.from(textures, (name) => `frameplan_sampler2D ${name};`),
    ...Array.from(uniforms, ([name, { type, length }]) => `${type} ${name}${length ? `[${length}]` : ''};`),
    'void frameplanLoadUniforms(uint frameplanMaterial) {',
    ...slots,
    ...loadNext(),
    ...(displaces && uniforms.size > 0 ? [`if (frameplanIsBefore(${wordAt(0)})) {`, ...loadNext(), '}'] : []),
    '}',
  ].join('\n');
}

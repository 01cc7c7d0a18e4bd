// Checks the uniforms and textures that a material gives its surface.

import { FrameplanError, shown } from '../../common/errors.js';
import { checkObject } from '../../common/options.js';
import { checkOwner } from '../../common/values.js';
import { Texture } from '../textures/texture.js';
import type { Surface } from './surface.js';
import { LARGEST_INT, type Uniform, type UniformValue } from './surface-declarations.js';

export type Uniforms = Readonly<Record<string, UniformValue>>;
export type Textures = Readonly<Record<string, Texture | null>>;

export interface SurfaceValues {
  surface: Surface | null;
  uniforms: Uniforms;
  textures: Textures;
}

const isList = ({ width, length }: Uniform) => width > 1 || length !== undefined;

function fits(uniform: Uniform, value: unknown): boolean {
  if (uniform.type === 'bool') return typeof value === 'boolean';
  const fitsPart = (part: unknown) =>
    typeof part === 'number' &&
    (uniform.type === 'int'
      ? Number.isInteger(part) && Math.abs(part) <= LARGEST_INT
      : Number.isFinite(Math.fround(part)));
  if (!isList(uniform)) return fitsPart(value);
  return (
    (value as ArrayLike<unknown> | null)?.length === uniform.width && Array.from(value as number[]).every(fitsPart)
  );
}

function resolveUniform(name: string, uniform: Uniform, value: unknown): UniformValue {
  if (fits(uniform, value)) return isList(uniform) ? Array.from(value as number[]) : (value as number | boolean);
  const { type, length, width } = uniform;
  const [kind, range] = type === 'int' ? ['whole number', ` within ±${LARGEST_INT}`] : ['finite number', ''];
  const expected =
    type === 'bool' ? 'true or false' : isList(uniform) ? `${width} ${kind}s${range}` : `a ${kind}${range}`;
  const declared = `${type}${length ? `[${length}]` : ''}`;
  throw new FrameplanError(
    'BAD_ARGUMENT',
    `the uniform "${name}" (${declared}) takes ${expected}, not ${shown(value)}`,
  );
}

function resolveTexture(name: string, value: unknown, owner: unknown): Texture | null {
  if (value === null) return null;
  if (!(value instanceof Texture))
    throw new FrameplanError('BAD_ARGUMENT', `the texture "${name}" takes a texture or null, not ${shown(value)}`);
  checkOwner(`texture "${name}"`, value, owner);
  value.checkFilterable(`the texture "${name}"`);
  return value;
}

/** Those that are not undefined. Throws for a name that the surface does not declare. */
function entriesOf(option: 'uniforms' | 'textures', given: object | undefined, surface: Surface | null) {
  if (given === undefined) return [];
  checkObject(option, given);
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  const [name] = entries.find(([name]) => !surface?.accepted[option].has(name)) ?? [];
  if (name === undefined) return entries;
  const what = `${option.slice(0, -1)} "${name}"`;
  if (!surface) throw new FrameplanError('BAD_ARGUMENT', `the material has no surface, and so no ${what}`);
  const names = [...surface.version[option].keys()].join(', ') || 'none';
  const other = option === 'uniforms' ? 'textures' : 'uniforms';
  throw new FrameplanError('BAD_ARGUMENT', `the surface has no ${what}; it has ${names}`, {
    remedy: surface.accepted[other].has(name) ? `Put it in \`${other}\`.` : undefined,
  });
}

/** Checks what is given, and merges it by name into what was set before. A new surface keeps the values that fit it. */
export function mergeSurfaceValues(
  before: SurfaceValues,
  given: { surface?: Surface | null; uniforms?: object; textures?: object },
  owner: unknown,
): SurfaceValues {
  const { surface = before.surface } = given;
  const declared = (name: string) => surface?.accepted.uniforms.get(name) as Uniform;
  return {
    surface,
    uniforms: Object.fromEntries([
      ...Object.entries(before.uniforms).filter(([name, value]) => declared(name) && fits(declared(name), value)),
      ...entriesOf('uniforms', given.uniforms, surface).map(([name, value]) => [
        name,
        resolveUniform(name, declared(name), value),
      ]),
    ]),
    textures: Object.fromEntries([
      ...Object.entries(before.textures).filter(([name]) => surface?.accepted.textures.has(name)),
      ...entriesOf('textures', given.textures, surface).map(([name, value]) => [
        name,
        resolveTexture(name, value, owner),
      ]),
    ]),
  };
}

/** A copy of every uniform of the surface, in the order of their declarations, with the defaults filled in. */
export const allUniformsOf = (surface: Surface | null, set: Uniforms): Uniforms =>
  Object.fromEntries(
    Array.from(surface?.version.uniforms ?? [], ([name, uniform]) => {
      const value = fits(uniform, set[name]) ? set[name] : uniform.initial;
      return [name, typeof value === 'object' ? [...value] : value];
    }),
  );

/** The same for its textures. */
export const allTexturesOf = (surface: Surface | null, set: Textures): Textures =>
  Object.fromEntries(
    Array.from(surface?.version.textures ?? [], (name) => [name, Object.hasOwn(set, name) ? set[name] : null]),
  );

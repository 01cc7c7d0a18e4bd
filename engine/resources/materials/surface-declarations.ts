// Finds the uniforms and textures that a surface's GLSL declares. Vulkan's GLSL has no loose uniforms, so they are
// taken out of the text, and surface-code.ts puts variables in their place.

import { FrameplanError } from '../../common/errors.js';

const widths = { float: 1, int: 1, bool: 1, vec2: 2, vec3: 3, vec4: 4, mat3: 9, mat4: 16 };
export type UniformType = keyof typeof widths;

/** A number for a `float` or an `int`, and all the numbers in order for a vector, a matrix or an array. */
export type UniformValue = number | boolean | readonly number[];

export interface Uniform {
  readonly type: UniformType;
  /** Absent unless it is an array. */
  readonly length: number | undefined;
  /** How many numbers it holds. */
  readonly width: number;
  readonly initial: UniformValue;
}

export interface Declarations {
  readonly uniforms: Map<string, Uniform>;
  readonly textures: Set<string>;
}

/** With the uniforms' previous values, they fit in a material's SURFACE_ROWS. */
const [MAX_NUMBERS, MAX_TEXTURES] = [80, 16];
/** Values reach the GPU as floats, which hold every integer up to here. */
export const LARGEST_INT = 2 ** 24;

const COMMENT = /\/\*[\s\S]*?\*\/|\/\/.*/g;
/** The name of an included file may have these words too. */
const STATEMENT = /\b(?:uniform|buffer)\b(?<!#\s*include.*)[^;]*;?/g;
const DECLARATION = /^uniform\s+(?:(?:lowp|mediump|highp)\s+)?(\w+)\s+([^{]*);$/;
const DECLARATOR = /^([A-Za-z_]\w*)\s*(?:\[\s*([1-9]\d*)\s*\])?\s*(?:=\s*([\s\S]+))?$/;
const OUTER_COMMA = /,(?![^(]*\))/;
const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?f?$/i;

/** Every line keeps its number. */
const blank = (text: string) => text.replace(/[^\n]/g, ' ');
export const withoutComments = (text: string): string => text.replace(COMMENT, blank);

const isType = (type: string): type is UniformType => Object.hasOwn(widths, type);

/** Undefined unless the text is a literal of the type. As in GLSL, one number fills a vector, or a matrix's diagonal. */
function literalOf(type: UniformType, text: string): UniformValue | undefined {
  if (type === 'bool') return text === 'true' || text === 'false' ? text === 'true' : undefined;
  const width = widths[type];
  const list = width === 1 ? text : new RegExp(`^${type}\\s*\\(([^()]*)\\)$`).exec(text)?.[1];
  const parts = list?.split(',').map((part) => part.trim());
  if (!parts?.every((part) => NUMBER.test(part) && Number.isFinite(Math.fround(Number.parseFloat(part))))) return;
  const numbers = parts.map(Number.parseFloat);
  if (type === 'int')
    return Number.isInteger(numbers[0]) && Math.abs(numbers[0]) <= LARGEST_INT ? numbers[0] : undefined;
  if (numbers.length === width) return width === 1 ? numbers[0] : numbers;
  const stride = type.startsWith('mat') ? Math.sqrt(width) + 1 : 1;
  return numbers.length === 1 ? Array.from({ length: width }, (_, at) => (at % stride ? 0 : numbers[0])) : undefined;
}

/** Returns what is wrong with it, if anything. */
function declare({ uniforms, textures }: Declarations, type: string, declarator: string): string | undefined {
  const [, name, count, given] = DECLARATOR.exec(declarator) ?? [];
  if (!name) return `cannot read "${declarator}": it takes the form name, name = literal or name[4]`;
  if (uniforms.has(name) || textures.has(name)) return `"${name}" is declared twice`;
  if (type === 'sampler2D') {
    if (count || given) return `the texture "${name}" cannot be an array or have a default`;
    return textures.add(name).size > MAX_TEXTURES
      ? `"${name}" is past the limit of ${MAX_TEXTURES} textures`
      : undefined;
  }
  if (!isType(type)) return `"${name}" is a ${type}, and must be one of ${Object.keys(widths).join(', ')}, sampler2D`;
  if (count && (given || type === 'bool')) return `the array "${name}" cannot have a default, or be of bool`;
  const length = count ? Number(count) : undefined;
  const width = widths[type] * (length ?? 1);
  if (numbersIn(uniforms) + width > MAX_NUMBERS)
    return `"${name}" is past the limit of ${MAX_NUMBERS} numbers in uniforms`;
  const zero = type === 'bool' ? false : width === 1 && !length ? 0 : new Array<number>(width).fill(0);
  const initial = given ? literalOf(type, given) : zero;
  if (initial === undefined) return `the default of "${name}" must be a literal ${type}, not ${given}`;
  uniforms.set(name, { type, length, width, initial });
}

export const numbersIn = (uniforms: Declarations['uniforms']): number =>
  [...uniforms.values()].reduce((sum, { width }) => sum + width, 0);

const refusalAt = (path: string, code: string, at: number, fault: string) =>
  new FrameplanError('SHADER_FAILED', `${path}:${code.slice(0, at).split('\n').length}: ${fault}`);

/** Adds a file's declarations to `found`, and returns its code without them. It takes code with no comments. */
export function takeDeclarations(path: string, code: string, found: Declarations): string {
  return code.replace(STATEMENT, (statement, at: number) => {
    const [, type, declarators] = DECLARATION.exec(statement) ?? [];
    if (!type || /\blayout\s*\([^()]*\)\s*$/.test(code.slice(0, at)))
      throw refusalAt(path, code, at, 'a surface has no blocks, buffers or layouts: write "uniform float name;"');
    for (const declarator of declarators.split(OUTER_COMMA)) {
      const fault = declare(found, type, declarator.trim());
      if (fault) throw refusalAt(path, code, at, fault);
    }
    return blank(statement);
  });
}

/** Global variables get their values before the uniforms do, so one that read a uniform would be wrong silently. */
export function checkInitializers(path: string, code: string, { uniforms, textures }: Declarations): void {
  let outline = code.replace(/^\s*#(?:.*\\\r?\n)*.*/gm, blank);
  for (let before = ''; before !== outline; ) [before, outline] = [outline, outline.replace(/\{[^{}]*\}/g, blank)];
  for (const { 0: initializer, index } of outline.matchAll(/=[^;]*/g)) {
    const name = initializer.match(/(?<![.\w])\w+/g)?.find((word) => uniforms.has(word) || textures.has(word));
    if (name) throw refusalAt(path, code, index, `the uniform "${name}" can be read only inside a function`);
  }
}

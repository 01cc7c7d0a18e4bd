import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { FrameplanError } from '../../common/errors.js';
import { limits } from '../protocol.js';
import { namedSamplers } from '../samplers.js';
import { renamerFor } from './shader-names.js';

export interface SourceOptions {
  defines?: Readonly<Record<string, number | string>>;
  /** File URLs for `#include <name>`. A name that ends in a slash stands for a folder. */
  includes?: Readonly<Record<string, string>>;
  /** @internal Included files of the user's. Their names, and those of the files that they include by path, are their own. */
  guests?: readonly string[];
  /** @internal The text of files that have been read already, by URL, and null for those that could not be. */
  sources?: Readonly<Record<string, string | null>>;
}

export interface ShaderSource {
  text: string;
  /** The compiler's log names a file by its position here. */
  files: string[];
  hasGuest: boolean;
}

/** The bindings of descriptor set 0, by the names that the prelude gives them. */
export const globalBindings = ['bindlessTextures', 'samplers', 'shadowSampler'];

const prelude = `#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) uniform texture2DArray bindlessTextures[];
layout(set = 0, binding = 1) uniform sampler samplers[${limits.samplers}];
layout(set = 0, binding = 2) uniform samplerShadow shadowSampler;
${Object.keys(namedSamplers)
  .map((name, slot) => `#define ${name} samplers[${slot}]`)
  .join('\n')}`;

const includeLine = /^\s*#\s*include\s*(?:"(?<relative>[^"]+)"|<(?<named>[^>]+)>)/;

function resolveNamed(name: string, includes: SourceOptions['includes'] = {}): URL | undefined {
  const key = Object.keys(includes).find((each) => (each.endsWith('/') ? name.startsWith(each) : name === each));
  return key === undefined ? undefined : new URL(name.slice(key.length), includes[key]);
}

function read(path: string, place: string, known: string | null | undefined): string {
  if (known === null) throw new FrameplanError('SHADER_FAILED', `${place}cannot read ${path}`);
  try {
    return known ?? new TextDecoder().decode(readFileSync(path));
  } catch (cause) {
    throw new FrameplanError('SHADER_FAILED', `${place}cannot read ${path}`, { cause });
  }
}

/** Reads a GLSL file and prepends the prelude. Each file is included once, so none needs an include guard. */
export function loadShaderSource(entry: string, options: SourceOptions): ShaderSource {
  const { defines = {}, includes, guests = [], sources } = options;
  const files = ['the prelude'];
  const macros = Object.entries(defines).map(([name, value]) => `#define ${name} ${value}`);
  const lines = [prelude, ...macros];
  const guestLines = new Set<number>();

  function expand(url: URL, place: string, isGuest: boolean): void {
    const path = fileURLToPath(url);
    if (files.includes(path)) return;
    const id = files.push(path) - 1;
    lines.push(`#line 1 ${id}`);
    for (const [index, line] of read(path, place, sources?.[url.href]).split(/\r?\n/).entries()) {
      const { relative, named } = includeLine.exec(line)?.groups ?? {};
      if (!relative && !named) {
        if (isGuest) guestLines.add(lines.length);
        lines.push(/^\s*#\s*version\b/.test(line) ? '' : line);
        continue;
      }
      const here = `${path}:${index + 1}: `;
      const included = relative ? new URL(encodeURI(relative), url) : resolveNamed(named, includes);
      if (!included) throw new FrameplanError('SHADER_FAILED', `${here}there is no <${named}>`);
      expand(included, here, relative ? isGuest : guests.includes(included.href));
      lines.push(`#line ${index + 2} ${id}`);
    }
  }

  expand(new URL(entry), '', false);
  if (guestLines.size > 0) {
    const textOf = (isGuest: boolean) => lines.filter((_, at) => guestLines.has(at) === isGuest).join('\n');
    const rename = renamerFor(textOf(true), textOf(false));
    for (const at of guestLines) lines[at] = rename(lines[at]);
  }
  return { text: `${lines.join('\n')}\n`, files, hasGuest: guestLines.size > 0 };
}

/** Rewrites the compiler's `ERROR: 2:14:` as a path and a line. */
export function locateErrors(log: string, { files }: ShaderSource): string {
  return log.trim().replace(/^ERROR: (\d+):(\d+):/gm, (_, file, line) => `${files[Number(file)]}:${line}:`);
}

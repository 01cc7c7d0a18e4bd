import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { FrameplanError } from '../common/errors.js';
import { limits } from './protocol.js';
import { namedSamplers } from './samplers.js';

export interface SourceOptions {
  defines?: Readonly<Record<string, number | string>>;
  /** File URLs for `#include <name>`. A name that ends in a slash stands for a folder. */
  includes?: Readonly<Record<string, string>>;
}

export interface ShaderSource {
  text: string;
  /** The compiler's log names a file by its position here. */
  files: string[];
}

/** The bindings of descriptor set 0, by the names that the prelude gives them. */
export const globalBindings = ['bindlessTextures', 'samplers', 'shadowSampler'];

const prelude = `#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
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

function read(path: string, place: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (cause) {
    throw new FrameplanError('SHADER_FAILED', `${place}cannot read ${path}`, { cause });
  }
}

/** Reads a GLSL file and prepends the prelude. Each file is included once, so none needs an include guard. */
export function loadShaderSource(entry: string, { defines = {}, includes }: SourceOptions): ShaderSource {
  const files = ['the prelude'];

  function expand(url: URL, place: string): string {
    const path = fileURLToPath(url);
    if (files.includes(path)) return '';
    const id = files.push(path) - 1;
    const lines = read(path, place)
      .split(/\r?\n/)
      .map((line, index) => {
        if (/^\s*#\s*version\b/.test(line)) return '';
        const { relative, named } = includeLine.exec(line)?.groups ?? {};
        if (!relative && !named) return line;
        const here = `${path}:${index + 1}: `;
        const included = relative ? new URL(encodeURI(relative), url) : resolveNamed(named, includes);
        if (!included) throw new FrameplanError('SHADER_FAILED', `${here}there is no <${named}>`);
        return `${expand(included, here)}\n#line ${index + 2} ${id}`;
      });
    return `#line 1 ${id}\n${lines.join('\n')}`;
  }

  const macros = Object.entries(defines).map(([name, value]) => `#define ${name} ${value}`);
  return { text: [prelude, ...macros, expand(new URL(entry), ''), ''].join('\n'), files };
}

/** Rewrites the compiler's `ERROR: 2:14:` as a path and a line. */
export function locateErrors(log: string, { files }: ShaderSource): string {
  return log.trim().replace(/^ERROR: (\d+):(\d+):/gm, (_, file, line) => `${files[Number(file)]}:${line}:`);
}

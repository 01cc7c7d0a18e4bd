// Turns the text of a surface's files into what its pipelines compile. Nothing reads those files again.

import { fileURLToPath, pathToFileURL } from 'node:url';
import { FrameplanError } from '../../common/errors.js';
import type { Sources } from '../../frame/app/watch/source-files.js';
import { pin } from '../../gpu/pin.js';
import type { SurfaceVersion } from './surface.js';
import { checkInitializers, type Declarations, takeDeclarations, withoutComments } from './surface-declarations.js';
import { uniformsAsGlsl } from './surface-layout.js';

/** A texture is a bindless slot, so these go to surfaces/textures.glsl. */
const TEXTURE_WORD = /\b(?:sampler2D\b|(?:texture(?:Lod|Grad|Size)?|texelFetch)(?=\s*\())/g;
const DERIVATIVE = /\b(?:dFd[xy]|fwidth|frameplan_texture\b)/;

/** A function of that name which the file calls itself, with other parameters, is the file's own. */
const definesDisplacement = (code: string) =>
  /\bdisplaceVertex\s*\([^()]*\bVertexPoint\b/.test(code) || code.match(/\bdisplaceVertex\s*\(/g)?.length === 1;

/** `given` has the file at `url`, and those that it includes by path. */
export function prepareSurface(id: number, url: string, given: Sources): SurfaceVersion {
  if (typeof given[url] !== 'string')
    throw new FrameplanError('SHADER_FAILED', `cannot read ${url in given ? fileURLToPath(url) : url}`);
  const declarations: Declarations = { uniforms: new Map(), textures: new Set() };
  const sources = { ...given };
  const rewrite = (edit: (path: string, code: string) => string) => {
    for (const [file, code] of Object.entries(sources)) if (code) sources[file] = edit(fileURLToPath(file), code);
  };
  rewrite((path, text) => takeDeclarations(path, withoutComments(text.replace(/^\uFEFF/, '')), declarations));
  rewrite((path, code) => {
    checkInitializers(path, code, declarations);
    return declarations.textures.size > 0 ? code.replace(TEXTURE_WORD, 'frameplan_$&') : code;
  });

  const all = Object.values(sources).join('\n');
  const [shades, displaces] = [/\bshadeSurface\b/.test(all), definesDisplacement(all)];
  // A file that cannot be read may have them, and the compiler says which file.
  if (!shades && !displaces && !Object.values(sources).includes(null))
    throw new FrameplanError('SHADER_FAILED', `${fileURLToPath(url)} defines neither shadeSurface nor displaceVertex`);
  const uniformsUrl = pathToFileURL(`${fileURLToPath(url)} (uniforms)`).href;
  sources[uniformsUrl] = [
    uniformsAsGlsl(declarations, displaces),
    shades ? '' : 'void shadeSurface(SurfacePoint point, inout Surface surface) {}',
  ].join('\n');
  const [hasDerivatives, readsTime] = [DERIVATIVE.test(all), /\btime\b|\bsceneTimeModulo\b/.test(all)];
  return { ...declarations, code: pin({ id, url, uniformsUrl, sources, displaces, hasDerivatives, readsTime }) };
}

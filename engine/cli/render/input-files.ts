import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FrameplanError } from '../../common/errors.js';

export const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();

function modelsIn(folder: string): string[] {
  let names: string[];
  try {
    names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  } catch (cause) {
    throw new FrameplanError('READ_FAILED', `${folder}: ${(cause as Error).message}`, { cause });
  }
  // Skip the ._ attribute files that macOS archives have beside each real file.
  const isModel = (name: string) => /^(?!\._).*\.(gltf|glb)$/is.test(basename(name)) && !isFolder(join(folder, name));
  const models = names.filter(isModel).sort();
  if (models.length === 0) throw new FrameplanError('READ_FAILED', `${folder} holds no .gltf or .glb file`);
  return models.map((name) => join(folder, name));
}

/** Expands folders to the models below them, since Windows expands no wildcards and limits command line length. */
export const listModels = (paths: readonly string[]) =>
  paths.flatMap((path) => (isFolder(path) ? modelsIn(path) : path));

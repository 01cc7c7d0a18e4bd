import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { filesNamedBy } from '../../assets/gltf/named-files.js';
import { FrameplanError } from '../../common/errors.js';
import type { ModelFlags } from './flags.js';

const realPathOf = (path: string) => realpath(path).catch(() => undefined);

/** Keeps output from overwriting an input: chair.glb renders to chair.png, which may be chair.gltf's texture. */
export class InputsGuard {
  private inputs: Promise<Set<string | undefined>> | undefined;

  constructor(
    private readonly files: readonly string[],
    private readonly flags: ModelFlags,
  ) {}

  /** Reads the models' lists of files only when a picture would replace an existing file. */
  async check(picture: string): Promise<void> {
    const existing = await realPathOf(picture);
    if (existing === undefined) return;
    this.inputs ??= this.listInputs();
    if (!(await this.inputs).has(existing)) return;
    throw new FrameplanError('BAD_ARGUMENT', `the picture would overwrite ${picture}, which is one of the inputs`, {
      remedy: 'Give another --out.',
    });
  }

  private async listInputs() {
    const { environment, allowFolder = [] } = this.flags;
    const folders = allowFolder.map((folder) => resolve(folder));
    const inputs = new Set([typeof environment === 'string' ? await realPathOf(environment) : undefined]);
    for (const file of this.files) {
      inputs.add(await realPathOf(file));
      // A model that cannot be read is reported later, when it is rendered.
      for (const path of await filesNamedBy(resolve(file), folders).catch(() => [])) inputs.add(path);
    }
    return inputs;
  }
}

import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { filesNamedBy } from '../../assets/gltf/named-files.js';
import { FrameplanError } from '../../common/errors.js';
import type { ModelFlags } from './flags.js';

const realPathOf = (path: string) => realpath(path).catch(() => undefined);

/** Keeps pictures off a run's own inputs: the picture of chair.glb is chair.png, and so is the texture of chair.gltf. */
export class InputsGuard {
  private inputs: Set<string | undefined> | undefined;

  constructor(
    private readonly files: readonly string[],
    private readonly flags: ModelFlags,
  ) {}

  /** The models are read for this only once a picture would replace a file. */
  async check(picture: string): Promise<void> {
    const existing = await realPathOf(picture);
    if (existing === undefined) return;
    this.inputs ??= await this.listInputs();
    if (!this.inputs.has(existing)) return;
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
      // One that cannot be read is reported in its turn.
      for (const path of await filesNamedBy(resolve(file), folders).catch(() => [])) inputs.add(path);
    }
    return inputs;
  }
}

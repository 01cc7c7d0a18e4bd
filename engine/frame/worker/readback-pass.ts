import type { BufferRange, TextureView } from '../../gpu/resources.js';
import { rowPitchOf } from '../../gpu/resources.js';
import type { PassContext } from '../plan/declarations.js';

export default function recordReadback({ commands, resources }: PassContext<undefined>): void {
  const source = resources.source as TextureView;
  const { format, width } = source.texture;
  commands.copyFromTexture(source, resources.destination as BufferRange, rowPitchOf(format, width));
}

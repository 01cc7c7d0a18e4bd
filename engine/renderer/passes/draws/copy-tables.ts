import type { PassContext } from '../../../frame/plan/declarations.js';
import { type BufferRange, rangeOf } from '../../../gpu/resources.js';

/** Copies each table to the buffer of the same name, since a shader reads upload memory slowly. */
export default function copyTables({
  commands,
  resources,
  params,
  upload,
}: Pick<PassContext<Record<string, Float32Array>>, 'commands' | 'resources' | 'params' | 'upload'>) {
  for (const [name, table] of Object.entries(params)) {
    const { buffer } = resources[name] as BufferRange;
    if (table.length > 0) commands.copyBuffer(upload(table), rangeOf(buffer, 0, table.byteLength));
  }
}

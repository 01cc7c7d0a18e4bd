import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rm, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { cacheFolder } from '../common/cache-folder.js';

const DIGEST_BYTES = 32;
const digestOf = (data: string | Uint8Array) => createHash('sha256').update(data).digest();

/**
 * Returns the cached result of `compile` for this key from any earlier run, or calls it.
 * A cache that is damaged, read-only or shared with other processes only costs time.
 */
export function cached<Result>(key: string, compile: () => Result): Result {
  const folder = cacheFolder('shaders');
  const path = join(folder, digestOf(key).toString('hex'));
  try {
    const file = readFileSync(path);
    const contents = file.subarray(DIGEST_BYTES);
    if (digestOf(contents).equals(file.subarray(0, DIGEST_BYTES))) return deserialize(contents);
  } catch {
    // Not there yet, or not readable.
  }

  const result = compile();
  const draft = `${path}.${randomUUID()}`;
  try {
    const contents = serialize(result);
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, Buffer.concat([digestOf(contents), contents]));
    renameSync(draft, path);
  } catch {
    // The next run compiles again. The disk may be full, or on Windows another process may have the entry open.
    rm(draft, () => {});
  }
  return result;
}

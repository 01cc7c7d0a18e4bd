import { FrameplanError } from '../../common/errors.js';
import { limits } from '../../gpu/protocol.js';

/** The limits on one model, each with its unit. */
export const modelLimits = {
  fileBytes: [2_000_000_000, 'bytes in its files'],
  jsonBytes: [500_000_000, 'bytes of JSON'],
  decodedBytes: [2_000_000_000, 'bytes of accessors once unpacked'],
  vertices: [25_000_000, 'vertices, counting each morph target again'],
  indices: [150_000_000, 'indices'],
  meshBytes: [1_000_000_000, 'bytes of meshes as the GPU holds them'],
  textureSize: [limits.textureSize, 'pixels along a side of a texture'],
  faceSize: [limits.textureSize / 4, 'pixels along a side of its image-based light'],
  texels: [2 ** 30, 'pixels in all of its textures'],
  entries: [1_000_000, 'entries in a list'],
  objects: [1_000_000, 'objects, counting each primitive of each node and instance'],
  depth: [10_000, 'levels of nodes'],
} as const;

/** `subject` names the thing being measured, for the error message. */
export function checkLimit(name: keyof typeof modelLimits, amount: number, subject = 'it'): void {
  const [limit, unit] = modelLimits[name];
  if (amount <= limit) return;
  const [has, most] = [amount, limit].map((value) => value.toLocaleString('en'));
  throw new FrameplanError('LIMIT_EXCEEDED', `${subject} has ${has} ${unit}, and the limit is ${most}`);
}

export const badModel = (detail: string, cause?: unknown) => new FrameplanError('BAD_MODEL', detail, { cause });

/** Quotes a value from a file for an error message: truncated, and with C0 control characters escaped. */
export function quoted(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? 'missing');
  return text.length > 200 ? `${text.slice(0, 200)}...` : text;
}

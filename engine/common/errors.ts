import { inspect } from 'node:util';
import type { Diagnosis } from '../diagnostics/diagnosis.js';
import type { Enumeration } from '../gpu/protocol.js';

const remedies = {
  ALLOCATOR_IN_FLIGHT: 'Reset an allocator only after the fence that follows its lists has completed.',
  ADDON_MISSING: 'Run `npx frameplan doctor --fix`, which builds the addon from source.',
  BACKEND_UNAVAILABLE:
    'Install a graphics driver for it, choose another back end, or run `npx frameplan doctor --fix`.',
  BAD_ARGUMENT: 'Correct the value.',
  BAD_GRAPH: "Correct the pass's declared reads and writes.",
  BAD_MODEL: 'Export the file again, or check it with the Khronos glTF Validator.',
  BAD_PACKET: 'Correct the command that the pass records.',
  DESCRIPTOR_IN_FLIGHT: 'Rewrite a descriptor only after the fence that follows its last reader has completed.',
  DEVICE_LOST:
    'Dispose of the engine and create a new one. On Direct3D 12, first dispose of every engine on the adapter.',
  DISPOSED: 'Create a new one.',
  DRIVER_FAILED: 'Run with validation on to see what the driver objects to.',
  FORBIDDEN_URI: 'Put the file beside the model, or allow its folder with `allowFolders` or `--allow-folder`.',
  JOB_FAILED: 'Correct the pass or system. The engine goes on with the next frame.',
  JOB_TIMED_OUT: 'Correct the pass or system, or raise `jobTimeoutMs`. The engine goes on with the next frame.',
  LIMIT_EXCEEDED: 'Stay within the limit.',
  LIST_NOT_CLOSED: 'Close a list before it is executed, and before its allocator opens another.',
  MISSING_ALIASING_BARRIER: 'Give a texture that shares memory an aliasing barrier each time it becomes active.',
  MISSING_QUEUE_WAIT: 'Submit the earlier work and its Signal first, then make the other queue wait for that value.',
  MISSING_UAV_BARRIER: 'Put a barrier between a write and the next pass that uses the resource in the same state.',
  NO_ADAPTER:
    'Install a driver with Direct3D 12 binding tier 2, or Vulkan 1.3 and descriptor indexing. ' +
    'Without a GPU, `npx frameplan doctor --fix` fetches a software driver.',
  NO_WINDOW: 'Run on a desktop, or render headless.',
  OUT_OF_MEMORY: 'Use a smaller picture, or dispose of what is no longer needed. The engine can go on.',
  QUEUE_DEADLOCK: 'Wait only for a fence value whose Signal has been submitted.',
  READ_FAILED: "Check the path, and keep a model's buffers and images together with it.",
  RESOURCE_IN_FLIGHT: 'Destroy or read a resource only after the fence of every queue that uses it has completed.',
  SHADER_FAILED: 'Correct the shader.',
  STALE_HANDLE: 'Use an object only with the engine that made it, and not after it is destroyed.',
  THREAD_DIED: 'Look for a pass or system that exits or runs out of memory.',
  UNDECLARED_ACCESS: "Add the resource to the pass's `uses`.",
  UNSUPPORTED_MODEL: 'Export it as glTF 2.0, with only the extensions that docs/gltf.md lists.',
  UPLOAD_IN_FLIGHT: 'Reuse upload memory only after the fence that follows its reader has completed.',
  UPLOAD_OVERFLOW: 'Use a larger upload ring, or spread the uploads over more frames.',
  VALIDATION_FAILED: 'The findings name the objects and the rule that was broken.',
  WRITE_FAILED: 'Name a file in a folder that exists and can be written.',
  WRONG_STATE: 'Transition each mip and layer from the state that it is in to the state that its use needs.',
  WRONG_THREAD: 'Workers record into their own lists, and only the submit thread touches a queue.',
} as const satisfies Record<Enumeration<'ErrorCode'>, string> & Record<string, string>;

export type ErrorCode = keyof typeof remedies;

/** Every error that the engine raises: a stable `code`, what was wrong, and what to do. */
export class FrameplanError extends Error {
  override readonly name = 'FrameplanError';
  readonly remedy: string;
  /** The evidence, if the validator raised the error. */
  readonly diagnosis: Diagnosis | undefined;

  constructor(
    readonly code: ErrorCode,
    readonly detail: string,
    options?: ErrorOptions & { remedy?: string; diagnosis?: Diagnosis },
  ) {
    const remedy = options?.remedy ?? remedies[code];
    super(`${code}: ${detail}\n${remedy}`, options);
    this.remedy = remedy;
    this.diagnosis = options?.diagnosis;
  }
}

/** An error as it crosses threads, where cloning would drop its class and code. */
export interface PortableError {
  code: ErrorCode;
  detail: string;
  remedy: string;
  stack: string | undefined;
  diagnosis?: Diagnosis;
}

/** Anything can be thrown or passed, and `String` throws for an object with no prototype. */
export const textOf = (value: unknown): string =>
  typeof value === 'object' && !(value instanceof Object) ? inspect(value) : String(value);

/** `place` says where it happened, such as `pass "shadow"`. Errors from users' code get the code `otherwise`. */
export function toPortable(error: unknown, place: string, otherwise: ErrorCode): PortableError {
  const stack = error instanceof Error ? error.stack : undefined;
  if (error instanceof FrameplanError) {
    const { code, detail, remedy, diagnosis } = error;
    return { code, detail: `${place}: ${detail}`, remedy, stack, diagnosis };
  }
  const message = error instanceof Error ? error.message : textOf(error);
  return { code: otherwise, detail: `${place}: ${message}`, remedy: remedies[otherwise], stack };
}

export function fromPortable({ code, detail, remedy, stack, diagnosis }: PortableError): FrameplanError {
  const error = new FrameplanError(code, detail, { remedy, diagnosis });
  if (stack) error.stack = `${error.name}: ${error.message}\nThrown on another thread as ${stack}`;
  return error;
}

/** A wrong value, for a message: text in quotes, so that '2' does not read as 2, and no function's source. */
export function shown(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  return typeof value === 'string' ? `'${value.split('\n')[0]}'` : textOf(value);
}

/** Returns `value`, or throws an error that names it and its range. */
export function checkInteger(name: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new FrameplanError('BAD_ARGUMENT', `${name} must be a whole number from ${min} to ${max}, not ${shown(value)}`);
}

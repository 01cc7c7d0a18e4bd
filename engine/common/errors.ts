import { inspect } from 'node:util';
import type { Diagnosis } from './diagnosis.js';
import type { ErrorCode } from './error-codes.js';
import { remedies } from './error-codes.js';

/** Every error that the engine raises: a stable `code`, what was wrong, and what to do. */
export class FrameplanError extends Error {
  override readonly name = 'FrameplanError';
  readonly remedy: string;
  /** The evidence, if the validator raised the error. */
  readonly diagnosis: Diagnosis | undefined;

  /**
   * Without a `remedy`, it gets the usual one for its code.
   *
   * @example
   * import { FrameplanError } from 'frameplan';
   *
   * throw new FrameplanError('READ_FAILED', 'there is no level 7', { remedy: 'Choose one from 1 to 6.' });
   */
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

/** Formats a value for an error message. Strings are quoted, so '2' differs from 2, and function source is omitted. */
export function shown(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  return typeof value === 'string' ? `'${value.split('\n')[0]}'` : textOf(value);
}

/** Returns `value`, or throws an error that names it and its range. */
export function checkInteger(name: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new FrameplanError('BAD_ARGUMENT', `${name} must be a whole number from ${min} to ${max}, not ${shown(value)}`);
}

export const asError = (thrown: unknown): Error => (thrown instanceof Error ? thrown : new Error(textOf(thrown)));

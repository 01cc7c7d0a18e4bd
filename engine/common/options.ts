// Argument checks for public calls, whose callers may not use TypeScript.
import { FrameplanError, shown } from './errors.js';

/** Lists every key of a type, so that one cannot be added to the type alone. */
export type Keys<Options> = Record<keyof Options, 0>;

export function checkAwaited(name: string, given: unknown): void {
  if (given instanceof Promise)
    throw new FrameplanError('BAD_ARGUMENT', `${name} is a promise`, { remedy: 'Await it.' });
}

export function checkObject(name: string, given: unknown): void {
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw new FrameplanError('BAD_ARGUMENT', `${name} takes an object, not ${shown(given)}`);
  checkAwaited(`what ${name} was given`, given);
}

/** Throws unless `given` is an object with no key that `known` lacks. */
export function checkKeys(name: string, given: unknown, known: object): void {
  checkObject(name, given);
  const unknown = Object.keys(given as object).find((key) => !Object.hasOwn(known, key));
  if (unknown)
    throw new FrameplanError('BAD_ARGUMENT', `${name} has no "${unknown}"; it has ${Object.keys(known).join(', ')}`);
}

/** The URL of a shader or module for workers to load. Paths are refused, since their base folder is unknown. */
export function sourceUrl(name: string, given: URL | string | undefined): string {
  const url = String(given);
  if (/^(file|data):/.test(url)) return url;
  throw new FrameplanError('BAD_ARGUMENT', `${name} must be the URL of a file, not ${shown(given)}`, {
    remedy: "Put the code in a file of its own, and pass `new URL('its-name', import.meta.url)`.",
  });
}

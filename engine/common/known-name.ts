/**
 * A name that the compiler checks against `Known` where it is written out. A computed one, whose type is `string` or a
 * pattern, is checked when the program runs.
 */
export type KnownName<Name extends string, Known extends string> = Name extends Known
  ? Name
  : Record<never, never> extends Record<Name, 0>
    ? Name
    : Known;

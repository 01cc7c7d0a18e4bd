// GLSL has one global scope, so a user's file that the engine's shader includes may declare the same names.

const COMMENT = /\/\*[\s\S]*?\*\/|\/\/.*/g;
const DIRECTIVE = /^\s*#(?:.*\\\n)*.*/gm;
const MACRO = /^\s*#\s*define\s+(\w+)/gm;
const INNERMOST_BRACKETS = /\{[^{}]*\}|\([^()]*\)|\[[^[\]]*\]/g;
/** With brackets reduced to `@`, a declared name follows a type or a comma. */
const DECLARED = /(?:\w\s+|[,@]\s*)([A-Za-z_]\w*)\s*(?=[@=,;])/g;
/** The members of a block with no instance name are global too. */
const ANONYMOUS_BLOCK = /\b(?:buffer|uniform)\s+(\w+)\s*\{([^{}]*)\}\s*;/g;

const STRUCT_BODY = /\bstruct\s+\w+\s*\{([^{}]*)\}/g;
/** In `precision highp float;` and `const float[2] a`, a type looks like a declared name. */
const TYPE = /^(?:float|double|u?int|bool|[iubd]?vec\d|d?mat\d(?:x\d)?)$/;
const CALLED = /(\w+)\s*\(/g;

const matchesOf = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, name]) => name);

function globalsOf(code: string): string[] {
  let outline = code.replace(DIRECTIVE, '').replace(ANONYMOUS_BLOCK, 'struct $1;$2');
  for (let before = ''; before !== outline; ) [before, outline] = [outline, outline.replace(INNERMOST_BRACKETS, '@')];
  return matchesOf(outline.replace(/=[^,;]*/g, '='), DECLARED).filter((name) => !TYPE.test(name));
}

/** Returns what renames, in the guest's text, the guest's globals and macros that would clash with the host's. */
export function renamerFor(guest: string, host: string): (text: string) => string {
  const [own, other] = [guest, host].map((text) => text.replace(COMMENT, ''));
  const taken = new Set([...globalsOf(other), ...matchesOf(other, MACRO)]);
  const used = new Set(other.match(/\w+/g));
  // A variable would hide a built-in function of its name, such as `step`, from the host's code after it.
  const ownCalls = new Set(matchesOf(own, CALLED));
  for (const name of matchesOf(other, CALLED)) if (!ownCalls.has(name)) taken.add(name);
  const clashing = new Set([
    ...globalsOf(own).filter((name) => taken.has(name) && name !== 'shadeSurface'),
    ...matchesOf(own, MACRO).filter((name) => used.has(name)),
  ]);
  // A field of that name is renamed where it is declared, and so also where it is read.
  const fields = new Set(matchesOf(own, STRUCT_BODY).flatMap(globalsOf));
  return (text) =>
    text.replace(/(\.?)(\w+)/g, (all, dot, word) =>
      clashing.has(word) && (!dot || fields.has(word)) ? `${dot}own_${word}` : all,
    );
}

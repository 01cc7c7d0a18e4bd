// The API reference in docs/api is also the record of the public declarations, so a change to them shows in its diff.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readDeclarations } from './declarations.js';
import { pageOf, writePage } from './pages.js';

const FOLDER = 'docs/api';

/** `using` calls these, and `dispose` has the example. */
const isCalledByUsing = ({ name }) => /^\[Symbol\.(dispose|asyncDispose)\]$/.test(name);

/** One example serves all the overloads of a call. */
function lackingExamples(items) {
  const shown = new Set(items.filter(({ examples }) => examples.length > 0).map(({ name }) => name));
  const lacking = items.filter((item) => item.isCall && !shown.has(item.name) && !isCalledByUsing(item));
  return [...new Set(lacking.map(({ name }) => name))];
}

function faultsOf({ name, parts, entry, exportedBy }) {
  const members = parts.flatMap((part) => part.members);
  const calls = [...lackingExamples(parts), ...lackingExamples(members).map((member) => `${name}.${member}`)];
  return [
    ...(exportedBy.length > 0 ? [] : [`${name} shows in ${entry}, but users cannot import it. Export or inline it.`]),
    ...calls.map((call) => `${call} has no @example. Give it one, or mark it @internal.`),
    ...members
      .filter(({ isProtected }) => isProtected)
      .map((member) => `${name}.${member.name} is protected, which users see. Mark it @internal.`),
  ];
}

function firstChange(recorded, current) {
  const [before, after] = [recorded, current].map((text) => text.split('\n'));
  const line = [...after, undefined].findIndex((text, index) => text !== before[index]);
  return `${line + 1}\n  recorded: ${before[line] ?? ''}\n  declared: ${after[line] ?? ''}`;
}

/** What is wrong with the API of the built package under `base`. With `record`, it rewrites the pages first. */
export function checkApi(base, record) {
  const declarations = readDeclarations(base);
  const faults = declarations.flatMap(faultsOf);
  if (record) mkdirSync(join(base, FOLDER), { recursive: true });
  for (const entry of new Set(declarations.flatMap(({ exportedBy }) => exportedBy))) {
    const page = `${FOLDER}/${pageOf(entry)}`;
    const [path, current] = [join(base, page), writePage(entry, declarations)];
    if (record) writeFileSync(path, current);
    const recorded = existsSync(path) ? readFileSync(path, 'utf8') : '';
    if (recorded === current) continue;
    const remedy = 'If it is meant, run npm run lint -- --fix api, and say in CHANGELOG.md what it breaks.';
    faults.push(`a change to ${entry} is not recorded, at ${page}:${firstChange(recorded, current)}\n${remedy}`);
  }
  return faults;
}

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkApi } from '../../scripts/checks/api/check.js';
import { scratchFolder } from './scratch.js';

const packageOf = (index, parts) =>
  scratchFolder({
    'package.json': JSON.stringify({ name: 'kit', type: 'module', exports: { '.': { types: './dist/index.d.ts' } } }),
    'dist/index.d.ts': index,
    'dist/parts.d.ts': parts,
  });

test('each call that a user can reach needs an example, each type an export, and nothing protected may show', () => {
  const base = packageOf(
    "export { make, tools } from './parts.js';",
    `export declare function make(): Part;
     export declare const tools: { cut: Cut };
     type Cut = () => void;
     declare class Part {
       /** @example part.turn(); */
       turn(): void;
       turn(angle: number): void;
       bend(): void;
       protected size: number;
       private measure(): Hidden;
     }
     export declare class Hidden { unreachable(): void }`,
  );
  const names = checkApi(base, true).map((fault) => fault.split(' ')[0]);
  expect(names.sort()).toEqual(['Cut', 'Part', 'Part.bend', 'Part.size', 'make', 'tools.cut']);
});

test('a change must be recorded, even in a table that a type is computed from', () => {
  const parts = `declare const kinds: readonly ['nut', 'bolt'];
    export interface Base { /** What it is. */ kind: (typeof kinds)[number] }
    export interface Options extends Base {}`;
  const base = packageOf("export type { Base, Options } from './parts.js';", parts);
  expect(checkApi(base, true)).toEqual([]);
  expect(readFileSync(join(base, 'docs/api/kit.md'), 'utf8')).toContain("- `kind: 'bolt' | 'nut'` — What it is.");

  writeFileSync(join(base, 'dist/parts.d.ts'), parts.replace(", 'bolt'", ", 'screw'"));
  expect(checkApi(base, false)).toEqual([expect.stringMatching(/not recorded.*declared: - `kind: 'nut' \| 'screw'`/s)]);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/setup/folders.js';

const read = (path) => readFileSync(join(root, path), 'utf8');
const declarations = Object.values(JSON.parse(read('package.json')).exports).flatMap(({ types }) => types ?? []);

test.each(declarations)("%s brings Node's types to a project that lists none", (path) => {
  expect(read(path)).toContain('/// <reference types="node"');
});

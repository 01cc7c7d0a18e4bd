import { expect, test } from 'vitest';
import { findWrongImports } from '../../scripts/checks/import-direction.js';
import { scratchFolder } from './scratch.js';

function check(sources) {
  const files = Object.entries(sources).map(([file, source]) => [`engine/${file}`, source]);
  return findWrongImports(scratchFolder(Object.fromEntries(files)));
}

test.each([
  ['renderer/passes/sky/sky.ts', "import { a } from '../../../gpu/device.js';"],
  ['gpu/device.ts', "import { a } from '../common/errors.js';\nimport { b } from './heap.js';"],
  ['diagnostics/trace.ts', "import { a } from '../frame/submit/submitter.js';"],
  ['resources/meshes/meshes.ts', "import { a } from '../../scene/storage/rows.js';"],
  ['animation/skeleton.ts', "import type { A } from '../scene/light.js';"],
  ['index.ts', "export * from './cli/index.js';"],
  ['cli/main.ts', "import { a } from '../index.js';"],
  ['scene/scene.ts', "/**\n * import { a } from 'frameplan';\n */"],
])('%s may hold %j', (file, source) => {
  expect(check({ [file]: source })).toEqual([]);
});

test.each([
  ['gpu/device.ts', "import type {\n  A,\n} from '../frame/plan/bucket.js';", 'engine/frame/plan/bucket.ts'],
  ['common/cache.js', "import '../gpu/device.js';", 'engine/gpu/device.ts'],
  ['graph/order.ts', "export * from '../jobs/table.js';", 'engine/jobs/table.ts'],
  ['frame/app/loop.ts', "await import('../../diagnostics/trace.js');", 'engine/diagnostics/trace.ts'],
  ['frame/plan/bucket.ts', "import { a } from '../app/loop.js';", 'engine/frame/app/loop.ts'],
  ['frame/worker/worker.ts', "import type { A } from '../app/loop.js';", 'engine/frame/app/loop.ts'],
  ['frame/submit/submitter.ts', "import { a } from '../app/loop.js';", 'engine/frame/app/loop.ts'],
  ['resources/library.ts', "import { a } from '../scene/scene.js';", 'engine/scene/scene.ts'],
  ['scene/storage/rows.ts', "import { a } from '../scene.js';", 'engine/scene/scene.ts'],
  ['scene/jobs/cull.ts', "import { a } from '../../renderer/effects.js';", 'engine/renderer/effects.ts'],
  ['scene/scene.ts', "import { a } from 'frameplan';", 'engine/index.ts'],
  ['misc/helpers.ts', '', 'engine/misc has no place'],
  ['frame/loop.ts', '', 'engine/frame has no place'],
  ['helpers.ts', '', 'belongs in a folder'],
])('%s may not hold %j', (file, source, complaint) => {
  expect(check({ [file]: source })).toEqual([expect.stringContaining(complaint)]);
});

test('a cycle is named once, even if it is closed by a type', () => {
  const cycle = ['b', 'c', 'd', 'b'].map((name) => `engine/gpu/${name}.ts`).join(' -> ');
  expect(
    check({
      'gpu/a.ts': "import './b.js';\nimport './c.js';",
      'gpu/b.ts': "import './c.js';",
      'gpu/c.ts': "export * from './d.js';",
      'gpu/d.ts': "import type { B } from './b.js';",
    }),
  ).toEqual([`import cycle: ${cycle}`]);
});

test('two ways to one file are no cycle', () => {
  const sources = { 'gpu/a.ts': "import './b.js';\nimport './c.js';", 'gpu/b.ts': "import './c.js';", 'gpu/c.ts': '' };
  expect(check(sources)).toEqual([]);
});

test.each(['worker', 'submit'])('frame/%s may not reach frame/app through other files', (thread) => {
  const sources = {
    [`frame/${thread}/main.ts`]: "import '../upload/ring.js';",
    'frame/upload/ring.ts': '',
    'frame/upload/queue.ts': "import type { A } from '../app/loop.js';",
    'frame/app/loop.ts': '',
  };
  expect(check(sources)).toEqual([]);

  const chain = [`${thread}/main`, 'upload/ring', 'upload/queue', 'app/loop'].map((name) => `engine/frame/${name}.ts`);
  expect(check({ ...sources, 'frame/upload/ring.ts': "import './queue.js';" })).toEqual([
    `engine/frame/${thread} may not reach engine/frame/app: ${chain.join(' -> ')}`,
  ]);
});

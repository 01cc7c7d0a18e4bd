import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../scripts/scratch.js';

// Each copy numbers its handles from the same start. Only the second has news for its waiting worker
// in every frame, and the first has the later dictionary, so it would find no gap in that news.
const program = `
const shows = [];
for (const copy of ['first', 'second']) {
  const { createEngine, shapes } = await import('./' + copy + '/dist/engine/index.js');
  const engine = await createEngine({ workers: 1 });
  const scene = engine.createScene();
  const look = { mesh: engine.createMesh(shapes.box()), material: engine.createMaterial() };
  shows.push({ engine, scene, look, camera: scene.addCamera({}) });
}
for (let group = 0; group < 200; group++) shows[0].scene.createGroup().spawn(shows[0].look);
for (let number = 0; number < 20; number++) {
  shows[1].scene.createGroup().spawn(shows[1].look);
  for (const { engine, scene, camera } of shows) await engine.frame({ scene, camera, size: [8, 8], view: 'albedo' });
}
for (const { engine } of shows) await engine.dispose();
console.log('done');
`;

test("two copies of the package in one process do not hear each other's frames", () => {
  const folder = scratchFolder({ 'program.mjs': program });
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  for (const copy of ['first', 'second'])
    for (const path of ['package.json', 'dist', 'build/Release'])
      cpSync(path, join(folder, copy, path), { recursive: true });
  expect(
    execFileSync(process.execPath, ['program.mjs'], {
      cwd: folder,
      encoding: 'utf8',
      timeout: 60_000,
      killSignal: 'SIGKILL',
    }),
  ).toBe('done\n');
});

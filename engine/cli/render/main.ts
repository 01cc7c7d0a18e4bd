// `frameplan render`.
import { parse } from 'node:path';
import type { Engine } from '../../engine.js';
import { BAD_USAGE, FAILED, INTERRUPTED, runProgram } from '../exit-code.js';
import { runEach } from '../run-command.js';
import { type Bookmark, resume } from '../show.js';
import { tell } from '../terminal.js';
import { openWindowOrExplain, runInWindow } from '../window-run.js';
import { Batch, loadOptionsOf, type Order, warningsOf } from './batch.js';
import { createModelCommand, type ModelFlags } from './flags.js';
import { listModels } from './input-files.js';
import { framesOf, loadSurroundings, showModel } from './model-show.js';
import { PictureNames } from './picture-names.js';

const WINDOW_SIZE = [1280, 720] as const;

/** Returns undefined if no window can be opened. */
async function showInWindow(engine: Engine, order: Order, interrupted: AbortSignal, bookmark: Bookmark) {
  const {
    files: [file],
    flags,
    names,
  } = order;
  const title = parse(file).base;
  const window = await openWindowOrExplain(title, engine, { size: WINDOW_SIZE }, { ...flags, out: names.pathOf(0, 0) });
  if (!window) return undefined;
  try {
    const model = await engine.loadModel(file, loadOptionsOf(flags));
    for (const warning of warningsOf(model)) tell(warning);
    const around = await loadSurroundings(engine, flags);
    const show = showModel(engine, model, around, { ...flags, size: [...window.size] }, true);
    return await runInWindow(title, engine, window, resume(show, bookmark), flags, interrupted, bookmark.frame);
  } finally {
    await window.dispose();
  }
}

await runProgram(async () => {
  const command = createModelCommand().parse();
  const [files, flags] = [listModels(command.args), command.opts<ModelFlags>()];
  const names = new PictureNames(flags.out, files, framesOf(flags), flags.turntable !== undefined);
  if (names.collides)
    command.error('error: for several files, --out must be a folder, or hold {name} or %04d', { exitCode: BAD_USAGE });
  const wantsWindow = !flags.headless && flags.out === undefined && files.length === 1 && flags.workers.length === 1;

  const order: Order = { files, flags, names, written: new Set(), failed: new Set() };
  await runEach('render', flags, async (engine, interrupted, bookmark) => {
    const shown = wantsWindow && (await showInWindow(engine, order, interrupted, bookmark));
    if (shown) return shown;
    const result = await new Batch(engine, order, interrupted).run(bookmark);
    if (interrupted.aborted) process.exitCode = INTERRUPTED;
    return result;
  });

  const written = [...order.written];
  if (written.length === 1) console.log(`wrote ${written[0]}`);
  if (written.length > 1) console.log(`wrote ${written.length} pictures, ${written[0]} to ${written.at(-1)}`);
  if (order.failed.size === 0) return;
  console.error(`${order.failed.size} of ${files.length} files failed`);
  process.exitCode = FAILED;
});

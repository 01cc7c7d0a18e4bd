// `frameplan render`.
import { parse } from 'node:path';
import type { Engine } from '../../engine.js';
import { formatOf } from '../../renderer/stills/picture-formats.js';
import { BAD_USAGE, FAILED, INTERRUPTED, NOT_AS_AUTHORED, runProgram } from '../exit-code.js';
import { type Run, runEach } from '../run-command.js';
import { type Bookmark, resume } from '../show.js';
import { tell } from '../terminal.js';
import { openWindowOrExplain, runInWindow } from '../window-run.js';
import {
  BATCH_FRAMES_IN_FLIGHT,
  Batch,
  createOrder,
  loadOptionsOf,
  type Order,
  reportRest,
  warningsOf,
} from './batch.js';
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
    const decoded = await engine.models.decode(file, loadOptionsOf(flags));
    const model = await engine.models.install(decoded);
    for (const warning of warningsOf(file, model.warnings)) tell(warning);
    if (model.warnings.length > 0) order.inexact.add(0);
    const around = await loadSurroundings(engine, flags);
    const show = showModel(engine, { model, data: decoded.data }, around, { ...flags, size: [...window.size] }, true);
    return await runInWindow(title, engine, window, resume(show, bookmark), flags, interrupted, bookmark.frame);
  } finally {
    await window.dispose();
  }
}

/** Why the flags cannot give the pictures that they ask for, if they cannot. */
function conflictOf({ background, bitDepth }: ModelFlags, names: PictureNames): string | undefined {
  const format = formatOf(names.pathOf(0, 0));
  if (names.collides) return 'for several files, --out must be a folder, or hold {name} or %04d';
  if (format === 'jpeg' && background === 'transparent') return 'a JPEG file cannot have a transparent background';
  if (format !== 'png' && bitDepth === 16) return '--bit-depth is for PNG files';
  return undefined;
}

await runProgram(async () => {
  const command = createModelCommand().parse();
  const [files, flags] = [listModels(command.args), command.opts<ModelFlags>()];
  const names = new PictureNames(flags.out, files, framesOf(flags), flags.turntable !== undefined);
  const conflict = conflictOf(flags, names);
  if (conflict) command.error(`error: ${conflict}`, { exitCode: BAD_USAGE });
  const isHeadless = flags.headless || flags.json || flags.out !== undefined;
  const wantsWindow = !isHeadless && files.length === 1 && flags.workers.length === 1;
  if (!wantsWindow) flags.framesInFlight ??= BATCH_FRAMES_IN_FLIGHT;
  const print = flags.json ? console.error : console.log;

  const order = createOrder(files, flags, names);
  const run: Run = async (engine, interrupted, bookmark) => {
    const shown = wantsWindow && (await showInWindow(engine, order, interrupted, bookmark));
    if (shown) return shown;
    const result = await new Batch(engine, order, interrupted).run(bookmark);
    if (interrupted.aborted) process.exitCode = INTERRUPTED;
    return result;
  };
  let cause: unknown = new Error('the run was interrupted');
  try {
    await runEach('render', flags, run, print);
  } catch (error) {
    cause = error;
    throw error;
  } finally {
    if (flags.json) reportRest(order, cause);
  }

  const {
    written: [...written],
    failed,
    inexact,
  } = order;
  if (written.length === 1) print(`wrote ${written[0]}`);
  if (written.length > 1) print(`wrote ${written.length} pictures, ${written[0]} to ${written.at(-1)}`);
  if (inexact.size > 0) {
    console.error(`${inexact.size} of ${files.length} files could not be drawn as authored`);
    process.exitCode ||= NOT_AS_AUTHORED;
  }
  if (failed.size === 0) return;
  console.error(`${failed.size} of ${files.length} files failed`);
  process.exitCode = FAILED;
});

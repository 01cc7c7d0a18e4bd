import { accessSync, constants, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { type Fault, faultNames } from '../diagnostics/faults.js';
import { MAX_UPLOAD_RING_MIB } from '../frame/app/frame-loop.js';
import { MAX_FRAMES_IN_FLIGHT } from '../frame/plan/bucket.js';
import { limits } from '../gpu/protocol.js';
import { MAX_WORKERS } from '../jobs/job-table.js';
import { FORMATS_REMEDY, formatOf } from '../renderer/stills/picture-formats.js';
import type { Shading } from '../renderer/views/view-options.js';
import { shadings } from '../renderer/views/view-options.js';

type Switch = 'on' | 'off';

/** The flags that every command which renders takes. */
export interface RenderFlags {
  workers: (number | 'auto')[];
  backend: 'auto' | 'd3d12' | 'vulkan';
  adapter?: string | number;
  headless?: boolean;
  vsync: 'on' | 'off';
  frames?: number;
  size?: [number, number];
  framesInFlight?: number;
  uploadRing?: number;
  asyncCompute: Switch;
  aliasing: Switch;
  occlusion: Switch;
  out?: string;
  view: Shading;
  stats?: string;
  trace?: string;
  report?: string;
  diagnose?: boolean;
  validate?: boolean;
  watch?: boolean;
  /** From `faultFlag`. */
  inject?: Fault;
}

const wholeNumber = (text: string) => (/^\d+$/.test(text) ? Number(text) : Number.NaN);

/**
 * A parser for commander, whose error names the range.
 *
 * @example
 * import { createRenderCommand, integerFlag } from 'frameplan/cli';
 *
 * createRenderCommand('forest', 'Grows a forest.').option('--trees <n>', 'how many', integerFlag(1, 10_000), 100);
 */
export function integerFlag(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = wholeNumber(text);
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** @internal */
export function workerList(text: string): RenderFlags['workers'] {
  const counts = text.split(/\s*,\s*|\s+/).map((part) => (part === 'auto' ? part : wholeNumber(part)));
  if (counts.every((count) => count === 'auto' || (count >= 1 && count <= MAX_WORKERS))) return counts;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_WORKERS}, auto, or a list such as 1,2,4,8.`);
}

function pictureSize(text: string): [number, number] {
  const sides = text.split(/x/i).map(wholeNumber);
  if (sides.length === 2 && sides.every((side) => side >= 1 && side <= limits.textureSize)) return [sides[0], sides[1]];
  throw new InvalidArgumentError(`Give WIDTHxHEIGHT, each from 1 to ${limits.textureSize}.`);
}

/** Checks the path before the run, so that a failed write cannot lose the result at the end. */
export function outputFile(path: string): string {
  const folder = dirname(resolve(path));
  try {
    accessSync(folder, constants.W_OK);
    if (!statSync(resolve(path), { throwIfNoEntry: false })?.isDirectory()) return path;
  } catch {
    throw new InvalidArgumentError(`The folder ${folder} does not exist or cannot be written.`);
  }
  throw new InvalidArgumentError('Give a file, not a folder.');
}

/** @internal */
export function picturePath(path: string): string {
  if (formatOf(path)) return path;
  throw new InvalidArgumentError(FORMATS_REMEDY);
}

/** A frame's readback has 8 bits. */
function framePath(path: string): string {
  if ((formatOf(path) ?? 'exr') !== 'exr') return outputFile(path);
  throw new InvalidArgumentError('Give a name that ends in .png, .jpg, .jpeg or .webp.');
}

/** `--inject`. The faults need a scene with shadows and streamed textures. */
export const faultFlag = new Option('--inject <fault>', 'break the frame in one way, for the validator to find')
  .choices(faultNames)
  .implies({ validate: true });

const switchFlag = (name: string, description: string) =>
  new Option(`${name} <on|off>`, description).choices(['on', 'off'] satisfies Switch[]).default('on');

/**
 * A command with the flags that city-night and `frameplan render` share, for `runRenderCommand`.
 *
 * @example
 * import { createRenderCommand } from 'frameplan/cli';
 *
 * const command = createRenderCommand('forest', 'Grows a forest.').option('--night', 'after dark');
 */
export function createRenderCommand(name: string, description: string): Command {
  return commandWithOut(
    name,
    description,
    new Option('--out <file>', 'write the last frame, as PNG, JPEG or WebP').argParser(framePath),
  );
}

/** @internal */
export function commandWithOut(name: string, description: string, outFlag: Option): Command {
  return new Command(name)
    .description(description)
    .exitOverride()
    .addOption(
      new Option('--workers <N>', 'pool size, auto, or a list such as 1,2,4,8 to compare')
        .argParser(workerList)
        .default(['auto'], 'auto'),
    )
    .addOption(new Option('--backend <name>', 'graphics API').choices(['auto', 'd3d12', 'vulkan']).default('auto'))
    .option('--adapter <name|index>', 'part of a name, or an index', (text) =>
      /^\d+$/.test(text) ? Number(text) : text,
    )
    .option('--headless', 'no window; time advances 1/60 s a frame')
    .addOption(
      new Option('--vsync <state>', 'whether the window waits for the display').choices(['on', 'off']).default('on'),
    )
    .option('--frames <N>', 'how many frames to render', integerFlag(1, 1_000_000_000))
    .option('--size <WxH>', 'picture size in pixels', pictureSize)
    .option('--frames-in-flight <N>', 'how far the CPU may run ahead of the GPU', integerFlag(1, MAX_FRAMES_IN_FLIGHT))
    .option('--upload-ring <MiB>', 'size of the upload ring', integerFlag(1, MAX_UPLOAD_RING_MIB))
    .addOption(switchFlag('--async-compute', 'overlap work on the compute queue'))
    .addOption(switchFlag('--aliasing', 'let transient targets share memory'))
    .addOption(switchFlag('--occlusion', 'leave out objects that others hide'))
    .addOption(outFlag)
    .addOption(new Option('--view <name>', 'what to show').choices(shadings).default('lit'))
    .option('--stats <file.json>', 'write the figures', outputFile)
    .option('--trace <file.json>', 'write a timeline for Perfetto', outputFile)
    .option('--report <file.html>', 'write a page with the timeline, passes, ownership and diagnoses', outputFile)
    .option('--diagnose', 'name the cause of each slow frame')
    .option('--watch', 'reload surfaces, pipelines, systems and pass modules when their files change')
    .option('--validate', "run the contract validator and the API's validation layer; any finding fails the run");
}

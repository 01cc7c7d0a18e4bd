import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Vec3 } from '../../common/values.js';
import { type Quality, qualities } from '../../renderer/effects.js';
import { commandWithOut, integerFlag, picturePath, type RenderFlags } from '../flags.js';

export interface ModelFlags extends RenderFlags {
  camera?: string | number;
  scene?: string | number;
  animation?: string | number;
  time?: number;
  /** The number of frames per turn, or true if the flag has no value. */
  turntable?: true | number;
  environment?: string | Vec3;
  background?: 'environment' | 'transparent' | Vec3;
  quality: Quality;
  allowFolder?: string[];
}

const namedColors: Record<string, string> = { black: '#000', white: '#fff' };

const nameOrIndex = (text: string) => (/^\d+$/.test(text) ? Number(text) : text);
const toLinear = (value: number) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);

/** Parses a hexadecimal sRGB colour to linear. The # is optional, since a shell treats it as a comment. */
function colorOf(text: string): Vec3 | undefined {
  const digits = /^#?((?:[\da-f]{3}){1,2})$/i.exec(namedColors[text] ?? text)?.[1];
  if (!digits) return undefined;
  const pairs = digits.length === 3 ? digits.replace(/./g, '$&$&') : digits;
  const [red, green, blue] = Buffer.from(pairs, 'hex');
  return [toLinear(red / 255), toLinear(green / 255), toLinear(blue / 255)];
}

function background(text: string): ModelFlags['background'] {
  const value = text === 'environment' || text === 'transparent' ? text : colorOf(text);
  if (value) return value;
  throw new InvalidArgumentError('Give environment, transparent, black, white or a colour such as 336699.');
}

function seconds(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds, such as 1.5.');
}

export function createModelCommand(): Command {
  const out = new Option('--out <path>', "a PNG file or a folder; {name} is the model's, and %04d counts the pictures");
  out.argParser(picturePath);
  return commandWithOut('render', 'Renders glTF files to pictures, or shows one in a window.', out)
    .argument('<files...>', '.gltf or .glb files, or folders that hold them')
    .option('--camera <name|index>', "one of the file's cameras (default: a three-quarter view)", nameOrIndex)
    .option('--scene <name|index>', "one of the file's scenes", nameOrIndex)
    .option('--animation <name|index>', "one of the file's animations", nameOrIndex)
    .option('--time <seconds>', 'where in the animation the first frame is', seconds)
    .addOption(
      new Option('--turntable [N]', 'one turn of the model in N frames (default: --frames, or 36)')
        .argParser(integerFlag(1, 1_000_000))
        .conflicts('camera'),
    )
    .option(
      '--environment <light>',
      'studio, a colour, or an equirectangular image (default: the one in the file, or studio)',
      (text): ModelFlags['environment'] => colorOf(text) ?? text,
    )
    .option(
      '--background <what>',
      'environment, transparent or a colour (default: dark grey in the studio)',
      background,
    )
    .addOption(new Option('--quality <name>', 'of the effects').choices(qualities).default('high'))
    .option(
      '--allow-folder <folder>',
      'let URIs reach into it too; give it again for another',
      (folder, earlier: string[] = []) => [...earlier, folder],
    );
}

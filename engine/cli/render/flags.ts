import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Vec2, Vec3 } from '../../common/values.js';
import { type Quality, qualities, toneCurves } from '../../renderer/effects.js';
import { decodeSrgb } from '../../renderer/stills/precise-pixels.js';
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
  orbit: Vec2;
  fov: number;
  /** In stops. */
  exposure: number;
  toneMap: (typeof toneCurves)[number] | 'none';
  samples?: number;
  variant?: string | number;
  ground?: boolean;
  bitDepth?: 8 | 16;
  json?: boolean;
  allowFolder?: string[];
}

const THREE_QUARTER_VIEW: Vec2 = [30, 20];
const namedColors: Record<string, string> = { black: '#000', white: '#fff' };

const nameOrIndex = (text: string) => (/^\d+$/.test(text) ? Number(text) : text);

/** Parses a hexadecimal sRGB colour to linear. The # is optional, since a shell treats it as a comment. */
function colorOf(text: string): Vec3 | undefined {
  const digits = /^#?((?:[\da-f]{3}){1,2})$/i.exec(namedColors[text] ?? text)?.[1];
  if (!digits) return undefined;
  const pairs = digits.length === 3 ? digits.replace(/./g, '$&$&') : digits;
  const [red, green, blue] = Buffer.from(pairs, 'hex');
  return [decodeSrgb(red / 255), decodeSrgb(green / 255), decodeSrgb(blue / 255)];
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

const decimal = (text: string) => (/^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : Number.NaN);

const numberFlag = (unit: string, min: number, max: number) => (text: string) => {
  if (decimal(text) >= min && decimal(text) <= max) return decimal(text);
  throw new InvalidArgumentError(`Give a number of ${unit} from ${min} to ${max}.`);
};

function orbit(text: string): Vec2 {
  const [azimuth, elevation = THREE_QUARTER_VIEW[1], ...rest] = text.split(/\s*,\s*|\s+/).map(decimal);
  if (rest.length === 0 && Number.isFinite(azimuth) && Math.abs(elevation) <= 90) return [azimuth, elevation];
  throw new InvalidArgumentError('Give degrees to the right of the front, and from -90 to 90 above it, such as 30,20.');
}

function bitDepth(text: string): 8 | 16 {
  if (text === '8' || text === '16') return text === '8' ? 8 : 16;
  throw new InvalidArgumentError('Give 8 or 16.');
}

export function createModelCommand(): Command {
  const out = new Option(
    '--out <path>',
    "a .png, .jpg, .webp or .exr file, or a folder; {name} is the model's, and %04d counts the pictures",
  );
  out.argParser(picturePath);
  return commandWithOut('render', 'Renders glTF files to pictures, or shows one in a window.', out)
    .argument('<files...>', '.gltf or .glb files, or folders that hold them')
    .option('--camera <name|index>', "one of the file's cameras (default: a three-quarter view)", nameOrIndex)
    .addOption(
      new Option('--orbit <azimuth,elevation>', "the camera's place, in degrees to the right of the front and above it")
        .argParser(orbit)
        .default(THREE_QUARTER_VIEW, THREE_QUARTER_VIEW.join())
        .conflicts('camera'),
    )
    .addOption(
      new Option('--fov <degrees>', "across the picture's shorter side")
        .argParser(numberFlag('degrees', 1, 150))
        .default(30)
        .conflicts('camera'),
    )
    .option('--variant <name|index>', "one of the file's sets of materials", nameOrIndex)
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
    .option('--ground', 'a soft shadow on an invisible floor')
    .option('--exposure <stops>', '1 doubles the light, and -1 halves it', numberFlag('stops', -30, 30), 0)
    .addOption(new Option('--tone-map <curve>', 'none clips at white').choices([...toneCurves, 'none']).default('auto'))
    .option(
      '--samples <N>',
      'how many to average in each pixel (default: 16, or 10 in low quality)',
      integerFlag(1, 64),
    )
    .option('--bit-depth <8|16>', 'of a PNG file (default: 8)', bitDepth)
    .option('--json', 'print a line for each file, with its pictures, warnings and error')
    .addOption(new Option('--quality <name>', 'of the effects').choices(qualities).default('high'))
    .option(
      '--allow-folder <folder>',
      'let URIs reach into it too; give it again for another',
      (folder, earlier: string[] = []) => [...earlier, folder],
    );
}

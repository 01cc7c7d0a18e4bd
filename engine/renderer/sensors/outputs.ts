import { FrameplanError, shown } from '../../common/errors.js';
import { checkChoice } from '../../common/values.js';
import type { Identity } from '../../scene/queries/placements.js';

/** Those that a sensor view draws. */
export const sensorOutputs = ['depth', 'normal', 'id', 'motion'] as const;
export const outputNames = [...sensorOutputs, 'hdr'] as const;
export type OutputName = (typeof outputNames)[number];

/** One view's outputs, in rows from the top. Reading one that was not asked for throws. */
export interface Outputs {
  readonly width: number;
  readonly height: number;
  /** Metres along the camera's axis, and Infinity on the background. */
  readonly depth: Float32Array;
  /** 3 numbers a pixel: the unit shading normal in the world, and zeros on the background. */
  readonly normal: Float32Array;
  /** For `identify`. It is 0 on the background. */
  readonly id: Uint32Array;
  /** 2 numbers a pixel: how many pixels the surface has moved right and down since the view last gave `motion`. */
  readonly motion: Float32Array;
  /** 4 numbers a pixel: linear RGB times the exposure and the alpha, before bloom and tone mapping, and that alpha. */
  readonly hdr: Float32Array;
}

/** What a frame with `outputs` has. They arrive by fence, with no flush. */
export interface FrameOutputs {
  /** The first view's. */
  readonly outputs: Promise<Outputs>;
  /** In the order of `views`. */
  readonly viewOutputs: Promise<readonly Outputs[]>;

  /**
   * What had this id in this frame, even if it has been removed since. The background is undefined.
   *
   * @example
   * const frame = await engine.frame({ scene, camera, size, outputs: ['id'] });
   * const { id } = await frame.outputs;
   * console.log(frame.identify(id[0])?.object?.name);
   */
  identify(id: number): Identity | undefined;
}

/** Returns them in one order, each once. */
export function checkOutputs(given: readonly OutputName[]): OutputName[] {
  if (!Array.isArray(given))
    throw new FrameplanError('BAD_ARGUMENT', `outputs must be an array of names, not ${shown(given)}`);
  for (const name of given) checkChoice('an output', name, outputNames);
  return outputNames.filter((name) => given.includes(name));
}

/** @internal */
export function refuseOutput(name: OutputName): never {
  const remedy = `Add '${name}' to the \`outputs\` of the frame, the still or the view.`;
  throw new FrameplanError('BAD_ARGUMENT', `the output "${name}" was not asked for`, { remedy });
}

/** @internal */
export type OutputDecoders = { [Name in OutputName]?: () => Outputs[Name] };

/** @internal Each output is decoded at its first read. Only those that exist are enumerable, so the result can be spread. */
export function createOutputs(width: number, height: number, decoders: OutputDecoders = {}): Outputs {
  const outputs = { width, height };
  for (const name of outputNames) {
    const decode = decoders[name];
    let decoded: Outputs[OutputName] | undefined;
    const get = () => {
      decoded ??= decode ? decode() : refuseOutput(name);
      return decoded;
    };
    Object.defineProperty(outputs, name, { get, enumerable: decode !== undefined });
  }
  return outputs as Outputs;
}

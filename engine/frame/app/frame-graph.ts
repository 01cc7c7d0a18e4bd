import { types } from 'node:util';
import { FrameplanError } from '../../common/errors.js';
import { checkAwaited, checkKeys, type Keys, sourceUrl } from '../../common/options.js';
import type { TextureDesc } from '../../gpu/addon.js';
import { enumerations, flagSets, formats, type QueueType } from '../../gpu/protocol.js';
import { type Binding, textureKeys } from '../../gpu/resources.js';
import { computePass, type Dispatch } from '../plan/compute-pass.js';
import type { FrameBufferRange, FrameTexture, LastingTexture, ResourceUse } from '../plan/declarations.js';
import type { GraphRecorder } from './graph-recorder.js';
import type { Picture } from './readback.js';

export interface PassSettings {
  name: string;
  /** Keyed by the names that the pass's code and shaders use. */
  uses: Readonly<Record<string, ResourceUse>>;
  /** The graphics queue by default. */
  queue?: QueueType;
  /** Runs even if nothing reads its results. */
  keep?: boolean;
}

/** `Params` and `Resources` are those of the module's `PassContext`. */
export interface CustomPass<Params = unknown, Resources = unknown> extends PassSettings {
  /** An ES module whose default export takes a `PassContext`. It runs on the workers, once for each chunk. */
  module: URL | string;
  uses: PassSettings['uses'] & { readonly [Name in keyof Resources]: ResourceUse<Extract<Resources[Name], Binding>> };
  /** Plain data. */
  params?: Params;
  /** How many lists it is recorded in, side by side. 1 by default. */
  chunks?: number;
}

export interface CustomDispatch extends PassSettings, Dispatch {}

export type CustomTextureDesc = Omit<TextureDesc, 'graphicsQueueOnly'>;

/** What users' code may declare in a frame. It is valid only during the callback that was given it. */
export interface FrameGraph {
  /** How many workers there are to split a pass over. */
  readonly workers: number;

  /**
   * Passes take effect in the order that they are added. One whose results nothing reads is left out.
   *
   * @example
   * const uses = { color: use.color(graph.replaceColor()) };
   * graph.addPass({ name: 'motes', module: new URL('motes.js', import.meta.url), params: { pipeline }, uses });
   */
  addPass<Params, Resources = unknown>(pass: CustomPass<Params, NoInfer<Resources>>): void;

  /**
   * A pass that is one dispatch, and so needs no module.
   *
   * @example
   * const uses = { color: use.read(graph.color), result: use.write(graph.replaceColor()) };
   * graph.addDispatch({ name: 'blur', pipeline, threads: graph.size, constants: { radius: 2 }, uses });
   */
  addDispatch(pass: CustomDispatch): void;

  /**
   * A texture for this frame. Its first use must write it.
   *
   * @example
   * const mask = graph.createTexture({ name: 'mask', format: 'r32float', width, height, usage: ['storage', 'sampled'] });
   */
  createTexture(desc: CustomTextureDesc): FrameTexture;

  /**
   * A copy of `data` that a pass can read as a uniform block.
   *
   * @example
   * const uses = { wind: use.read(graph.addConstants(Float32Array.of(1, 0, 0, 0.4))) };
   */
  addConstants(data: NodeJS.TypedArray): FrameBufferRange;

  /**
   * The texture's first mip and layer, as the passes so far leave it. It arrives by fence, with no flush.
   *
   * @example
   * graph.readTexture(graph.color).then(({ pixels }) => console.log(pixels.length));
   */
  readTexture(texture: FrameTexture | LastingTexture): Promise<Picture>;
}

const passKeys: Keys<CustomPass> = { name: 0, module: 0, params: 0, chunks: 0, uses: 0, queue: 0, keep: 0 };
const dispatchKeys: Keys<CustomDispatch> = {
  name: 0,
  pipeline: 0,
  threads: 0,
  constants: 0,
  uses: 0,
  queue: 0,
  keep: 0,
};

const refusal = (pass: string, problem: string, remedy?: string) =>
  new FrameplanError('BAD_ARGUMENT', `pass "${pass}" ${problem}`, { remedy });

function checkPass(pass: CustomPass | CustomDispatch, keys: object): void {
  checkKeys('a pass', pass, keys);
  const { name, queue = 'graphics', uses } = pass;
  if (typeof name !== 'string') throw new FrameplanError('BAD_ARGUMENT', 'a pass needs a name');
  if (!enumerations.QueueType.includes(queue))
    throw refusal(name, `needs a queue among ${enumerations.QueueType.join(', ')}, not ${queue}`);
  if (!uses) throw refusal(name, 'needs `uses`');
  const bare = Object.keys(uses).find((each) => !uses[each]?.purpose);
  if (bare === undefined) return;
  const remedy = 'Wrap a resource in `use.read` or the like, and spread `graph.view` and `graph.gBuffer`.';
  throw refusal(name, `does not say how it uses "${bare}"`, remedy);
}

function checkDispatch({ name, pipeline, threads, constants }: CustomDispatch): void {
  checkAwaited(`the pipeline of pass "${name}"`, pipeline);
  if (pipeline?.kind !== 'pipeline') throw refusal(name, 'needs a pipeline from `engine.createPipeline`');
  if (!Array.isArray(threads)) throw refusal(name, `needs an array of threads along x, y and z, not ${threads}`);
  const unset = pipeline.constants.find((each) => constants?.[each.name] === undefined);
  if (unset) throw refusal(name, `gives no value for the constant "${unset.name}"`, 'Add it to `constants`.');
}

/** Refuses async functions: passes declared after the first `await` would miss the frame. */
export function checkDeclare(name: string, declare: unknown): void {
  if (typeof declare !== 'function') throw refusal(name, 'needs a function that declares it');
  if (types.isAsyncFunction(declare))
    throw refusal(name, 'is declared by an async function', 'Await what it needs beforehand.');
}

export function checkTextureDesc(desc: CustomTextureDesc): void {
  checkKeys('a texture', desc, textureKeys);
  if (!Object.hasOwn(formats, desc.format))
    throw new FrameplanError(
      'BAD_ARGUMENT',
      `format must be one of ${Object.keys(formats).join(', ')}, not ${desc.format}`,
    );
  if (!Array.isArray(desc.usage))
    throw new FrameplanError(
      'BAD_ARGUMENT',
      `usage must be an array of ${flagSets.TextureUsage.join(', ')}, not ${desc.usage}`,
    );
}

/** Checks what users' code declares, and hands it to the recorder. */
export const frameGraphOf = (recorder: GraphRecorder): FrameGraph => ({
  workers: recorder.frame.workers,
  addPass(pass) {
    checkPass(pass, passKeys);
    const { module, ...declaration } = pass;
    recorder.addUsersPass(declaration, sourceUrl(`the module of pass "${pass.name}"`, module));
  },
  addDispatch(pass) {
    checkPass(pass, dispatchKeys);
    checkDispatch(pass);
    recorder.addPass(computePass(pass));
  },
  createTexture(desc) {
    checkTextureDesc(desc);
    return recorder.createTexture(desc);
  },
  addConstants: (data) => recorder.addConstants(data),
  readTexture: (texture) => recorder.readTexture(texture),
});

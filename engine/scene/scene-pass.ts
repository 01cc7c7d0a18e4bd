import { FrameplanError } from '../common/errors.js';
import { checkKeys } from '../common/options.js';
import type { Vec2 } from '../common/values.js';
import type { CustomTextureDesc } from '../frame/app/frame-graph.js';
import { checkDeclare, type FrameGraph } from '../frame/app/frame-graph.js';
import type { FrameTexture, ResourceUse } from '../frame/plan/declarations.js';
import type { Camera } from './camera.js';
import type { Identity } from './queries/placements.js';
import type { SceneCore } from './scene-core.js';

/** In frame order. Each name also covers its related effects, and remains an insertion point when it is disabled. */
export const builtInPasses = ['G-buffer', 'lighting', 'anti-aliasing', 'tone map'] as const;
export type BuiltInPass = (typeof builtInPasses)[number];

/** @internal A place is how many built-in passes come before it. */
export const placeAfter = (pass: BuiltInPass): number => builtInPasses.indexOf(pass) + 1;

/** One view of a frame, at the place where a pass of your own declares itself. */
export interface SceneGraph extends FrameGraph {
  /** The view's position in the frame's `views`, or 0, and its camera. */
  readonly viewIndex: number;
  readonly camera: Camera;
  /** Of the view, in pixels. */
  readonly size: Vec2;
  /** The scene's time, in seconds. A still's `deltaTime` is 0. */
  readonly time: number;
  readonly deltaTime: number;
  /** Spread it into the `uses` of a pass whose shaders include `<frameplan/pass.glsl>`. */
  readonly view: Readonly<Record<string, ResourceUse>>;
  /** Spread this into `uses` too, if shaders call `loadSurface`, `loadPosition`, `loadDistance` or `isBackground`. */
  readonly gBuffer: Readonly<Record<string, ResourceUse>>;
  /** For `use.depthTest`. It is `depth32float`, and reversed. */
  readonly depth: FrameTexture;
  /** Each pixel's object id, as `r32uint`, and 0 on the background. After the lighting, blended objects count too. */
  readonly ids: FrameTexture;
  /** The picture so far, to read: exposed linear colour after the lighting, and sRGB after the tone map. */
  readonly color: FrameTexture;

  /**
   * The ids that an object and its descendants, or the parts of a row, have in this frame. It takes a hit too.
   *
   * @example
   * const [selected = 0] = graph.idsOf({ object: scene.children[0] });
   */
  idsOf(identity: Identity): number[];

  /**
   * A new `rgba16float` texture, to store or draw to, that becomes `color`. It starts as a copy of the old one.
   *
   * @example
   * const uses = { color: use.read(graph.color), result: use.write(graph.replaceColor()) };
   */
  replaceColor(): FrameTexture;

  /**
   * A texture that this view keeps under its name from frame to frame. It is zeros when the view's history starts.
   *
   * @example
   * const peak = graph.keepTexture({ name: 'peak', format: 'r32float', width, height, usage: ['storage'] });
   */
  keepTexture(desc: Omit<CustomTextureDesc, 'depth'>): FrameTexture;
}

export type ScenePassOptions = {
  name: string;
  /** Called on the app thread for each lit view, as its frame is frozen. */
  declare(graph: SceneGraph): void;
} & ({ before: BuiltInPass; after?: undefined } | { after: BuiltInPass; before?: undefined });

const refusal = (detail: string) => new FrameplanError('BAD_ARGUMENT', detail);

/** Passes of your own, in every lit frame of a scene. */
export class ScenePass {
  readonly name: string;
  /** @internal How many built-in passes come before it. */
  readonly place: number;
  /** @internal The pass runs next to the built-in pass that it names. */
  readonly side: 'before' | 'after';
  /** @internal */
  readonly declare: ScenePassOptions['declare'];

  /** @internal */
  constructor(
    /** @internal */
    readonly scene: SceneCore,
    private readonly passes: Set<ScenePass>,
    options: ScenePassOptions,
  ) {
    checkKeys('addPass', options, { name: 0, before: 0, after: 0, declare: 0 });
    const { name, before, after, declare } = options;
    if (typeof name !== 'string' || typeof declare !== 'function')
      throw refusal('a pass needs a name and a declare function');
    checkDeclare(name, declare);
    const neighbour = before ?? after;
    if (neighbour === undefined || (before && after)) throw refusal(`pass "${name}" needs either before or after`);
    if (!builtInPasses.includes(neighbour))
      throw refusal(`pass "${name}" can go beside ${builtInPasses.join(', ')}, but not "${neighbour}"`);
    this.name = name;
    this.side = before ? 'before' : 'after';
    this.place = builtInPasses.indexOf(neighbour) + (before ? 0 : 1);
    this.declare = declare;
    passes.add(this);
  }

  /**
   * Removes the pass from later frames.
   *
   * @example
   * const pass = scene.addPass({ name: 'probe', after: 'lighting', declare: (graph) => console.log(graph.size) });
   * pass.remove();
   */
  remove(): void {
    this.passes.delete(this);
  }
}

import { FrameplanError } from '../../../common/errors.js';
import { frameGraphOf } from '../../../frame/app/frame-graph.js';
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import { type FrameTexture, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import { type BuiltInPass, builtInPasses, type SceneGraph, type ScenePass } from '../../../scene/scene-pass.js';
import { beside, type Compile, type RenderContext } from '../../render-context.js';
import { packView } from '../../view-constants.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

const placeAfter = (pass: BuiltInPass) => builtInPasses.indexOf(pass) + 1;

/** The caller gets back the very error that its code threw, so the pass's name goes into the stack. */
function declareNamed(pass: ScenePass, graph: SceneGraph): void {
  try {
    pass.declare(graph);
  } catch (error) {
    const place = `\n    in pass "${pass.name}"`;
    if (error instanceof Error && !error.stack?.endsWith(place)) Reflect.set(error, 'stack', error.stack + place);
    throw error;
  }
}

/** The scene's own passes in one frame. Each call declares those of one place, and they are made in order. */
export class CustomPasses {
  private surfaces: GBuffer | undefined;
  private color: FrameTexture | undefined;
  private replacements = 0;

  constructor(
    private readonly context: RenderContext,
    private readonly loop: FrameLoop,
    private readonly copies: Record<'color' | 'picture', Pipeline>,
  ) {}

  beforeGBuffer(): void {
    this.declareAt(0);
  }

  afterGBuffer(surfaces: GBuffer): void {
    this.surfaces = surfaces;
    this.declareAt(placeAfter('G-buffer'));
  }

  /** Returns the colour as they leave it. */
  after(pass: Exclude<BuiltInPass, 'G-buffer'>, color: ResourceUse): ResourceUse {
    this.color = color.resource as FrameTexture;
    this.declareAt(placeAfter(pass));
    return use.read(this.color);
  }

  /** The tone map writes straight to `picture`, unless there are passes after it. */
  finish(addToneMap: (target: FrameTexture) => void, picture: FrameTexture): void {
    if (this.context.scenePasses.some(({ place }) => place === placeAfter('tone map'))) {
      const mapped = this.createTexture('tone map', 'rgba8unorm');
      addToneMap(mapped);
      this.addCopy(this.copies.picture, this.after('tone map', use.read(mapped)), picture);
    } else {
      addToneMap(picture);
    }
  }

  private declareAt(place: number): void {
    const passes = this.context.scenePasses.filter((pass) => pass.place === place);
    if (passes.length === 0) return;
    const view = this.viewAt(place);
    for (const side of ['after', 'before'])
      for (const pass of passes) if (pass.side === side) declareNamed(pass, this.graphFor(pass, view));
  }

  /** What is drawn after the anti-aliasing would shake with the jitter. */
  private viewAt(place: number): ResourceUse {
    const { context } = this;
    if (place < placeAfter('anti-aliasing')) return context.view;
    const effects = { ...context.effects, antiAliasing: undefined };
    return use.read(context.frame.addConstants(packView({ ...context, effects })));
  }

  private graphFor({ name }: ScenePass, view: ResourceUse): SceneGraph {
    const { frame, scene, width, height } = this.context;
    function madeBy<Result>(maker: BuiltInPass, what: string, result: Result | undefined): Result {
      if (result) return result;
      throw new FrameplanError('BAD_ARGUMENT', `pass "${name}" asks for ${what} before there is any`, {
        remedy: `Place it after "${maker}".`,
      });
    }
    const surfaces = (what: string) => madeBy('G-buffer', what, this.surfaces);
    const color = () => madeBy('lighting', 'color', this.color);
    return {
      ...frameGraphOf(this.loop, frame),
      size: [width, height],
      time: scene.time,
      deltaTime: scene.deltaTime,
      view: { view },
      get gBuffer() {
        return surfaces('gBuffer');
      },
      get depth() {
        return surfaces('depth').gBufferDepth.resource as FrameTexture;
      },
      get color() {
        return color();
      },
      replaceColor: () => {
        const old = use.read(color());
        this.color = this.createTexture(`${name} color ${this.replacements++}`, 'rgba16float');
        // The graph drops this copy if the pass overwrites it.
        this.addCopy(this.copies.color, old, this.color);
        return this.color;
      },
    };
  }

  private createTexture(name: string, format: 'rgba8unorm' | 'rgba16float'): FrameTexture {
    const { frame, width, height } = this.context;
    return frame.createTexture({ name, format, width, height, usage: ['storage', 'target', 'sampled'] });
  }

  private addCopy(pipeline: Pipeline, source: ResourceUse, result: FrameTexture): void {
    const { frame, width, height } = this.context;
    const uses = { source, result: use.write(result) };
    const keep = pipeline === this.copies.picture;
    frame.addPass(computePass({ name: pipeline.name, pipeline, threads: [width, height], uses, keep }));
  }
}

export async function loadCustomPasses(compile: Compile, loop: FrameLoop) {
  const compute = beside(import.meta.url, 'copy.comp.glsl');
  const [color, picture] = await Promise.all([
    compile({ name: 'copy color', compute, defines: { FORMAT: 'rgba16f' } }),
    compile({ name: 'copy picture', compute, defines: { FORMAT: 'rgba8' } }),
  ]);
  return (context: RenderContext) => new CustomPasses(context, loop, { color, picture });
}

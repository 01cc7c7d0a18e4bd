import { checkAmounts } from '../common/values.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { PassRunner } from '../frame/app/graph-replay.js';
import type { Frame } from '../frame/app/pending-frame.js';
import { PlanCache } from '../frame/app/plan-cache.js';
import type { Picture } from '../frame/app/readback.js';
import type { SwapChain } from '../frame/app/swap-chain.js';
import type { GpuTexture } from '../gpu/resources.js';
import { EnvironmentMap } from '../resources/environment/environment-map.js';
import { paintStudio } from '../resources/environment/studio.js';
import type { Library } from '../resources/library.js';
import type { Environment } from '../scene/environment.js';
import { GpuScene } from '../scene/gpu-scene.js';
import type { SceneCore } from '../scene/scene-core.js';
import { loadFramePasses } from './frame-passes.js';
import type { FrameInputs, FrameShape } from './frame-shape.js';
import type { RecordCustomPasses } from './passes/custom/custom-recorder.js';
import { loadCustomRecorder } from './passes/custom/custom-recorder.js';
import type { Overlay, OverlayOptions } from './passes/overlay/overlay.js';
import { loadOverlay } from './passes/overlay/overlay-pass.js';
import { Picker, pickSourcesOf } from './passes/pick/picker.js';
import type { Compile } from './render-context.js';
import { DRAWN, libraryIncludes } from './render-context.js';
import type { RenderTargetOptions } from './render-target.js';
import { RenderTarget } from './render-target.js';
import type { FrameRequest, SceneState } from './scene-frame.js';
import { SceneFrame } from './scene-frame.js';
import { Still } from './still.js';
import { ViewHistories } from './views/view-history.js';
import type { RenderOptions } from './views/view-options.js';
import { checkSize } from './views/view-options.js';
import type { ViewSetup } from './views/view-setup.js';
import { checkAlive, setUpFrame } from './views/view-setup.js';

export interface RendererOptions {
  /** Whether light culling and rain run on the compute queue, beside the drawing. They do by default. */
  asyncCompute?: boolean;
}

/** Where a frame leaves its results. A window has its own. */
export interface Canvas {
  swapChain?: SwapChain;
  picker?: Picker;
}

export interface RenderedFrame extends Frame {
  /** 8-bit sRGB RGBA, if `readback` was asked for. */
  readonly picture?: Promise<Picture>;
}

type Loaded = Awaited<ReturnType<typeof loadFramePasses>>;

const samplesOf = ({ effects }: ViewSetup) => effects.antiAliasing?.frames ?? 1;

/** Turns a scene and its views into frames. App thread. */
export class Renderer {
  /** For frames that bring none. */
  readonly picker: Picker;
  readonly passRunner: PassRunner;
  private readonly plans: PlanCache<FrameShape, FrameInputs>;
  private readonly histories: ViewHistories;
  private readonly scenes = new WeakMap<SceneCore, SceneState>();
  private studio: EnvironmentMap | undefined;
  private blank: GpuTexture | undefined;

  private constructor(
    private readonly loop: FrameLoop,
    private readonly compile: Compile,
    private readonly passes: Loaded,
    private readonly recordCustomPasses: RecordCustomPasses,
  ) {
    this.picker = new Picker(loop);
    this.passRunner = new PassRunner(loop);
    this.plans = new PlanCache(passes.declare);
    this.histories = new ViewHistories(loop);
  }

  static async load(loop: FrameLoop, { asyncCompute = true }: RendererOptions): Promise<Renderer> {
    const compile: Compile = (desc) =>
      loop.createPipeline({ ...desc, includes: { ...libraryIncludes, ...desc.includes } });
    const [passes, recordCustomPasses] = await Promise.all([
      loadFramePasses(compile, asyncCompute ? 'compute' : 'graphics'),
      loadCustomRecorder(compile, loop),
    ]);
    return new Renderer(loop, compile, passes, recordCustomPasses);
  }

  /** Throws for bad options before anything changes. The frame's times count from `start`. */
  frame(options: RenderOptions, isReadBack: boolean, { swapChain, picker = this.picker }: Canvas, start: number) {
    const { deltaTime = 1 / 60 } = options;
    checkAmounts('deltaTime', deltaTime, 1);
    const setup = setUpFrame(this.loop, options);
    if (isReadBack) checkSize(setup.size);
    const { views } = setup;
    const picks = pickSourcesOf(setup);
    return this.start({ setup, views, deltaTime, starting: undefined, picker, picks, swapChain, isReadBack }, start);
  }

  /** Freezes every frame before it returns, so neither a later edit nor another still can come between them. */
  async still(options: RenderOptions): Promise<Still> {
    const { loop, picker } = this;
    const setup = setUpFrame(loop, options);
    checkSize(setup.size);
    const picks = pickSourcesOf(setup);
    const frames: Promise<RenderedFrame>[] = [];
    // Streaming keeps to its budget, so what is queued may take frames of its own.
    while (loop.uploads.isStreaming) frames.push(loop.frame());

    // Each view takes as many frames as it would alone. Targets take the first, so that the others can show them.
    const count = Math.max(...setup.views.map(samplesOf));
    const firstOf = (view: ViewSetup) => (view.target ? 0 : count - samplesOf(view));
    for (let step = 0; step < count; step++) {
      const views = setup.views.filter((view) => step >= firstOf(view) && step < firstOf(view) + samplesOf(view));
      const starting = views.filter((view) => step === firstOf(view));
      const isReadBack = step === count - 1;
      frames.push(
        this.start({ setup, views, deltaTime: undefined, starting, picker, picks, swapChain: undefined, isReadBack }),
      );
    }
    const reports = await Promise.all(frames.map(async (frame) => (await frame).done));
    return new Still((await (await frames[frames.length - 1]).picture) as Picture, reports);
  }

  createRenderTarget(library: Library, options: RenderTargetOptions): RenderTarget {
    return new RenderTarget(this.loop, library, options, async (target) => {
      this.loop.checkCanStartFrame("a render target's read");
      let picture: Promise<Picture> | undefined;
      await (
        await this.passRunner.run((recorder) => {
          picture = this.passes.readTarget(recorder, target);
        })
      ).done;
      return picture as Promise<Picture>;
    });
  }

  loadOverlay(options: OverlayOptions): Promise<Overlay> {
    return loadOverlay(this.loop, this.compile, options);
  }

  private start(request: FrameRequest, start?: number): Promise<RenderedFrame> {
    const { loop, plans, histories, recordCustomPasses } = this;
    const { setup } = request;
    let picture: Promise<Picture> | undefined;
    const submitted = loop.frame((frame) => {
      if (request.starting) checkAlive(setup);
      const environmentMap = request.views.some(({ shading }) => shading === 'lit')
        ? this.mapOf(setup.environment)
        : undefined;
      const parts = { loop, plans, histories, recordCustomPasses, blank: this.getBlank(), environmentMap };
      const work = new SceneFrame(frame, request, this.stateOf(setup.scene.core), parts);
      picture = work.readback?.picture;
      return work;
    }, start);
    return request.isReadBack ? submitted.then((frame) => Object.assign(frame, { picture })) : submitted;
  }

  private stateOf(scene: SceneCore): SceneState {
    const known = this.scenes.get(scene);
    if (known) return known;
    const state: SceneState = { gpu: new GpuScene(this.loop), lists: [], origin: undefined };
    this.scenes.set(scene, state);
    scene.onDispose.push(() => {
      this.scenes.delete(scene);
      this.histories.forget(scene);
      state.gpu.destroy();
    });
    return state;
  }

  private mapOf({ map }: Environment): EnvironmentMap | undefined {
    if (map !== 'studio') return map;
    this.studio ??= new EnvironmentMap(this.loop, paintStudio());
    return this.studio;
  }

  private getBlank(): GpuTexture {
    if (!this.blank) {
      this.blank = this.loop.device.createTexture({
        name: 'blank',
        format: 'depth16',
        width: 1,
        height: 1,
        usage: DRAWN,
      });
      this.loop.clears.add(this.blank);
    }
    return this.blank;
  }
}

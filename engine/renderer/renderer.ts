import { CycleCache } from '../common/cycle-cache.js';
import { FrameplanError } from '../common/errors.js';
import { checkAmounts, type Vec2 } from '../common/values.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { PassRunner } from '../frame/app/graph-replay.js';
import type { Frame } from '../frame/app/pending-frame.js';
import { PlanCache } from '../frame/app/plan-cache.js';
import type { Picture } from '../frame/app/readback.js';
import type { SwapChain } from '../frame/app/swap-chain.js';
import type { Pipeline } from '../gpu/pipelines.js';
import { EnvironmentMap } from '../resources/environment/environment-map.js';
import { paintStudio } from '../resources/environment/studio.js';
import type { Library } from '../resources/library.js';
import { nextMipPipeline } from '../resources/textures/updates/texture-updates.js';
import { GpuScene } from '../scene/gpu-scene.js';
import type { SceneCore } from '../scene/scene-core.js';
import { loadFramePasses } from './frame-passes.js';
import type { RecordCustomPasses } from './passes/custom/custom-recorder.js';
import { loadCustomRecorder } from './passes/custom/custom-recorder.js';
import type { Overlay, OverlayOptions } from './passes/overlay/overlay.js';
import { loadOverlay } from './passes/overlay/overlay-pass.js';
import type { PickSource } from './passes/pick/picker.js';
import { Picker } from './passes/pick/picker.js';
import type { Compile } from './render-context.js';
import { DRAWN, libraryIncludes } from './render-context.js';
import type { RenderTargetOptions } from './render-target.js';
import { RenderTarget } from './render-target.js';
import type { FrameRequest, RendererParts, SceneState } from './scene-frame.js';
import { SceneFrame } from './scene-frame.js';
import { ViewResults } from './sensors/view-results.js';
import { type PrecisionOptions, Still } from './still.js';
import { preciseViewsOf, precisionOf } from './stills/precision.js';
import type { FrameConfig } from './views/frame-config.js';
import { FrameConfigs } from './views/frame-config.js';
import { stepsOfStill } from './views/still-steps.js';
import { ViewHistories } from './views/view-history.js';
import type { RenderOptions } from './views/view-options.js';
import { FrameResources } from './views/view-resources.js';
import type { FrameSetup } from './views/view-setup.js';
import { checkAlive, setUpFrame } from './views/view-setup.js';

export interface RendererOptions {
  /** Whether skinning, small triangles, light culling and rain run on the compute queue. They do by default. */
  asyncCompute?: boolean;
  /** Whether objects that others hide are left out. They are by default, and the picture is the same. */
  occlusion?: boolean;
}

/** Where a window's frames leave their results. */
export interface Canvas {
  swapChain: SwapChain | undefined;
  picker: Picker;
}

export interface RenderedFrame extends Frame {
  /** 8-bit sRGB RGBA, if `readback` was asked for. */
  readonly picture?: Promise<Picture>;
}

const MAX_PLAN_KEYS_PER_SCENE = 16;

type Loaded = Awaited<ReturnType<typeof loadFramePasses>>;

function checkHasPicture(name: string, { size }: FrameConfig): void {
  const remedy = "To draw render targets alone, call `frame`. A target's `read` gives its picture.";
  if (!size) throw new FrameplanError('BAD_ARGUMENT', `${name} needs a size`, { remedy });
}

/** Turns a scene and its views into frames. App thread. */
export class Renderer {
  /** The picker for frames that have no canvas. */
  readonly picker: Picker;
  readonly passRunner: PassRunner;
  private readonly configs: FrameConfigs;
  private readonly resources = new WeakMap<FrameConfig, FrameResources>();
  private readonly histories: ViewHistories;
  private readonly scenes = new WeakMap<SceneCore, SceneState>();
  private studio: EnvironmentMap | undefined;
  private parts: RendererParts | undefined;

  private constructor(
    private readonly loop: FrameLoop,
    private readonly compile: Compile,
    private readonly passes: Loaded,
    private readonly recordCustomPasses: RecordCustomPasses,
    /** For the mips of textures that are updated. */
    readonly nextMip: Pipeline,
  ) {
    this.picker = new Picker(loop);
    this.passRunner = new PassRunner(loop);
    this.configs = new FrameConfigs(loop);
    this.histories = new ViewHistories(loop);
  }

  static async load(loop: FrameLoop, { asyncCompute = true, occlusion = true }: RendererOptions): Promise<Renderer> {
    const compiled = new Map<string, Promise<Pipeline>>();
    const compile: Compile = (desc) =>
      loop.createPipeline({ ...desc, includes: { ...libraryIncludes, ...desc.includes } });
    const compileOnce: Compile = (desc) => {
      const key = JSON.stringify(desc);
      compiled.set(key, compiled.get(key) ?? compile(desc));
      return compiled.get(key) as Promise<Pipeline>;
    };
    const { largestBinding } = loop.device.info;
    const [passes, recordCustomPasses, nextMip] = await Promise.all([
      loadFramePasses(compileOnce, {
        asyncQueue: asyncCompute ? 'compute' : 'graphics',
        cullsOccluded: occlusion,
        isSoftware: loop.device.adapter.kind === 'software',
        largestBinding,
      }),
      loadCustomRecorder(compileOnce, loop),
      compile(nextMipPipeline),
    ]);
    return new Renderer(loop, compile, passes, recordCustomPasses, nextMip);
  }

  /** Throws for bad options before anything changes. The frame's times count from `start`. */
  frame(options: RenderOptions & { readback?: boolean }, canvas: Canvas | undefined, start: number) {
    const config = this.configs.get('a frame', options);
    const { deltaTime = 1 / 60, readback } = options;
    if (!(deltaTime >= 0 && Number.isFinite(deltaTime))) checkAmounts('deltaTime', deltaTime, 1);
    config.scene.ticker.checkSteps(deltaTime);
    const setup = setUpFrame(config);
    if (readback) checkHasPicture('a frame with readback', config);
    const resources = this.resources.get(config) ?? this.keepResources(config);
    const request = this.requestFor(setup, resources, canvas);
    request.deltaTime = deltaTime;
    request.isReadBack = Boolean(readback);
    if (!config.hasOutputs) return this.start(request, start);
    const results = new ViewResults(setup);
    const views = [...setup.views, ...setup.sensors];
    const submitted = this.start({ ...request, views, ending: views, results }, start);
    return submitted.then((frame) => Object.assign(frame, results.frameOutputs()));
  }

  /** Freezes every frame before it returns, so neither a later edit nor another still can come between them. */
  async still(options: RenderOptions & PrecisionOptions): Promise<Still> {
    const { loop } = this;
    const config = this.configs.get('a still', options);
    const setup = setUpFrame(config);
    checkHasPicture('a still', config);
    const precision = precisionOf(options, config.size as Vec2);
    const request = this.requestFor(setup, new FrameResources(loop, this.histories, config, true), undefined);
    const frames: Promise<RenderedFrame>[] = [];
    // Streaming keeps to its budget, so what is queued may take frames of its own.
    const { alphaImages } = config.scene.core.library.materials;
    const { uploads } = loop;
    while (uploads.isStreamingPastNextFrame || (uploads.isStreaming && alphaImages.isCrowded) || alphaImages.isBehind)
      frames.push(loop.frame());

    const results = new ViewResults(setup, precision);
    for (const step of stepsOfStill(setup)) frames.push(this.start({ ...request, ...step, results }));
    const reports = await Promise.all(frames.map(async (frame) => (await frame).done));
    const picture = (await (await Promise.all(frames)).findLast((frame) => frame.picture)?.picture) as Picture;
    const texels = await results.texels();
    const precise = preciseViewsOf(config, results, texels, precision);
    return new Still(picture, reports, precise, results.outputsOf(texels), results.identify);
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

  private requestFor(setup: FrameSetup, resources: FrameResources, canvas: Canvas | undefined): FrameRequest {
    const { core } = setup.config.scene;
    const picks: PickSource[] = [];
    let isLit = false;
    for (let at = 0; at < setup.views.length; at++) {
      const view = setup.views[at];
      picks.push({ frame: setup, view, map: undefined, phase: 0 });
      isLit ||= view.config.shading === 'lit';
    }
    const { map } = setup.environment;
    return {
      setup,
      views: setup.views,
      deltaTime: undefined,
      starting: undefined,
      samples: 1,
      isDraft: false,
      ending: undefined,
      results: undefined,
      state: this.scenes.get(core) ?? this.keepState(core),
      resources,
      environmentMap: !isLit ? undefined : map === 'studio' ? this.getStudio() : map,
      picker: canvas?.picker ?? this.picker,
      picks,
      swapChain: canvas?.swapChain,
      isReadBack: false,
    };
  }

  private start(request: FrameRequest, start?: number): Promise<RenderedFrame> {
    let picture: Promise<Picture> | undefined;
    const submitted = this.loop.frame((frame) => {
      if (request.starting) checkAlive(request.setup);
      this.parts ??= this.createParts();
      const work = new SceneFrame(frame, request, this.parts);
      picture = work.readback?.picture;
      return work;
    }, start);
    return request.isReadBack ? submitted.then((frame) => Object.assign(frame, { picture })) : submitted;
  }

  private keepResources(config: FrameConfig): FrameResources {
    const resources = new FrameResources(this.loop, this.histories, config, false);
    this.resources.set(config, resources);
    return resources;
  }

  private keepState(scene: SceneCore): SceneState {
    const state: SceneState = {
      gpu: new GpuScene(this.loop),
      poseMemory: undefined,
      lists: [],
      origin: undefined,
      plans: new CycleCache(MAX_PLAN_KEYS_PER_SCENE),
      surroundings: undefined,
    };
    this.scenes.set(scene, state);
    scene.onDispose.push(() => {
      this.scenes.delete(scene);
      this.histories.forget(scene);
      state.gpu.destroy();
    });
    return state;
  }

  private getStudio(): EnvironmentMap {
    this.studio ??= new EnvironmentMap(this.loop, paintStudio());
    return this.studio;
  }

  private createParts(): RendererParts {
    const { loop, recordCustomPasses } = this;
    const blank = loop.device.createTexture({ name: 'blank', format: 'depth16', width: 1, height: 1, usage: DRAWN });
    loop.clear(blank);
    return { loop, plans: new PlanCache(this.passes.declare), recordCustomPasses, blank };
  }
}

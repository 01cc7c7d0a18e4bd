import type { Vec3 } from '../common/values.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { FrameHooks, FrozenWork, PendingFrame, RecordingOutcome } from '../frame/app/pending-frame.js';
import type { Plan } from '../frame/app/plan.js';
import type { PlanCache } from '../frame/app/plan-cache.js';
import type { Prologue } from '../frame/app/prologue.js';
import { Readback } from '../frame/app/readback.js';
import type { SwapChain } from '../frame/app/swap-chain.js';
import type { LastingTexture } from '../frame/plan/declarations.js';
import { pin } from '../gpu/pin.js';
import type { GpuTexture } from '../gpu/resources.js';
import type { EnvironmentMap } from '../resources/environment/environment-map.js';
import type { SampledImage } from '../resources/textures/sampled-image.js';
import type { Texture } from '../resources/textures/texture.js';
import type { Environment } from '../scene/environment.js';
import type { GpuScene } from '../scene/gpu-scene.js';
import { partitionsFor } from '../scene/jobs/draw-list.js';
import { originFor } from '../scene/origin.js';
import type { SceneTick } from '../scene/scene-ticker.js';
import type { FrameInputs, FrameShape, ViewInputs, ViewShape } from './frame-shape.js';
import { phaseOf } from './jobs/jitter.js';
import { lightBlocksFor } from './jobs/view-blocks.js';
import type { Surroundings, ViewValues } from './jobs/view-values.js';
import { castsSunShadow } from './jobs/view-values.js';
import { KeptResources } from './kept-resources.js';
import { countLightsSeen } from './passes/clusters/light-count.js';
import type { RecordCustomPasses, RecordedCustomPasses } from './passes/custom/custom-recorder.js';
import type { Picker, PickSource } from './passes/pick/picker.js';
import { pictureDesc } from './render-context.js';
import type { ViewHistories, ViewHistory } from './views/view-history.js';
import type { ViewLists } from './views/view-lists.js';
import { fitViewLists } from './views/view-lists.js';
import { orderViews } from './views/view-order.js';
import type { FrameSetup, ViewSetup } from './views/view-setup.js';

/** What the renderer keeps for a scene. */
export interface SceneState {
  gpu: GpuScene;
  /** By view index. */
  lists: ViewLists[];
  /** Of its latest frame's last view. Stills leave it alone. */
  origin: Vec3 | undefined;
}

/** One frame of a call. A still is several, each with the views that still need samples. */
export interface FrameRequest {
  setup: FrameSetup;
  views: ViewSetup[];
  /** Absent in a still, where the scene's time stands. */
  deltaTime: number | undefined;
  /** In a still: the views that start with this frame. */
  starting: readonly ViewSetup[] | undefined;
  picker: Picker;
  /** By view index. */
  picks: PickSource[];
  swapChain: SwapChain | undefined;
  isReadBack: boolean;
}

export interface RendererParts {
  loop: FrameLoop;
  plans: PlanCache<FrameShape, FrameInputs>;
  histories: ViewHistories;
  recordCustomPasses: RecordCustomPasses;
  blank: GpuTexture;
  environmentMap: EnvironmentMap | undefined;
}

interface FrozenView {
  setup: ViewSetup;
  passTargets: ReadonlySet<LastingTexture> | undefined;
  custom: RecordedCustomPasses | undefined;
}

/** The same object while the environment is, so that it can be sent to the workers once. */
const knownSurroundings = new WeakMap<Environment, Surroundings>();

function surroundingsOf(environment: Environment): Surroundings {
  const known = knownSurroundings.get(environment);
  if (known) return pin(known);
  const { map, ...rest } = environment;
  const surroundings: Surroundings = {
    lighting: map === undefined ? 'sky' : map === 'studio' ? map : 'image',
    ...rest,
  };
  knownSurroundings.set(environment, surroundings);
  return surroundings;
}

/** A frame of a scene. Its constructor is the freeze, and `acquire` takes its GPU memory when it is dispatched. */
export class SceneFrame implements FrozenWork<FrameInputs>, FrameHooks {
  readonly plan: Plan<FrameInputs>;
  readonly readback: Readback | undefined;
  private readonly tick: SceneTick;
  private readonly shape: FrameShape;
  private readonly views: FrozenView[];
  private readonly origins: Vec3[] = [];
  private readonly shownTargets: SampledImage[];
  private inputs: FrameInputs | undefined;

  constructor(
    private readonly frame: PendingFrame,
    private readonly request: FrameRequest,
    private readonly state: SceneState,
    private readonly parts: RendererParts,
  ) {
    const { setup, views, deltaTime, swapChain, isReadBack } = request;
    const { scene, size } = setup;
    const overlaid = texturesOfOverlays(setup, views);
    for (const { resource } of overlaid) parts.loop.uploads.expedite(resource);
    const tick = scene.ticker.tick(frame, deltaTime);
    this.tick = tick;
    this.shownTargets = [...new Set([...tick.library.shownTargets, ...overlaid.filter((each) => each.isRenderTarget)])];
    parts.environmentMap?.addTo(frame);
    request.picker.addTo(frame, request.picks);

    // Users' code runs from here, when all that it could edit has been sealed.
    const passes = [...scene.passes];
    const recorded = views.map((view): FrozenView => {
      const custom =
        passes.length > 0 && view.shading === 'lit' ? parts.recordCustomPasses(frame, passes, view, tick) : undefined;
      return { setup: view, passTargets: custom?.targets, custom };
    });
    this.views = orderViews(scene, recorded);

    const viewports = views.filter(({ target }) => !target);
    const isWhole = viewports.length === 1 && viewports[0].width === size?.[0] && viewports[0].height === size[1];
    this.shape = {
      workers: frame.workers,
      systems: tick.systemShapes,
      partitions: partitionsFor(tick.source.world.cellCount),
      hasLights: tick.lightCount > 0,
      lightBlocks: lightBlocksFor(tick.lightCount),
      hasBlended: tick.library.hasBlendedMaterials,
      environmentMips: parts.environmentMap?.texture.mips ?? 0,
      shownTargets: this.shownTargets.length,
      picture: size && {
        width: size[0],
        height: size[1],
        isPresented: swapChain !== undefined,
        isReadBack,
        hasOverlay: setup.overlay !== undefined,
      },
      views: this.views.map((view) => this.shapeOf(view, isWhole)),
    };
    this.plan = parts.plans.get(this.shape);
    if (deltaTime !== undefined) state.origin = this.origins.at(-1);
    this.readback = isReadBack && size ? new Readback(parts.loop.device, frame, pictureDesc(...size)) : undefined;
    frame.hooks.push(this);
  }

  acquire(): FrameInputs {
    const { frame, request, parts } = this;
    const { loop, histories } = parts;
    const { core } = request.setup.scene;
    // These come first and take no memory, so that no allocation for one view can evict another's.
    const taken: string[] = [];
    const kept = this.views.map(({ setup }) =>
      request.starting || setup.shading !== 'lit'
        ? histories.takeForStill(setup)
        : histories.take(frame.number, core, setup, taken),
    );
    const scene = this.state.gpu.acquire(frame.number, this.tick, this.origins);
    this.inputs = {
      frame,
      slot: frame.number % loop.framesInFlight,
      scene,
      views: kept.map((history, position) => this.acquireView(position, history)),
      blank: parts.blank,
      environmentMap: parts.environmentMap?.texture,
      shownTargets: this.shownTargets,
      overlay: request.setup.overlay,
      swapChain: request.swapChain,
      readback: this.readback,
    };
    return this.inputs;
  }

  dispatched(prologue: () => Prologue, isAbandoned: boolean): void {
    if (isAbandoned) this.inputs = undefined;
    else for (const { custom } of this.views) custom?.clearNewTextures(prologue);
  }

  recorded({ failed }: RecordingOutcome): void {
    const { inputs, tick } = this;
    if (!inputs) return;
    const { number } = this.frame;
    const { scene } = inputs;
    this.state.gpu.recorded(number, scene, failed);
    for (const [position, { history, values }] of inputs.views.entries()) {
      const { hasAntiAliasing, origin: originIndex } = this.shape.views[position];
      const { copy: objects, capacity, origin } = scene.placed[originIndex];
      const transforms =
        hasAntiAliasing && !values.isStill
          ? { objects, capacity, poses: scene.poses.copy, poseRows: tick.library.poseTable.rows }
          : undefined;
      const state = {
        age: values.age,
        pose: values.pose,
        origin,
        time: tick.time + tick.deltaTime,
        hasAntiAliasing,
        transforms,
      };
      history.recorded(number, failed ? undefined : state);
    }
  }

  completed(error: Error | undefined): void {
    if (error || !this.inputs) return;
    for (const view of this.inputs.views) this.frame.report.visibleLights += countLightsSeen(view);
  }

  /** In drawing order, since it also gives the view its origin. */
  private shapeOf({ setup, custom }: FrozenView, isWhole: boolean): ViewShape {
    const { effects, pose } = setup;
    const { origins, tick } = this;
    const { fog, rain } = this.request.setup.environment;
    const isFresh = setup.cut || this.request.starting !== undefined;
    const origin = originFor(pose, origins.at(-1) ?? (isFresh ? undefined : this.state.origin), origins.length > 0);
    if (origin !== origins.at(-1)) origins.push(origin);
    const sun = castsSunShadow(setup) ? effects.shadows : undefined;
    const spots = tick.lightCount > 0 ? effects.spotShadows : undefined;
    return {
      index: setup.index,
      width: setup.width,
      height: setup.height,
      shading: setup.shading,
      output: setup.target ? 'target' : isWhole ? 'picture' : 'viewport',
      origin: origins.length - 1,
      cascades: sun?.cascades ?? 0,
      shadowSize: sun?.size ?? 0,
      spotShadows: spots?.count ?? 0,
      spotShadowSize: spots?.size ?? 0,
      reflectionSpacing: effects.reflections?.spacing ?? 0,
      hasAmbientOcclusion: effects.ambientOcclusion !== undefined,
      hasFog: effects.volumetricFog !== undefined && fog.density > 0 && tick.lightCount > 0,
      hasRain: effects.rain !== undefined && rain.density > 0,
      hasAntiAliasing: effects.antiAliasing !== undefined,
      hasBloom: effects.bloom !== undefined,
      hasOverlay: setup.overlay !== undefined,
      custom: custom?.shape,
    };
  }

  private acquireView(position: number, history: ViewHistory): ViewInputs {
    const { tick, request, shape, state } = this;
    const { loop } = this.parts;
    const { setup, custom } = this.views[position];
    const { index, pose, effects } = setup;
    const { cascades, spotShadows, origin: originIndex } = shape.views[position];
    const origin = this.origins[originIndex];
    const previous = history.continueWith(setup, request.starting?.includes(setup) ?? setup.cut);
    const age = previous ? previous.age + 1 : 0;
    const lists = fitViewLists(state.lists[index], tick.source, {
      hasBlended: shape.hasBlended,
      cascades,
      spotShadows,
    });
    state.lists[index] = lists;
    custom?.bind(history);

    const values: ViewValues = {
      width: setup.width,
      height: setup.height,
      layers: setup.layers,
      pose,
      effects,
      surroundings: surroundingsOf(request.setup.environment),
      directionals: setup.directionals,
      environmentMips: setup.shading === 'lit' ? shape.environmentMips : 0,
      lightBlocks: shape.lightBlocks,
      hasCustomPasses: custom !== undefined,
      time: tick.time,
      origin,
      lists,
      age,
      isStill: request.starting !== undefined,
      previousPose: previous?.pose ?? pose,
      previousOrigin: previous?.origin ?? origin,
      previousCapacity: previous?.transforms?.capacity ?? 0,
      previousPoseRows: previous?.transforms?.poseRows ?? 0,
    };
    return {
      setup,
      values,
      history,
      previous,
      elapsed: tick.deltaTime + (previous && !values.isStill ? tick.time - previous.time : 0),
      scratch: loop.scratchPool.take(`view ${index}`, () => new KeptResources(loop)).value,
      pickMap: request.picker.acquireMap(request.picks[index], phaseOf(effects, age)),
      custom: custom?.inputs,
      lightsSeen: undefined,
    };
  }
}

function texturesOfOverlays({ overlay }: FrameSetup, views: readonly ViewSetup[]): Texture[] {
  const textures = overlay ? [...overlay.textures] : [];
  for (const view of views) if (view.overlay) textures.push(...view.overlay.textures);
  return textures;
}

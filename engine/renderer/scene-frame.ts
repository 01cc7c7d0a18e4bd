import { animateNodesJob } from '../animation/scene-animator.js';
import type { CycleCache } from '../common/cycle-cache.js';
import { FrameplanError } from '../common/errors.js';
import type { Vec3 } from '../common/values.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { FrameHooks, FrozenWork, PendingFrame, RecordingOutcome } from '../frame/app/pending-frame.js';
import type { Plan } from '../frame/app/plan.js';
import type { BindingCache } from '../frame/app/plan-binding.js';
import type { PlanCache } from '../frame/app/plan-cache.js';
import type { Prologue } from '../frame/app/prologue.js';
import { Readback } from '../frame/app/readback.js';
import type { SwapChain } from '../frame/app/swap-chain.js';
import { pin, pinIfItRecurs } from '../gpu/pin.js';
import type { GpuTexture } from '../gpu/resources.js';
import type { EnvironmentMap } from '../resources/environment/environment-map.js';
import type { SampledImage } from '../resources/textures/sampled-image.js';
import type { Environment } from '../scene/environment.js';
import type { GpuScene } from '../scene/gpu-scene.js';
import type { SceneTick } from '../scene/scene-ticker.js';
import { simulationOf } from '../scene/tick-plan.js';
import { bindingKeyOf } from './binding-key.js';
import type { FrameInputs, FrameShape, ViewInputs } from './frame-shape.js';
import { phaseOf } from './jobs/jitter.js';
import type { EnvironmentValues, ViewValues } from './jobs/view-values.js';
import type { RecordCustomPasses, RecordedCustomPasses } from './passes/custom/custom-recorder.js';
import type { Picker, PickSource } from './passes/pick/picker.js';
import { type PoseMemory, poseParamsOf } from './passes/skinning/skinning.js';
import { skyDistanceOf } from './passes/sky-occlusion/sky-atlas.js';
import { pictureDesc } from './render-context.js';
import type { RenderTarget } from './render-target.js';
import type { ViewReadbacks } from './sensors/readback-kinds.js';
import type { ViewResults } from './sensors/view-results.js';
import { shapeOfFrame } from './shape-frame.js';
import type { TargetUses } from './views/view-dependences.js';
import { ViewDependences } from './views/view-dependences.js';
import type { ViewLists } from './views/view-lists.js';
import { fitViewLists } from './views/view-lists.js';
import { orderViews } from './views/view-order.js';
import { chooseOrigins } from './views/view-origins.js';
import type { FrameResources, ViewResources } from './views/view-resources.js';
import type { FrameSetup, ViewSetup } from './views/view-setup.js';

/** What the renderer keeps for a scene. */
export interface SceneState {
  gpu: GpuScene;
  poseMemory: PoseMemory | undefined;
  /** By view index. */
  lists: ViewLists[];
  /** The origin of the last view of the scene's latest frame. Stills do not change it. */
  origin: Vec3 | undefined;
  /** Keyed by a list of everything that decides the shape, which is faster to build than the shape. */
  plans: CycleCache<{ shape: FrameShape; plan: Plan<FrameInputs> }>;
  surroundings: { environment: Environment; values: EnvironmentValues } | undefined;
}

/** One frame of a call. A still is several, each with the views that still need samples. */
export interface FrameRequest {
  setup: FrameSetup;
  views: ViewSetup[];
  /** Absent in a still, where the scene's time does not advance. */
  deltaTime: number | undefined;
  /** In a still: the views that start with this frame. */
  starting: readonly ViewSetup[] | undefined;
  samples: number;
  isDraft: boolean;
  /** The views that are read back, and what gathers their results. A frame with no `outputs` has neither. */
  ending: readonly ViewSetup[] | undefined;
  results: ViewResults | undefined;
  /** In a still: where to note the targets that users' passes use. */
  targetUses?: Map<ViewSetup, TargetUses>;
  state: SceneState;
  resources: FrameResources;
  environmentMap: EnvironmentMap | undefined;
  picker: Picker;
  /** By view index. Sensor views have none. */
  picks: PickSource[];
  swapChain: SwapChain | undefined;
  isReadBack: boolean;
}

export interface RendererParts {
  loop: FrameLoop;
  plans: PlanCache<FrameShape, FrameInputs>;
  recordCustomPasses: RecordCustomPasses;
  blank: GpuTexture;
}

interface FrozenView {
  setup: ViewSetup;
  custom: RecordedCustomPasses | undefined;
  /** The index of the view's origin among the frame's origins. */
  origin: number;
  readbacks: ViewReadbacks | undefined;
}

function environmentValuesOf(environment: Environment): SceneState['surroundings'] {
  const { map, ...rest } = environment;
  const lighting = map === undefined ? 'sky' : map === 'studio' ? map : 'image';
  return { environment, values: pinIfItRecurs({ lighting, ...rest }) };
}

/** Gives a still's view its further samples, which differ only in their age. Returns the last one's values. */
function addSamples(first: ViewInputs, samples: number): ViewValues {
  let last = first;
  // Otherwise each sample would have a copy in the plan buffer.
  const { pose, effects, surroundings, directionals } = first.values;
  if (samples > 1) for (const shared of [pose, effects, surroundings, directionals]) pin(shared);
  for (let sample = 1; sample < samples; sample++) {
    const { values } = last;
    last.next = { ...last, values: { ...values, age: values.age + 1 } };
    last = last.next;
  }
  return last.values;
}

/** A frame of a scene. Its constructor is the freeze, and `acquire` takes its GPU memory when it is prepared. */
export class SceneFrame implements FrozenWork<FrameInputs>, FrameHooks {
  readonly plan: Plan<FrameInputs>;
  readonly readback: Readback | undefined;
  bindings: BindingCache | undefined;
  bindingKey: unknown[] | undefined;
  private readonly tick: SceneTick;
  private readonly shape: FrameShape;
  /** In drawing order. */
  private views: FrozenView[] = [];
  private readonly origins: Vec3[];
  private readonly shownTargets: readonly SampledImage[];
  private readonly hasCustomPasses: boolean;
  private inputs: FrameInputs | undefined;

  constructor(
    private readonly frame: PendingFrame,
    private readonly request: FrameRequest,
    private readonly parts: RendererParts,
  ) {
    const { setup, views, deltaTime, state } = request;
    const { scene, size } = setup.config;
    for (let at = 0; at < views.length; at++) {
      const { target } = views[at].config;
      if (target) parts.loop.dependences.noteWrite(frame, target.resource);
    }
    const overlaid = this.expediteOverlays();
    const tick = scene.ticker.tick(frame, deltaTime, request.isReadBack);
    this.tick = tick;
    frame.fallback = () => this.simulateOnly();
    const { shownTargets } = tick.library;
    this.shownTargets = overlaid.length > 0 ? [...new Set([...shownTargets, ...overlaid])] : shownTargets;
    request.environmentMap?.addTo(frame);
    request.picker.addTo(frame, request.picks);

    for (let at = 0; at < views.length; at++)
      this.views.push({ setup: views[at], custom: undefined, origin: 0, readbacks: undefined });
    if (request.results && request.ending) this.startReadbacks(request.results, request.ending);
    this.hasCustomPasses = scene.passes.size > 0;
    // Users' code runs here, after everything that it could edit has been sealed.
    if (this.hasCustomPasses) this.recordCustomPasses();
    if (this.shownTargets.length > 0) this.noteShownTargets();
    const dependences = views.length > 1 ? new ViewDependences(scene) : undefined;
    if (dependences) this.views = orderViews(dependences, this.views);
    this.origins = chooseOrigins(this.views, dependences, state.origin, request.starting !== undefined);

    ({ shape: this.shape, plan: this.plan } = this.findPlan());
    if (deltaTime !== undefined) state.origin = this.origins[this.origins.length - 1];
    if (request.isReadBack && size) this.readback = new Readback(parts.loop.device, frame, pictureDesc(...size));
    frame.hooks.push(this);
  }

  acquire(): FrameInputs {
    const { frame, request, parts } = this;
    const { state, resources, setup } = request;
    if (request.starting) parts.loop.historyPool.skipFrame();
    const pooled = resources.take(frame.number, request.picker);
    if (state.surroundings?.environment !== setup.environment)
      state.surroundings = environmentValuesOf(setup.environment);
    const scene = state.gpu.acquire(frame.number, this.tick, this.origins);
    const posing = poseParamsOf(state, scene, parts.loop.device.info.largestBinding);
    const marking = posing && { marks: posing.marks, stamp: posing.stamp };
    const inputs: FrameInputs = {
      slot: frame.number % parts.loop.framesInFlight,
      scene,
      posing,
      views: [],
      blank: parts.blank,
      environmentMap: request.environmentMap?.texture,
      shownTargets: this.shownTargets,
      overlay: setup.overlay,
      swapChain: request.swapChain,
      readback: this.readback,
    };
    for (let position = 0; position < this.views.length; position++)
      inputs.views.push(this.acquireView(position, pooled, marking));
    this.inputs = inputs;
    // Users' passes and readbacks bring resources of their own to each frame.
    if (this.hasCustomPasses || this.readback || request.ending?.length) return inputs;
    this.bindings = resources.bindings;
    this.bindingKey = bindingKeyOf(this.plan, inputs);
    return inputs;
  }

  prepared(prologue: () => Prologue, isAbandoned: boolean): void {
    this.request.picker.hold(this.request.picks, this.frame.number);
    const { error } = this.frame;
    this.request.setup.config.scene.ticker.noteMemory(
      error instanceof FrameplanError && error.code === 'OUT_OF_MEMORY',
    );
    if (isAbandoned) this.inputs = undefined;
    else if (this.hasCustomPasses) for (const { custom } of this.views) custom?.clearNewTextures(prologue);
  }

  recorded({ failed }: RecordingOutcome): void {
    const { inputs, tick, request } = this;
    const { number } = this.frame;
    if (failed) request.picker.drop(request.picks, number);
    if (!inputs) return;
    const { scene } = inputs;
    request.state.gpu.recorded(number, scene, failed);
    for (let position = 0; position < inputs.views.length; position++) {
      let last = inputs.views[position];
      while (last.next) last = last.next;
      const { history, values } = last;
      const { copy: objects, capacity } = scene.placed[this.views[position].origin];
      const needsMotion = values.effects.antiAliasing || last.setup.config.outputs.includes('motion');
      const transforms =
        needsMotion && !values.isStill
          ? { objects, capacity, poses: scene.poses.copy, poseRows: tick.library.poseTable.rows }
          : undefined;
      history.recorded(number, failed ? undefined : { values, time: tick.time + tick.deltaTime, transforms });
    }
  }

  private simulateOnly(): FrozenWork<unknown> {
    const { tick } = this;
    if (tick.systems.some(Boolean)) this.request.state.gpu.forgetTransforms();
    return simulationOf(tick, this.frame.workers, animateNodesJob) as FrozenWork<unknown>;
  }

  private startReadbacks(results: ViewResults, ending: readonly ViewSetup[]): void {
    results.noteIds(ending);
    for (const view of this.views)
      if (ending.includes(view.setup))
        view.readbacks = results.start(this.parts.loop.device, this.frame, view.setup.config);
  }

  private noteShownTargets(): void {
    const { frame, views } = this;
    const { dependences } = this.parts.loop;
    const { setup } = this.request;
    for (const target of this.shownTargets as readonly RenderTarget[]) {
      if (!dependences.isPending(frame, target.resource)) continue;
      const sight = new ViewDependences(setup.config.scene);
      if (setup.overlay?.textures.includes(target) || views.some((view) => sight.mayShow(view, target)))
        dependences.noteRead(frame, target.resource);
    }
  }

  /** Uploads the overlays' images fully in this frame. Returns the images that are render targets. */
  private expediteOverlays(): SampledImage[] {
    const { setup, views } = this.request;
    const targets: SampledImage[] = [];
    for (let at = 0; at <= views.length; at++) {
      const { overlay } = at < views.length ? views[at] : setup;
      if (!overlay) continue;
      for (const texture of overlay.textures) {
        this.parts.loop.uploads.expedite(texture.resource);
        if (texture.isRenderTarget) targets.push(texture);
      }
      const { alphaImages } = setup.config.scene.core.library.materials;
      alphaImages.drawMore();
      overlay.chooseImages(alphaImages);
    }
    return targets;
  }

  private recordCustomPasses(): void {
    const passes = [...this.request.setup.config.scene.passes];
    const { targetUses } = this.request;
    for (const view of this.views) {
      if (view.setup.config.shading !== 'lit') continue;
      view.custom = this.parts.recordCustomPasses(this.frame, passes, view.setup.config, this.tick);
      if (view.custom.targets.size > 0 && !targetUses?.has(view.setup)) targetUses?.set(view.setup, view.custom);
    }
  }

  private findPlan(): { shape: FrameShape; plan: Plan<FrameInputs> } {
    const { request, tick } = this;
    const { setup, state, isReadBack, samples, isDraft } = request;
    const { workers } = this.frame;
    const isStill = request.starting !== undefined;
    const environmentMips = request.environmentMap?.texture.mips ?? 0;
    const shownTargets = this.shownTargets.length;
    const isPresented = request.swapChain !== undefined;
    // Only what `shapeOfFrame` reads of the environment and the sun, which may be new in every frame.
    const { daylight, fog, rain, ground } = setup.environment;
    // biome-ignore format: it reads better by kind
    const key: unknown[] = [
      setup.config, !daylight, fog.density > 0, rain.density, !ground, !setup.overlay,
      tick.systemShapes, tick.source, tick.lightCount, tick.materialKinds.blended, !tick.characters,
      tick.materialKinds.transmissive, tick.materialKinds.extended, tick.materialKinds.tinting,
      workers, environmentMips, shownTargets, isPresented, isReadBack, samples, isDraft, isStill,
      tick.particles?.capacity, !tick.decals, tick.library.displacement,
    ];
    for (let at = 0; at < this.views.length; at++) {
      const { setup: view, origin, readbacks } = this.views[at];
      const { illuminance, castShadow } = view.directionals[0];
      key.push(view.config, illuminance > 0, castShadow, !view.overlay, view.pose.isAutoExposed, origin);
      key.push(readbacks && Object.keys(readbacks).join());
    }
    const known = this.hasCustomPasses ? undefined : state.plans.get(key);
    if (known) return known;

    const outputs = { workers, environmentMips, shownTargets, isPresented, isReadBack, samples, isDraft, isStill };
    const shape = shapeOfFrame(setup, this.views, tick, outputs);
    const found = { shape, plan: this.parts.plans.get(shape) };
    if (!this.hasCustomPasses) state.plans.add(key, found);
    return found;
  }

  private acquireView(
    position: number,
    resources: readonly ViewResources[],
    marking: ViewValues['marking'],
  ): ViewInputs {
    const { setup, custom, origin: originIndex, readbacks } = this.views[position];
    const pooled = resources[setup.config.index];
    const { tick, request, shape } = this;
    const { state, starting } = request;
    const { config, pose } = setup;
    const { index, effects } = config;
    const origin = this.origins[originIndex];
    const history = pooled.history.value;
    const isCut = (starting ? starting.includes(setup) : config.cut) || history.version < tick.packedAt;
    const previous = history.continueWith(pose, config, isCut);
    const before = previous?.values;
    const lists = fitViewLists(state.lists[index], tick.source, shape.views[position], shape.hasBlended);
    state.lists[index] = lists;
    custom?.bind(history);

    const values: ViewValues = {
      width: config.width,
      height: config.height,
      layers: config.layers,
      pose,
      effects,
      surroundings: state.surroundings?.values as EnvironmentValues,
      directionals: setup.directionals,
      environmentMips: config.shading === 'lit' ? shape.environmentMips : 0,
      environmentUnit: request.environmentMap?.unit ?? 1,
      environmentSunColor: request.environmentMap?.sun?.color,
      lightBlocks: shape.lightBlocks,
      hasCustomPasses: custom !== undefined,
      time: tick.time,
      version: tick.version,
      framesWithUpdates: before && tick.library.texturesUpdatedAt > before.version ? tick.version - before.version : 0,
      origin,
      lists,
      marking,
      shadowCache: undefined,
      slices: history.slices,
      age: before ? before.age + 1 : 0,
      isStill: starting !== undefined,
      elapsed: tick.deltaTime + (previous && !starting ? tick.time - previous.time : 0),
      previousPose: before?.pose ?? pose,
      previousOrigin: before?.origin ?? origin,
      previousTime: before?.time ?? tick.time,
      previousVersion: before?.version ?? tick.version,
      previousCapacity: previous?.transforms?.capacity ?? 0,
      previousPoseRows: previous?.transforms?.poseRows ?? 0,
      hadSkyMaps: before !== undefined && skyDistanceOf(before.effects, before.surroundings) > 0,
    };
    const shadowCache = pooled.shadowCache.value;
    if (!starting) values.shadowCache = shadowCache.continueWith(values, before, shape.views[position], tick.library);
    const scratch = pooled.scratch.value;
    const pickMap = pooled.pickMap.texture;
    const inputs = {
      setup,
      values,
      history,
      previous,
      scratch,
      shadowCache,
      pickMap,
      custom: custom?.inputs,
      readbacks,
      next: undefined,
    };
    const last = addSamples(inputs, request.samples);
    if (config.shading === 'sensors') return inputs;
    const pick = request.picks[index];
    pick.map = pooled.pickMap;
    pick.phase = phaseOf(last);
    return inputs;
  }
}

// Declares a scene's frame: one tick, then each view, then the picture. It runs once for each shape of frame.

import { animateNodesJob } from '../animation/scene-animator.js';
import type { PlanBuilder } from '../frame/app/plan-builder.js';
import { type Readback, readbackPass } from '../frame/app/readback.js';
import type { SwapChain } from '../frame/app/swap-chain.js';
import type { FrameTexture, FrameValue, ResourceUse, TaskId } from '../frame/plan/declarations.js';
import { use } from '../frame/plan/declarations.js';
import { clearPass } from '../frame/upload/clears.js';
import type { TextureDesc } from '../gpu/addon.js';
import type { Format } from '../gpu/protocol.js';
import type { GpuTexture } from '../gpu/resources.js';
import { addSimulation, addTableUpload } from '../scene/tick-plan.js';
import { addTransforms } from '../scene/transform-plan.js';
import type { FrameInputs, FrameShape, ViewInputs } from './frame-shape.js';
import { loadLitView } from './lit-view.js';
import { loadBlits } from './passes/blit/blit.js';
import { loadDebugView } from './passes/debug-view/debug-view.js';
import { addDecalUpload, withDecals } from './passes/decals/decals.js';
import { loadExposure } from './passes/exposure/exposure.js';
import { loadGBuffer } from './passes/g-buffer/g-buffer.js';
import { loadObjectRecords } from './passes/object-records/object-records.js';
import { addOverlay } from './passes/overlay/overlay-pass.js';
import { addEmitterUpload } from './passes/particles/particles.js';
import { pickMapDesc } from './passes/pick/pick-map.js';
import { loadSkinning } from './passes/skinning/skinning.js';
import type { Compile, PassOptions, RenderContext, Uses } from './render-context.js';
import { beside, pictureDesc } from './render-context.js';
import { addSensorView } from './sensors/sensor-view.js';
import { ViewportQueue } from './views/viewport-queue.js';

const VIEW_CONSTANTS = beside(import.meta.url, 'jobs/view-constants.js');

/** A placeholder for an imported texture. The plan depends only on its mip count. */
const importedAs = (name: string, format: Format, mips = 1): TextureDesc => ({
  name,
  format,
  width: 1,
  height: 1,
  mips,
  usage: ['sampled'],
});

type SharedContext = Pick<RenderContext, 'plan' | 'frame' | 'shownTargets' | 'blank' | 'environmentMap'> & PassOptions;

function sharedContextOf(plan: PlanBuilder<FrameInputs>, frame: FrameShape, options: PassOptions): SharedContext {
  const read = (desc: TextureDesc, resolve: (inputs: FrameInputs) => GpuTexture) =>
    use.read(plan.importTexture(desc, resolve));
  const blank = read(importedAs('blank', 'depth16'), (inputs) => inputs.blank);
  const environment = importedAs('environment', 'rgba16float', frame.environmentMips);
  return {
    plan,
    frame,
    blank,
    environmentMap:
      frame.environmentMips > 0 ? read(environment, (inputs) => inputs.environmentMap as GpuTexture) : blank,
    shownTargets: Array.from({ length: frame.shownTargets }, (_, index) =>
      read(importedAs('render target', 'rgba16float'), (inputs) => inputs.shownTargets[index].resource),
    ),
    ...options,
    // Each sample needs the buffers of the one before, so a second queue would only add waits.
    asyncQueue: frame.samples > 1 ? 'graphics' : options.asyncQueue,
  };
}

/** Returns the resources that mesh passes bind, except the objects and the view. */
function addLibrary(plan: PlanBuilder<FrameInputs>, edited: TaskId): Uses {
  const buffer = (name: 'vertices' | 'indices' | 'morphs') =>
    plan.importBuffer(name, ({ scene }) => scene.tick.library[name]);
  return {
    vertices: use.read(buffer('vertices')),
    indices: use.read(buffer('indices')),
    morphs: use.read(buffer('morphs')),
    materials: use.read(addTableUpload(plan, 'materials', edited)),
    poses: use.read(addTableUpload(plan, 'poses', edited)),
  };
}

/** Each sample of a view has blocks of its own. */
const blockOf = ({ samples }: FrameShape, index: number, sample: number) => index * samples + sample;

const sampleOf = (first: ViewInputs, sample: number): ViewInputs =>
  sample === 0 ? first : sampleOf(first.next as ViewInputs, sample - 1);

/** Returns the values of each sample of the view at this position. */
function addViewConstants(plan: PlanBuilder<FrameInputs>, frame: FrameShape, position: number): FrameValue[] {
  return Array.from({ length: frame.samples }, (_, sample) => {
    const values = plan.addValue(({ views }) => sampleOf(views[position], sample).values);
    const params = blockOf(frame, frame.views[position].index, sample);
    plan.addJob({
      name: 'view constants',
      phase: 'update',
      module: VIEW_CONSTANTS,
      params,
      values,
      writesConstants: true,
    });
    return values;
  });
}

/** Every task since `first`. */
const tasksSince = (first: TaskId, plan: PlanBuilder<FrameInputs>) =>
  Array.from({ length: plan.nextTask - first }, (_, index) => (first + index) as TaskId);

export async function loadFramePasses(compile: Compile, options: PassOptions) {
  const [addGBuffer, addLitView, addDebugView, blits, addExpansion, addSkinning, addExposure] = await Promise.all([
    loadGBuffer(compile).then(withDecals),
    loadLitView(compile),
    loadDebugView(compile),
    loadBlits(compile),
    loadObjectRecords(compile, options.asyncQueue),
    loadSkinning(compile, options.asyncQueue),
    loadExposure(compile),
  ]);

  function addView(context: RenderContext, result: FrameTexture): void {
    const { plan, shape, viewOf } = context;
    const addShaded = (shaded: FrameTexture): ResourceUse => {
      if (shape.shading === 'lit') return addLitView(context, addGBuffer, shaded).gBufferDepth;
      const { surfaces } = addGBuffer(context, 'anyKey');
      addDebugView(context, surfaces, shaded);
      return surfaces.gBufferDepth;
    };
    if (shape.hasOverlay)
      addOverlay(plan, context.shownTargets, (inputs) => viewOf(inputs).setup.overlay, addShaded, result);
    else addShaded(result);
  }

  /** Draws the views, those with a viewport into `picture`. */
  function addViews(shared: SharedContext, picture: FrameTexture | undefined): void {
    const { plan, frame } = shared;
    const values = frame.views.map((_, position) => addViewConstants(plan, frame, position));
    let firstTask = plan.nextTask;
    let scene = addTransforms(plan, 0, addSimulation(plan, frame.systems, animateNodesJob));
    const library = addLibrary(plan, firstTask);
    const addObjects = (origin: number) => {
      addExpansion(plan, origin, scene);
      // Without characters no shader reads the cache, so any buffer serves.
      return frame.hasCharacters
        ? addSkinning(plan, library, scene.objectsReady)
        : { posing: undefined, skinCache: library.poses };
    };
    let characters = addObjects(0);
    const emitters = addEmitterUpload(plan, frame);
    const decals = addDecalUpload(plan, frame);
    const viewports = new ViewportQueue(frame.views);
    let isPictureBlank = frame.views.every(({ output }) => output !== 'picture');
    const clearPicture = () => {
      if (picture && isPictureBlank) plan.addPass(clearPass([picture]));
      isPictureBlank = false;
    };

    for (const [position, shape] of frame.views.entries()) {
      // The world has one origin at a time, so the transform to a new origin waits for the previous origin's views.
      if (position > 0 && shape.origin !== frame.views[position - 1].origin) {
        const earlier = tasksSince(firstTask, plan);
        firstTask = plan.nextTask;
        scene = addTransforms(plan, shape.origin, earlier);
        characters = addObjects(shape.origin);
      }
      const { index, width, height, output } = shape;
      const pickMap = plan.importTexture(pickMapDesc(width, height), ({ views }) => views[position].pickMap);
      const { posing, skinCache } = characters;
      const common = { ...shared, shape, width, height, scene, posing, emitters, decals, pickMap, sharedTasks: {} };
      const startSample = (sample: number): RenderContext => {
        const viewOf = ({ views }: FrameInputs) => sampleOf(views[position], sample);
        const own = { viewOf, values: values[position][sample] };
        const exposure = addExposure({ plan, shape, ...own, block: blockOf(frame, index, sample) });
        const meshUses = { view: exposure.view, objects: use.read(scene.objects), ...library, skinCache };
        const nextSample = () => (sample + 1 < frame.samples ? startSample(sample + 1) : undefined);
        return { ...common, ...own, ...exposure, meshUses, sample, nextSample };
      };
      const context = startSample(0);
      if (output === 'none') {
        if (shape.shading === 'sensors') addSensorView(context, addGBuffer);
        else addLitView(context, addGBuffer, undefined);
        continue;
      }
      if (picture && output === 'picture') {
        addView(context, picture);
        continue;
      }
      const own = plan.createTexture(pictureDesc(width, height, 'view'));
      addView(context, own);
      if (output === 'viewport') clearPicture();
      if (picture && output === 'viewport') viewports.add(index, () => blits.addToViewport(context, own, picture));
      else blits.addToTarget(context, own);
    }
    clearPicture();
  }

  function declare(plan: PlanBuilder<FrameInputs>, frame: FrameShape): void {
    const shared = sharedContextOf(plan, frame, options);
    if (!frame.picture) {
      addViews(shared, undefined);
      return;
    }
    const { width, height, isPresented, isReadBack, hasOverlay } = frame.picture;
    const desc = pictureDesc(width, height);
    const windowPicture = ({ swapChain }: FrameInputs) => (swapChain as SwapChain).pictureOf(desc);
    const picture = isPresented ? plan.importTexture(desc, windowPicture) : plan.createTexture(desc);
    const addUnder = (under: FrameTexture) => {
      addViews(shared, under);
      return shared.blank;
    };
    if (hasOverlay) addOverlay(plan, shared.shownTargets, ({ overlay }) => overlay, addUnder, picture);
    else addViews(shared, picture);

    if (isReadBack) {
      const buffer = plan.importBuffer('readback', ({ readback }) => (readback as Readback).acquire(), 'readback');
      plan.addPass(readbackPass(picture, buffer));
    }
    if (isPresented)
      plan.addPresent(picture, (inputs) => ({
        swapChain: (inputs.swapChain as SwapChain).handle,
        picture: windowPicture(inputs).handle,
      }));
  }

  return { declare, readTarget: blits.readTarget };
}

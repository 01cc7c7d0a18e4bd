import { FrameplanError } from '../common/errors.js';
import { checkAmounts } from '../common/values.js';
import type { FrameBuilder } from '../frame/app/frame-builder.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { type FrameTexture, use } from '../frame/plan/declarations.js';
import { EnvironmentMap } from '../resources/environment/environment-map.js';
import { paintStudio } from '../resources/environment/studio.js';
import { type Camera, viewOf } from '../scene/camera.js';
import type { Environment } from '../scene/environment.js';
import { originFor } from '../scene/origin.js';
import { Scene } from '../scene/scene.js';
import { Blank } from './blank.js';
import { directionalsOf } from './directionals.js';
import { type Effects, type Quality, resolveEffects } from './effects.js';
import { loadLitView } from './lit-view.js';
import { type DebugView, debugViews, loadDebugView } from './passes/debug-view/debug-view.js';
import { meshUsesOf } from './passes/draws/draw-pass.js';
import { addGBuffer, type GBuffer } from './passes/g-buffer/g-buffer.js';
import type { Overlay, OverlayOptions } from './passes/overlay/overlay.js';
import { loadOverlay, prepareOverlay } from './passes/overlay/overlay-pass.js';
import { Picker } from './passes/pick/picker.js';
import { ScreenSpace } from './passes/pick/screen-space.js';
import { type Compile, libraryIncludes, type RenderContext } from './render-context.js';
import { jitterOf, packView } from './view-constants.js';
import { type TemporalState, ViewHistory } from './view-history.js';

export const views = ['lit', ...debugViews] as const;

export interface RendererOptions {
  /** Whether light culling and rain run on the compute queue, beside the drawing. They do by default. */
  asyncCompute?: boolean;
}

export interface RenderOptions {
  scene: Scene;
  camera: Camera;
  /** Width and height in pixels. */
  size: readonly [number, number];
  /** `albedo` is the sRGB base colour, with no lighting. Only `lit` has effects. */
  view?: 'lit' | DebugView;
  /** The seconds that the scene's time advances by. The default is 1/60. */
  deltaTime?: number;
  /** `low` suits a software adapter. The default is `high`. */
  quality?: Quality;
  effects?: Effects;
  /** The frame takes nothing from this camera's earlier ones. A sudden turn or leap counts as a cut by itself. */
  cut?: boolean;
  /** Drawn over the picture, after tone mapping. */
  overlay?: Overlay;
}

/** A still takes no time and has no past. */
export type StillOptions = Omit<RenderOptions, 'deltaTime' | 'cut'>;

/** Where a frame leaves its results. A window has its own. */
interface Canvas {
  picture?: FrameTexture;
  picker?: Picker;
}

/** Declares a frame's passes, and gives the picture, as 8-bit sRGB. */
export type DeclareFrame = (frame: FrameBuilder, canvas?: Canvas) => FrameTexture;

/** Both kinds of preparing check the options, and take the camera and the environment as they are. */
export interface Renderer {
  prepare(options: RenderOptions): DeclareFrame;
  /** The frames must be frozen in order, with no other between them. The last one gives the still. */
  prepareStill(options: StillOptions): DeclareFrame[];
  loadOverlay(options: OverlayOptions): Promise<Overlay>;
  /** For frames that bring none. */
  readonly picker: Picker;
}

function setUpView(loop: FrameLoop, options: StillOptions, keepsOrigin: boolean) {
  const { scene, camera, size, view = 'lit', quality = 'high' } = options;
  if (!(scene instanceof Scene) || scene.owner !== loop)
    throw new FrameplanError('STALE_HANDLE', 'the scene was not made by this engine');
  if (!views.includes(view))
    throw new FrameplanError('BAD_ARGUMENT', `view must be one of ${views.join(', ')}, not ${view}`);
  const screen = new ScreenSpace({ camera, size });
  const { width, height } = screen;
  const litEffects = resolveEffects(quality, options.effects ?? undefined);
  const effects = view === 'lit' ? litEffects : {};
  const { environment } = scene;
  if (environment.map !== 'studio') environment.map?.checkAlive();
  scene.core.checkUsable();
  const origin = originFor(camera, keepsOrigin ? scene.frames.origin : undefined);
  const cameraView = viewOf(camera, width / height, origin);
  scene.tree.update();
  const directionals = directionalsOf(environment.sun, scene.tree.directionalLights());
  const addOverlay = prepareOverlay(loop, options.overlay, screen);
  return {
    scene,
    camera,
    cameraView,
    origin,
    directionals,
    view,
    width,
    height,
    effects,
    environment,
    screen,
    addOverlay,
  };
}

type ViewSetup = ReturnType<typeof setUpView>;

export async function loadRenderer(loop: FrameLoop, { asyncCompute = true }: RendererOptions = {}): Promise<Renderer> {
  const compile: Compile = (desc) =>
    loop.createPipeline({ ...desc, includes: { ...libraryIncludes, ...desc.includes } });
  const [addLitView, addDebugView] = await Promise.all([loadLitView(compile, loop), loadDebugView(compile)]);
  const history = new ViewHistory(loop);
  const picker = new Picker(loop);
  const blank = new Blank(loop);
  const asyncQueue = asyncCompute ? 'compute' : 'graphics';
  let studio: EnvironmentMap | undefined;

  function mapOf({ map }: Environment): EnvironmentMap | undefined {
    if (map !== 'studio') return map;
    studio ??= new EnvironmentMap(loop, paintStudio());
    return studio;
  }

  /** With no `deltaTime`, the scene's clock and systems stand still. */
  function declare(
    frame: FrameBuilder,
    shot: ViewSetup,
    temporal: TemporalState,
    deltaTime?: number,
    canvas: Canvas = {},
  ) {
    const { cameraView, view, width, height, effects, environment } = shot;
    const lightCull = {
      planes: cameraView.planes,
      eye: cameraView.position,
      shadowed: effects.spotShadows?.count ?? 0,
    };
    const base: Omit<RenderContext, 'view' | 'meshUses'> = {
      frame,
      scene: shot.scene.frames.addTo(frame, lightCull, deltaTime, shot.origin),
      environment,
      environmentMap: view === 'lit' ? mapOf(environment)?.addTo(frame) : undefined,
      directionals: shot.directionals,
      scenePasses: [...shot.scene.passes],
      camera: cameraView,
      effects,
      temporal,
      width,
      height,
      blank: blank.addTo(frame),
      pickMap: (canvas.picker ?? picker).beginFrame(frame, shot, jitterOf({ effects, temporal })),
      asyncQueue,
    };
    const viewBlock = use.read(frame.addConstants(packView(base)));
    const context = Object.assign(base, { view: viewBlock, meshUses: meshUsesOf(base.scene, viewBlock) });
    const picture =
      canvas.picture ??
      frame.createTexture({ name: 'picture', format: 'rgba8unorm', width, height, usage: ['storage'] });
    const addView = (result: FrameTexture): GBuffer => {
      if (view === 'lit') return addLitView(context, result);
      const { surfaces } = addGBuffer(context, 'anyKey');
      addDebugView(context, surfaces, view, result);
      return surfaces;
    };
    if (shot.addOverlay) shot.addOverlay(context, addView, picture);
    else addView(picture);
    return picture;
  }

  return {
    prepare(options) {
      const { deltaTime = 1 / 60, cut = false } = options;
      checkAmounts('deltaTime', deltaTime, 1);
      const shot = setUpView(loop, options, !cut);
      const { scene, camera, cameraView, width, height, effects } = shot;
      const setup = [width, height, effects.antiAliasing !== undefined, effects.rain?.distance, ...shot.origin];
      return (frame, canvas) => {
        const temporal =
          shot.view === 'lit'
            ? history.advance(frame, { scene, camera, cameraView, setup, cut })
            : history.still(cameraView, 0);
        return declare(frame, shot, temporal, deltaTime, canvas);
      };
    },
    prepareStill(options) {
      const shot = setUpView(loop, options, false);
      return Array.from(
        { length: shot.effects.antiAliasing?.frames ?? 1 },
        (_, age) => (frame) => declare(frame, shot, history.still(shot.cameraView, age)),
      );
    },
    picker,
    loadOverlay: (options) => loadOverlay(loop, compile, options),
  };
}

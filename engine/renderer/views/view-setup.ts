// Checks a call's options, and takes its cameras, overlays and surroundings as they are. It changes nothing.

import { FrameplanError } from '../../common/errors.js';
import type { Vec2 } from '../../common/values.js';
import { checkChoice } from '../../common/values.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import { pin } from '../../gpu/pin.js';
import type { Camera } from '../../scene/camera.js';
import { poseOfCamera } from '../../scene/camera.js';
import type { CameraPose } from '../../scene/camera-view.js';
import type { Environment } from '../../scene/environment.js';
import { ALL_LAYERS, checkLayers } from '../../scene/layers.js';
import type { DirectionalLight } from '../../scene/light.js';
import { Scene } from '../../scene/scene.js';
import type { ActiveEffects } from '../effects.js';
import { resolveEffects } from '../effects.js';
import type { OverlayDrawing } from '../passes/overlay/overlay-drawing.js';
import { packOverlay } from '../passes/overlay/overlay-drawing.js';
import { directionalsOf } from './directionals.js';
import type { RenderOptions, Shading, ViewArea, ViewOptions } from './view-options.js';
import { areaOf, checkSize, shadings, viewsOf } from './view-options.js';

/** One view of a frame or a still. */
export interface ViewSetup extends ViewArea {
  /** Its position in the caller's list. */
  index: number;
  camera: Camera;
  pose: CameraPose;
  shading: Shading;
  effects: ActiveEffects;
  layers: number;
  cut: boolean;
  /** There is at least one, which may be dark. The first is the sun, and casts the shadows. */
  directionals: readonly DirectionalLight[];
  overlay: OverlayDrawing | undefined;
}

export interface FrameSetup {
  scene: Scene;
  environment: Environment;
  /** Absent if there is no picture. */
  size: Vec2 | undefined;
  views: ViewSetup[];
  /** Whether the caller listed its views. */
  hasViews: boolean;
  /** Over the whole picture. */
  overlay: OverlayDrawing | undefined;
}

const NO_EFFECTS: ActiveEffects = pin({});

function setUpView(options: RenderOptions, view: ViewOptions, index: number, size: Vec2 | undefined): ViewSetup {
  const { scene } = options;
  const { camera } = view;
  const shading = view.view ?? options.view ?? 'lit';
  checkChoice('view', shading, shadings);
  const { x, y, width, height, target } = areaOf(view, size, options.views ? `views[${index}]` : 'the view');
  target?.checkDrawable(scene.core.library);
  const pose = poseOfCamera(camera, scene.core);
  const effects = resolveEffects(view.quality ?? options.quality ?? 'high', options.effects, view.effects);
  const layers = checkLayers(view.layers ?? options.layers ?? ALL_LAYERS);
  return {
    index,
    x,
    y,
    width,
    height,
    target,
    camera,
    pose,
    shading,
    effects: shading === 'lit' ? effects : NO_EFFECTS,
    layers,
    cut: view.cut ?? options.cut ?? false,
    directionals: directionalsOf(scene.environment.sun, scene.tree.directionalLights(layers)),
    overlay: view.overlay === undefined ? undefined : packOverlay(scene.owner, view.overlay, width, height, pose),
  };
}

export function setUpFrame(loop: FrameLoop, options: RenderOptions): FrameSetup {
  const { scene, overlay } = options;
  if (!(scene instanceof Scene) || scene.owner !== loop)
    throw new FrameplanError('STALE_HANDLE', 'the scene was not made by this engine');
  const hasViews = options.views !== undefined;
  const size = hasViews && options.size === undefined && overlay === undefined ? undefined : checkSize(options.size);
  scene.tree.update();
  const views = viewsOf(options).map((view, index) => setUpView(options, view, index, size));
  const setup = {
    scene,
    environment: scene.environment,
    size,
    views,
    hasViews,
    overlay: hasViews && size && overlay !== undefined ? packOverlay(loop, overlay, size[0], size[1]) : undefined,
  };
  checkTargetsDiffer(views);
  checkAlive(setup);
  return setup;
}

function checkTargetsDiffer(views: readonly ViewSetup[]): void {
  for (const { target, index } of views) {
    const first = target && views.find((view) => view.target === target);
    if (first && first.index !== index)
      throw new FrameplanError('BAD_ARGUMENT', `views[${first.index}] and views[${index}] have the same target`);
  }
}

/** Again for each frame of a still, since a pass's `declare` may dispose of things between them. */
export function checkAlive({ scene, environment, views, overlay }: FrameSetup): void {
  if (environment.map !== 'studio') environment.map?.checkAlive();
  scene.core.checkUsable();
  overlay?.checkAlive();
  for (const view of views) {
    view.overlay?.checkAlive();
    view.target?.checkDrawable(scene.core.library);
  }
}

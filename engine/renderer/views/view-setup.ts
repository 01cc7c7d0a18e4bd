// Takes a snapshot of a call's cameras, overlays and environment. It changes nothing.

import { poseOfCamera } from '../../scene/camera.js';
import type { CameraPose } from '../../scene/camera-view.js';
import type { Environment } from '../../scene/environment.js';
import type { DirectionalLight } from '../../scene/light.js';
import { guessEv100 } from '../passes/exposure/guess.js';
import type { OverlayDrawing } from '../passes/overlay/overlay-drawing.js';
import { packOverlay } from '../passes/overlay/overlay-drawing.js';
import type { FrameConfig, ViewConfig } from './frame-config.js';

/** One view of a frame or a still. */
export interface ViewSetup {
  config: ViewConfig;
  pose: CameraPose;
  /** There is at least one, which may be dark. The first is the sun, and casts the shadows. */
  directionals: readonly DirectionalLight[];
  overlay: OverlayDrawing | undefined;
}

export interface FrameSetup {
  config: FrameConfig;
  environment: Environment;
  views: ViewSetup[];
  sensors: ViewSetup[];
  /** Over the whole picture. */
  overlay: OverlayDrawing | undefined;
}

/** The debug views have no exposure. */
export const isMetered = ({ pose, config }: ViewSetup): boolean => pose.isAutoExposed && config.shading === 'lit';

export function setUpFrame(config: FrameConfig): FrameSetup {
  const { scene, size, overlaySource } = config;
  const { environment, tree, owner } = scene;
  tree.update();
  const views: ViewSetup[] = [];
  const sensors: ViewSetup[] = [];
  for (let at = 0; at < config.views.length; at++) {
    const view = config.views[at];
    const pose = poseOfCamera(view.camera, scene.core);
    const directionals = view.directionalChoice.of(environment, tree.directionalLights);
    if (pose.isAutoExposed) pose.ev100 = guessEv100(environment, directionals[0]);
    const source = view.overlaySource;
    views.push({
      config: view,
      pose,
      directionals,
      overlay: source === undefined ? undefined : packOverlay(owner, source, view.width, view.height, pose),
    });
    if (view.sensor) sensors.push({ config: view.sensor, pose, directionals, overlay: undefined });
  }
  const overlay = size && overlaySource !== undefined ? packOverlay(owner, overlaySource, size[0], size[1]) : undefined;
  const setup = { config, environment, views, sensors, overlay };
  checkAlive(setup);
  return setup;
}

/** Called again for each frame of a still, since a pass's `declare` may dispose of objects between frames. */
export function checkAlive({ config: { scene }, environment, views, overlay }: FrameSetup): void {
  if (environment.map !== 'studio') environment.map?.checkAlive();
  if (scene.core.isDisposed) scene.core.checkUsable();
  overlay?.checkAlive();
  for (let at = 0; at < views.length; at++) {
    const view = views[at];
    view.overlay?.checkAlive();
    view.config.target?.checkDrawable(scene.core.library);
  }
}

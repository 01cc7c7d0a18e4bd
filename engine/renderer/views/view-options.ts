import { checkInteger, FrameplanError, shown } from '../../common/errors.js';
import type { Keys } from '../../common/options.js';
import { checkKeys } from '../../common/options.js';
import type { Vec2 } from '../../common/values.js';
import { limits } from '../../gpu/protocol.js';
import type { Camera } from '../../scene/camera.js';
import type { Scene } from '../../scene/scene.js';
import type { Effects, Quality } from '../effects.js';
import type { Overlay } from '../passes/overlay/overlay.js';
import { RenderTarget } from '../render-target.js';
import type { OutputName } from '../sensors/outputs.js';

export const MAX_VIEWS = 64;
export const debugViews = ['albedo', 'normal', 'depth'] as const;
export type DebugView = (typeof debugViews)[number];
export const shadings = ['lit', ...debugViews] as const;
export type Shading = (typeof shadings)[number];

/** Settings for one view. Those given for the frame are the defaults of its views. */
export interface ViewSettings {
  /** `albedo` is the sRGB base colour, with no lighting. Only `lit` has effects. */
  view?: Shading;
  /** `low` suits a software adapter. The default is `high`. */
  quality?: Quality;
  /** A view's effects override the frame's, setting by setting. */
  effects?: Effects;
  /** A mask of 32 bits: the objects and lights that share a bit with it are shown. By default all are. */
  layers?: number;
  /** Discards the view's history. A sudden turn or jump of the camera is detected as a cut automatically. */
  cut?: boolean;
  /** What to read back as typed arrays: metric depth, normals, object ids, motion or linear colour. */
  outputs?: readonly OutputName[];
}

/** One camera's picture, in a part of the frame's or in a render target. */
export interface ViewOptions extends ViewSettings {
  camera: Camera;
  /** x, y, width and height, in pixels from the picture's top left corner. The default is the whole picture. */
  viewport?: readonly [number, number, number, number];
  /** In place of a viewport. */
  target?: RenderTarget;
  /** Drawn over this view, in its own pixels. */
  overlay?: Overlay;
}

export interface SceneRenderOptions extends ViewSettings {
  scene: Scene;
  /** The seconds that the scene's time advances by. The default is 1/60. */
  deltaTime?: number;
  /** Drawn over the picture, after tone mapping. */
  overlay?: Overlay;
}

/** The short form of one view. */
export interface CameraRenderOptions extends SceneRenderOptions {
  camera: Camera;
  /** Width and height in pixels. */
  size: readonly [number, number];
  views?: undefined;
}

export interface ViewsRenderOptions extends SceneRenderOptions {
  /** Up to 64, which all see the same tick of the scene. A later viewport lies over an earlier one. */
  views: readonly ViewOptions[];
  /** Of the picture. A frame that draws only to render targets needs none. */
  size?: readonly [number, number];
  camera?: undefined;
}

export type RenderOptions = CameraRenderOptions | ViewsRenderOptions;

const viewKeys: Keys<ViewOptions> = {
  camera: 0,
  viewport: 0,
  target: 0,
  overlay: 0,
  view: 0,
  quality: 0,
  effects: 0,
  layers: 0,
  cut: 0,
  outputs: 0,
};

/** A frame and a still both accept all these keys, so that one options object can serve both calls. */
const frameKeys: Keys<RenderOptions & Record<'readback' | 'bitDepth' | 'hdr', unknown>> = {
  scene: 0,
  camera: 0,
  views: 0,
  size: 0,
  view: 0,
  deltaTime: 0,
  quality: 0,
  effects: 0,
  layers: 0,
  cut: 0,
  outputs: 0,
  overlay: 0,
  readback: 0,
  bitDepth: 0,
  hdr: 0,
};

export const checkFrameKeys = (name: string, options: RenderOptions): void => checkKeys(name, options, frameKeys);

const refusal = (detail: string, remedy?: string) => new FrameplanError('BAD_ARGUMENT', detail, { remedy });

/** Where a view's pixels go: a rectangle of the picture, or the whole of a target. */
export interface ViewArea {
  x: number;
  y: number;
  width: number;
  height: number;
  target: RenderTarget | undefined;
}

export function checkSize(size: readonly [number, number] | undefined): Vec2 {
  const width = checkInteger('the width in size', size?.[0] as number, 1, limits.textureSize);
  return [width, checkInteger('the height in size', size?.[1] as number, 1, limits.textureSize)];
}

export function areaOf({ viewport, target }: ViewOptions, size: Vec2 | undefined, name: string): ViewArea {
  if (target !== undefined) {
    if (viewport !== undefined) throw refusal(`${name} has a viewport and a target, and may have only one`);
    if (!(target instanceof RenderTarget)) throw refusal(`the target of ${name} must come from createRenderTarget`);
    return { x: 0, y: 0, width: target.width, height: target.height, target };
  }
  if (!size) throw refusal(`${name} has no target, so the frame needs a size`);
  if (viewport === undefined) return { x: 0, y: 0, width: size[0], height: size[1], target };
  if (viewport?.length !== 4)
    throw refusal(`the viewport of ${name} must be x, y, width and height, not ${shown(viewport)}`);
  const x = checkInteger(`x in the viewport of ${name}`, viewport[0], 0, size[0] - 1);
  const y = checkInteger(`y in the viewport of ${name}`, viewport[1], 0, size[1] - 1);
  const width = checkInteger(`the width in the viewport of ${name}`, viewport[2], 1, size[0] - x);
  const height = checkInteger(`the height in the viewport of ${name}`, viewport[3], 1, size[1] - y);
  return { x, y, width, height, target };
}

/** The views of either form. The short form's overlay is its view's. */
export function viewsOf({ views, camera, overlay }: RenderOptions): readonly ViewOptions[] {
  if (views === undefined) return [{ camera, overlay }];
  if (camera !== undefined) throw refusal('a frame takes a camera or views, not both', 'Give each view its camera.');
  if (!Array.isArray(views) || views.length === 0) throw refusal('views must be an array of at least one view');
  if (views.length > MAX_VIEWS)
    throw new FrameplanError('LIMIT_EXCEEDED', `a frame has at most ${MAX_VIEWS} views, not ${views.length}`);
  for (let index = 0; index < views.length; index++) checkKeys(`views[${index}]`, views[index], viewKeys);
  return views;
}

import { checkInteger, FrameplanError } from '../../../common/errors.js';
import { LruCache } from '../../../common/lru-cache.js';
import type { Vec2, Vec3 } from '../../../common/values.js';
import { checkNumbers } from '../../../common/values.js';
import type { Camera } from '../../../scene/camera.js';
import { poseOfCamera } from '../../../scene/camera.js';
import type { ViewArea } from '../../views/view-options.js';
import { checkSize } from '../../views/view-options.js';
import { ScreenSpace } from './screen-space.js';

export interface Viewpoint {
  camera: Camera;
  /** Width and height in pixels. */
  size: readonly [number, number];
}

/** A view, as far as picking and projecting need it. */
export interface PlacedCamera extends ViewArea {
  camera: Camera;
}

export function chooseView<View>(views: readonly View[], index: number): View {
  return views[checkInteger('the index of the view', index, 0, views.length - 1)];
}

/** Cached, since an app may project hundreds of labels with the same camera pose. */
const screens = new LruCache<object, ScreenSpace>(4);

function projectBy(point: Vec3, camera: Camera, width: number, height: number): Vec2 | undefined {
  const pose = poseOfCamera(camera);
  const key = { pose, width, height };
  return (screens.get(key) ?? screens.add(key, new ScreenSpace(pose, width, height))).pixelOf(point);
}

/**
 * With a view index, the result is in that view's pixels. Without `by`, it is in the picture's pixels, through the
 * first view that has a viewport.
 */
export function project(
  point: Vec3,
  by: Viewpoint | number | undefined,
  views: readonly PlacedCamera[],
): Vec2 | undefined {
  checkNumbers('the point', point, 3);
  if (typeof by === 'object' && by?.camera) return projectBy(point, by.camera, ...checkSize(by.size));
  const view = typeof by === 'number' && views.length > 0 ? chooseView(views, by) : views.find(({ target }) => !target);
  if (!view || (by !== undefined && typeof by !== 'number')) {
    const remedy = 'Call it in the run of a window, or after a frame, or give engine.project { camera, size }.';
    throw new FrameplanError('BAD_ARGUMENT', 'there is no camera to project by', { remedy });
  }
  const pixel = projectBy(point, view.camera, view.width, view.height);
  return pixel && by === undefined ? [pixel[0] + view.x, pixel[1] + view.y] : pixel;
}

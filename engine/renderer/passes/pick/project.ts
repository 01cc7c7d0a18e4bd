import { checkInteger, FrameplanError } from '../../../common/errors.js';
import { LruCache } from '../../../common/lru-cache.js';
import { checkNumbers, toVec3, type Vec2, type Vec3Like } from '../../../common/values.js';
import type { Camera } from '../../../scene/camera.js';
import { poseOfCamera } from '../../../scene/camera.js';
import type { ViewArea } from '../../views/view-options.js';
import { checkSize } from '../../views/view-options.js';
import { ScreenSpace, type ViewRay } from './screen-space.js';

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

function screenOf({ camera, width, height }: PlacedCamera): ScreenSpace {
  const pose = poseOfCamera(camera);
  const key = { pose, width, height };
  return screens.get(key) ?? screens.add(key, new ScreenSpace(pose, width, height));
}

type By = Viewpoint | number | undefined;

/** The view that `by` names, at the corner of its own pixels, or else `preferred` or the first that has a viewport. */
function viewFor(by: By, views: readonly PlacedCamera[], preferred?: PlacedCamera): PlacedCamera {
  if (typeof by === 'object' && by?.camera) {
    const [width, height] = checkSize(by.size);
    return { camera: by.camera, x: 0, y: 0, width, height, target: undefined };
  }
  if (typeof by === 'number' && views.length > 0) return { ...chooseView(views, by), x: 0, y: 0 };
  const view = preferred ?? views.find(({ target }) => !target);
  if (view && by === undefined) return view;
  const remedy = "Call it in the run of a window, or after a frame, or give the engine's call { camera, size }.";
  throw new FrameplanError('BAD_ARGUMENT', 'there is no camera to project by', { remedy });
}

export const showsPixel = (view: ViewArea, x: number, y: number): boolean =>
  !view.target && x >= view.x && y >= view.y && x < view.x + view.width && y < view.y + view.height;

/**
 * With a view index, the result is in that view's pixels. Without `by`, it is in the picture's pixels, through the
 * first view that has a viewport.
 */
export function project(point: Vec3Like, by: By, views: readonly PlacedCamera[]): Vec2 | undefined {
  checkNumbers('the point', point, 3);
  const view = viewFor(by, views);
  const pixel = screenOf(view).pixelOf(toVec3(point));
  return pixel && [pixel[0] + view.x, pixel[1] + view.y];
}

/** Without `by`, it goes through the view that shows that pixel of the picture. */
export function unproject(x: number, y: number, by: By, views: readonly PlacedCamera[]): ViewRay {
  checkNumbers('the place to unproject', [x, y], 2);
  const shown = views.findLast((each) => showsPixel(each, x, y));
  const view = viewFor(by, views, shown);
  return screenOf(view).rayThrough(x - view.x, y - view.y);
}

// Orders a frame's views, so that the one which draws a render target comes before those that show it.

import type { LastingTexture } from '../../frame/plan/declarations.js';
import { cameraViewOf } from '../../scene/camera-view.js';
import { MaterialVisibility } from '../../scene/material-visibility.js';
import type { Scene } from '../../scene/scene.js';
import type { RenderTarget } from '../render-target.js';
import type { ViewSetup } from './view-setup.js';

interface OrderedView {
  setup: ViewSetup;
  /** Has the render targets that users' passes use in this view. */
  custom: { targets: ReadonlySet<LastingTexture>; writtenTargets: ReadonlySet<LastingTexture> } | undefined;
}

/** Whether a view may show the target: through its overlay, a pass, or a material that it sees. */
export function visibilityOf(scene: Scene, target: RenderTarget): (view: OrderedView, planes: Float32Array) => boolean {
  const materials = target.users.size > 0 ? new MaterialVisibility(scene.tree, scene.groups, target.users) : undefined;
  return ({ setup: { overlay, config }, custom }, planes) =>
    Boolean(
      overlay?.textures.includes(target) || custom?.targets.has(target) || materials?.mayBeSeen(config.layers, planes),
    );
}

/** Whether a view may show what the writer draws, or what its passes write and the view itself does not. */
function dependenceOn(scene: Scene, writer: OrderedView): (view: OrderedView, planes: Float32Array) => boolean {
  const showsOwn = visibilityOf(scene, writer.setup.config.target as RenderTarget);
  const written = Array.from(writer.custom?.writtenTargets ?? [], (target) => {
    const shows = visibilityOf(scene, target as RenderTarget);
    return (view: OrderedView, planes: Float32Array) =>
      view.setup.config.target !== target && !view.custom?.writtenTargets.has(target) && shows(view, planes);
  });
  return (view, planes) => showsOwn(view, planes) || written.some((shows) => shows(view, planes));
}

/**
 * Views with a target come first, and viewports keep their order. In a cycle, the view that is drawn first samples the
 * others' previous frame. A view that shows its own target always samples its previous frame.
 */
export function orderViews<View extends OrderedView>(scene: Scene, views: View[]): View[] {
  const offscreen = views.filter(({ setup }) => setup.config.target);
  const viewports = views.filter(({ setup }) => !setup.config.target);
  if (offscreen.length < 2) return [...offscreen, ...viewports];

  const shows = offscreen.map((view) => dependenceOn(scene, view));
  const planes = offscreen.map(
    ({ setup }) => cameraViewOf(setup.pose, setup.config.width / setup.config.height).planes,
  );
  const readersOf = (writer: number) =>
    offscreen.flatMap((view, at) => (at !== writer && shows[writer](view, planes[at]) ? at : []));
  // A depth-first search along "is shown by", whose reversed finishing order is topological wherever there is no cycle.
  const [visited, finished] = [new Set<number>(), [] as View[]];
  const visit = (writer: number) => {
    if (visited.has(writer)) return;
    visited.add(writer);
    for (const reader of readersOf(writer)) visit(reader);
    finished.push(offscreen[writer]);
  };
  for (const writer of offscreen.keys()) visit(writer);
  return [...finished.reverse(), ...viewports];
}

// Gives a frame's views their origins. The world has one origin at a time, so views that share one are drawn together.

import type { Vec3 } from '../../common/values.js';
import { isSamePoint, originFor } from '../../scene/origin.js';
import type { DeclaredView, ViewDependences } from './view-dependences.js';

export interface PlacedView extends DeclaredView {
  /** The index of the view's origin among the frame's origins. */
  origin: number;
}

/** A still's bytes must not depend on its other views, so each of its views has the origin that it would have alone. */
const canShare = ({ setup: { pose } }: PlacedView, origin: Vec3, isStill: boolean) =>
  isSamePoint(originFor(pose, isStill ? undefined : origin, true), origin);

/**
 * Returns the origins, and sets each view's. `views` are in drawing order, and one moves forward to join an origin
 * unless it would pass a view that it is linked with. `previous` is the origin that the scene's last frame ended with.
 * A single view needs no `dependences`.
 */
export function chooseOrigins(
  views: PlacedView[],
  dependences: ViewDependences | undefined,
  previous: Vec3 | undefined,
  isStill: boolean,
): Vec3[] {
  const origins: Vec3[] = [];
  for (let next = 0; next < views.length; ) {
    const { pose, config } = views[next].setup;
    const origin = originFor(pose, isStill || next > 0 || config.cut ? undefined : previous);
    views[next++].origin = origins.length;
    for (let at = next; at < views.length; at++) {
      const view = views[at];
      if (!canShare(view, origin, isStill)) continue;
      if (at > next) {
        if (views.slice(next, at).some((passed) => dependences?.areLinked(view, passed))) continue;
        views.copyWithin(next + 1, next, at);
      }
      view.origin = origins.length;
      views[next++] = view;
    }
    origins.push(origin);
  }
  return origins;
}

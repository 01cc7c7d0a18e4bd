// Shares a still's views out over its frames. Each view averages as many frames as it would alone.

import type { DeclaredView, TargetUses } from './view-dependences.js';
import { ViewDependences } from './view-dependences.js';
import { orderViews } from './view-order.js';
import { type FrameSetup, isMetered, type ViewSetup } from './view-setup.js';

/** One frame of a still. */
export interface StillStep {
  views: ViewSetup[];
  /** Those of them that take their first sample. */
  starting: ViewSetup[];
  isReadBack: boolean;
  /** The freeze notes here what users' passes declared for each view, the first time that they use a target. */
  targetUses: Map<ViewSetup, TargetUses>;
}

/** The consecutive frames in which a view takes its samples. */
interface Run {
  view: DeclaredView;
  first: number;
  last: number;
}

/** An automatic exposure takes one frame more, which is metered and then dropped. */
const samplesOf = ({ setup }: DeclaredView) =>
  (setup.config.effects.antiAliasing?.frames ?? 1) + (isMetered(setup) ? 1 : 0);

/**
 * The views that are finished before their readers start. Viewports end together, so one whose passes write a target
 * has an extra, early run only if a reader would start before it.
 */
function earlyViewsOf(ordered: readonly DeclaredView[], dependences: ViewDependences): DeclaredView[] {
  const early: DeclaredView[] = [];
  for (let at = ordered.length - 1; at >= 0; at--) {
    const view = ordered[at];
    const needsItEarly = (reader: DeclaredView) =>
      (early.includes(reader) || samplesOf(reader) > samplesOf(view)) && dependences.shows(reader, view);
    if (view.setup.config.target || ordered.slice(at + 1).some(needsItEarly)) early.unshift(view);
  }
  return early;
}

/** A view starts with the last sample of those whose targets it may show. Viewports end together, in the last frame. */
function planSteps({ config: { scene }, views }: FrameSetup, targetUses: StillStep['targetUses']): StillStep[] {
  const dependences = new ViewDependences(scene);
  const declared = views.map((setup) => ({ setup, custom: targetUses.get(setup) }));
  const runs: Run[] = [];
  const addRun = (view: DeclaredView, first: number) => runs.push({ view, first, last: first + samplesOf(view) - 1 });
  for (const view of earlyViewsOf(orderViews(dependences, declared), dependences))
    addRun(view, Math.max(0, ...runs.map((run) => (dependences.shows(view, run.view) ? run.last : 0))));

  const viewports = declared.filter(({ setup }) => !setup.config.target);
  // A viewport's two runs cannot share a frame.
  const start = Math.max(0, ...runs.map(({ view, last }) => (view.setup.config.target ? last : last + 1)));
  const count = start + Math.max(1, ...viewports.map(samplesOf));
  for (const view of viewports) addRun(view, count - samplesOf(view));

  const viewsWith = (matches: (run: Run) => boolean) =>
    views.filter((setup) => runs.some((run) => run.view.setup === setup && matches(run)));
  return Array.from({ length: count }, (_, step) => ({
    views: viewsWith(({ first, last }) => step >= first && step <= last),
    starting: viewsWith(({ first }) => step === first),
    isReadBack: step === count - 1,
    targetUses,
  }));
}

const isSameList = (a: readonly ViewSetup[], b: readonly ViewSetup[]) =>
  a.length === b.length && a.every((view, at) => view === b[at]);

const isSameStep = (a: StillStep, b: StillStep | undefined) =>
  a.isReadBack === b?.isReadBack && isSameList(a.views, b.views) && isSameList(a.starting, b.starting);

/**
 * Freeze each step before asking for the next. A pass's targets are known only once it has been declared, and the still
 * starts again if they would have changed the steps so far.
 */
export function* stepsOfStill(setup: FrameSetup): Generator<StillStep> {
  const targetUses: StillStep['targetUses'] = new Map();
  let steps = planSteps(setup, targetUses);
  for (let next = 0; next < steps.length; ) {
    const known = targetUses.size;
    yield steps[next++];
    if (targetUses.size === known) continue;
    const taken = steps.slice(0, next);
    steps = planSteps(setup, targetUses);
    if (!taken.every((step, at) => isSameStep(step, steps[at]))) next = 0;
  }
}

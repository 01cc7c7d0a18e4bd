// Shares a still's samples out over its frames. Each view averages as many samples as it would alone.

import type { DeclaredView, TargetUses } from './view-dependences.js';
import { ViewDependences } from './view-dependences.js';
import { MAX_VIEWS } from './view-options.js';
import { orderViews } from './view-order.js';
import { type FrameSetup, isMetered, type ViewSetup } from './view-setup.js';

/** Of all views together. They bound a frame's passes, and the time for which it holds the GPU. */
const [MAX_SAMPLES_A_FRAME, MAX_PIXELS_A_FRAME] = [MAX_VIEWS / 2, 2 ** 23];

/** One frame of a still. */
export interface StillStep {
  views: ViewSetup[];
  /** Those of them that take their first sample. */
  starting: ViewSetup[];
  /** Those that are finished in it, and are read back. */
  ending: ViewSetup[];
  /** How many samples each of them takes. They share the frame's culling, draw tables, lights and shadows. */
  samples: number;
  /** Its views only add to their means, and make no picture. */
  isDraft: boolean;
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

/** Joins each step to those after it that only go on with the same views. */
function joinSteps(steps: readonly StillStep[], views: readonly ViewSetup[]): StillStep[] {
  const pixels = views.reduce((sum, { config }) => sum + config.width * config.height, 0);
  const most = Math.min(MAX_SAMPLES_A_FRAME / views.length, MAX_PIXELS_A_FRAME / pixels);
  const joined: StillStep[] = [];
  for (const step of steps) {
    const last = joined.at(-1);
    const end = { ending: step.ending, isReadBack: step.isReadBack, isDraft: !step.isReadBack };
    if (last && last.samples + 1 <= most && step.starting.length === 0)
      Object.assign(last, end, { samples: last.samples + 1 });
    else joined.push({ ...step, ...end });
  }
  return joined;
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
  const steps = Array.from({ length: count }, (_, step) => ({
    views: viewsWith(({ first, last }) => step >= first && step <= last),
    starting: viewsWith(({ first }) => step === first),
    ending: viewsWith(({ view, last }) => step === last && (step === count - 1 || Boolean(view.setup.config.target))),
    samples: 1,
    isDraft: false,
    isReadBack: step === count - 1,
    targetUses,
  }));
  // Users' passes and the readers of a target see the picture of every sample.
  return scene.passes.size > 0 || viewports.length < views.length ? steps : joinSteps(steps, views);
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
  // Sensor views take one sample, so they have a frame of their own.
  const { sensors: views } = setup;
  if (views.length > 0)
    yield { views, starting: views, ending: views, samples: 1, isDraft: true, isReadBack: false, targetUses };
}

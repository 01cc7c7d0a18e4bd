import type { FrameLoop } from '../../frame/app/frame-loop.js';
import type { PoolEntry } from '../../frame/app/memory/resource-pool.js';
import { BindingCache } from '../../frame/app/plan-binding.js';
import { KeptResources } from '../kept-resources.js';
import type { Picker, PickMap } from '../passes/pick/picker.js';
import { ShadowCache } from '../passes/shadow-cache/shadow-cache.js';
import type { FrameConfig, ViewConfig } from './frame-config.js';
import type { DrawInterval, ViewHistories, ViewHistory } from './view-history.js';

/** What one view has from the pools. */
export interface ViewResources {
  history: PoolEntry<ViewHistory>;
  /** Absent if the history is one that stills share. */
  interval: DrawInterval | undefined;
  scratch: PoolEntry<KeptResources>;
  shadowCache: PoolEntry<ShadowCache>;
  pickMap: PickMap;
}

/**
 * The pool entries for the frames of one FrameConfig. While nothing is retired, a frame reuses the previous frame's
 * entries without a search, and may share its binding. App thread, when frames are prepared.
 */
export class FrameResources {
  private readonly keptBindings = new BindingCache();
  /** By view index. */
  private views: ViewResources[] = [];
  private retirements = -1;
  private choices = -1;
  private picker: Picker | undefined;

  constructor(
    private readonly loop: FrameLoop,
    private readonly histories: ViewHistories,
    private readonly config: FrameConfig,
    private readonly isStill: boolean,
  ) {}

  /** Undefined if a resource was retired since `take`, as when memory ran out, since a binding may refer to it. */
  get bindings(): BindingCache | undefined {
    return this.retirements === this.loop.retirements ? this.keptBindings : undefined;
  }

  take(frame: number, picker: Picker): readonly ViewResources[] {
    if (this.retirements !== this.loop.retirements || this.picker !== picker) this.search(picker);
    else if (!this.isStill && this.choices !== this.histories.choices) this.matchAgain();
    for (let at = 0; at < this.views.length; at++) {
      const { history, interval, scratch, shadowCache, pickMap } = this.views[at];
      history.lastFrame = scratch.lastFrame = shadowCache.lastFrame = pickMap.entry.lastFrame = frame;
      if (interval) history.keptUntil = interval.next(frame);
    }
    return this.views;
  }

  private search(picker: Picker): void {
    const { loop, histories, config } = this;
    const own = this.takeOwnHistories();
    const views = [...config.views, ...config.sensors];
    // Take these entries first. They allocate nothing, and then no view's allocation can evict another view's entry.
    const entries = views.map((view) => ({
      history: own.get(view) ?? histories.takeForStill(view),
      interval: own.has(view) ? histories.intervalOf(view.camera) : undefined,
      scratch: loop.scratchPool.take(`view ${view.index}`, () => new KeptResources(loop)),
      shadowCache: loop.scratchPool.take(`shadows ${view.index}`, () => new ShadowCache(loop)),
    }));
    this.views = entries.map((each, index) => ({ ...each, pickMap: picker.takeMap(views[index]) }));
    this.keptBindings.clear();
    this.picker = picker;
    this.retirements = loop.retirements;
  }

  /** Frames with other options may have dealt the histories out anew. The bindings hold if these views keep theirs. */
  private matchAgain(): void {
    for (const [{ index }, history] of this.takeOwnHistories()) {
      if (this.views[index].history !== history) this.keptBindings.clear();
      this.views[index].history = history;
    }
  }

  /** Stills have none, nor have unlit views, unless they measure motion. */
  private takeOwnHistories(): Map<ViewConfig, PoolEntry<ViewHistory>> {
    const { histories, config } = this;
    const remembers = ({ shading, outputs }: ViewConfig) => shading === 'lit' || outputs.includes('motion');
    const views = this.isStill ? [] : [...config.views, ...config.sensors].filter(remembers);
    const taken = histories.take(config.scene.core, views);
    this.choices = histories.choices;
    return taken;
  }
}

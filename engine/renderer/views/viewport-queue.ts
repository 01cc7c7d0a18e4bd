import type { ViewShape } from '../frame-shape.js';

/** Composes viewports in list order, whatever order they are drawn in, since a later one lies over an earlier. */
export class ViewportQueue {
  /** The indices of the viewports that are not composed yet, lowest first. */
  private readonly waiting: number[];
  private readonly drawn = new Map<number, () => void>();

  constructor(views: readonly ViewShape[]) {
    this.waiting = views.flatMap(({ output, index }) => (output === 'viewport' ? index : [])).sort((a, b) => a - b);
  }

  /** Calls `compose` as soon as every earlier viewport is composed, so that its texture's memory is soon free. */
  add(index: number, compose: () => void): void {
    this.drawn.set(index, compose);
    while (this.drawn.has(this.waiting[0])) this.drawn.get(this.waiting.shift() as number)?.();
  }
}

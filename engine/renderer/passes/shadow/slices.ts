// Cuts a view into a slice for each cascade, by where its objects are. It is the aim of Lauritzen et al., "Sample
// Distribution Shadow Maps", 2011, but from bounding spheres, so that the workers can cull and cache the casters.

import type { Vec2 } from '../../../common/values.js';
import type { CameraView } from '../../../scene/camera-view.js';
import { areNested } from './cascades.js';
import type { DepthRange } from './view-depths.js';

/** Slices end at the edges of bins, so that a cascade keeps its size while the camera moves. */
const BINS_PER_OCTAVE = 3;
const MAX_BINS = 96;
/** A slice starts at this fraction of the previous one's end. glsl/sun-shadow.glsl blends them in the overlap. */
const OVERLAP = 0.85;
/** The previous frame's slices stay until they blur this many times as much as the best. */
const PATIENCE = 1.4;
/** Each nested slice is this many times as deep as the one before. */
const GROWTH = 4;

const binOf = (distance: number) => Math.ceil(Math.log2(distance) * BINS_PER_OCTAVE);
const edgeOf = (bin: number) => 2 ** (bin / BINS_PER_OCTAVE);

/** Takes a view's objects, and then gives its slices along the camera's axis, finest first. */
export interface Slicer {
  add(depth: number, radius: number): void;
  /** `kept` are the previous frame's. */
  slices(range: DepthRange, count: number, kept: readonly Vec2[]): Vec2[];
}

/** A perspective view's slices follow one another, since a pixel covers more the farther it is. */
export class SuccessiveSlicer implements Slicer {
  private readonly firstBin: number;
  /** For each bin, how much the largest thing there matters. */
  private readonly weights: number[];
  private readonly edges: number[];

  constructor(
    private readonly camera: CameraView,
    private readonly reach: number,
  ) {
    const lastBin = binOf(reach);
    this.firstBin = Math.min(Math.max(binOf(camera.near), lastBin - MAX_BINS), lastBin);
    this.weights = new Array(lastBin - this.firstBin + 1).fill(0);
    this.edges = this.weights.map((_, at) => edgeOf(this.firstBin + at));
  }

  /** An object's shadow falls about it. One that spans many bins, such as the ground, says little about any. */
  add(depth: number, radius: number): void {
    const first = this.indexOf(Math.max(depth - radius, radius / 256));
    const last = this.indexOf(depth + 2 * radius);
    const bins = Math.max(last - first + 1, 2);
    const weight = Math.sqrt(radius / Math.max(depth, radius) / bins) / bins;
    // Little of a wall or a floor is much nearer than its own size.
    for (let at = first; at <= last; at++)
      this.weights[at] = Math.max(this.weights[at], weight * Math.min((4 * this.edges[at]) / radius, 1));
  }

  slices({ nearest, farthest }: DepthRange, count: number, kept: readonly Vec2[]): Vec2[] {
    const last = this.indexOf(farthest);
    const start = Math.min(
      Math.max(edgeOf(binOf(Math.max(nearest, this.camera.near)) - 1), this.camera.near),
      this.endOf(last),
    );
    const ends = this.bestEnds(last, count).map((at) => this.endOf(at));
    const best = [...new Set(ends)].map(
      (end, at): Vec2 => [at === 0 ? Math.min(start, OVERLAP * OVERLAP * end) : OVERLAP * ends[at - 1], end],
    );
    const keptEnd = kept.at(-1)?.[1] ?? 0;
    const covers =
      !areNested(kept) &&
      kept.length <= count &&
      keptEnd >= this.endOf(last) &&
      keptEnd <= this.reach &&
      kept[0][0] <= start;
    return covers && this.blurOf(kept, last) < PATIENCE * this.blurOf(best, last) ? [...kept] : best;
  }

  private indexOf(distance: number): number {
    return Math.min(Math.max(binOf(Math.max(distance, 0)) - this.firstBin, 0), this.weights.length - 1);
  }

  /** It leaves room to blend past the bin. */
  private endOf(index: number): number {
    return Math.min(this.edges[index] / OVERLAP, this.reach);
  }

  /** The weighted sum of how many pixels a texel covers, up to a factor. */
  private blurOf(slices: readonly Vec2[], last: number): number {
    let blur = 0;
    for (let at = 0, slice = 0; at <= last; at++) {
      while (slices[slice][1] < this.endOf(at)) slice++;
      blur += (this.weights[at] * slices[slice][1]) / this.edges[at];
    }
    return blur;
  }

  /** The bins at which at most `count` slices end for the least blur, by dynamic programming. */
  private bestEnds(last: number, count: number): number[] {
    const { edges } = this;
    let sum = 0;
    const sums = this.weights.map((weight, at) => {
      sum += weight / edges[at];
      return sum;
    });
    // For each bin, the best slices that end there.
    let best = sums.slice(0, last + 1).map((upTo, at) => ({ blur: upTo * edges[at], ends: [at] }));
    for (let more = 1; more < count; more++) {
      const fewer = best;
      best = fewer.map((whole, at) => {
        let [blur, split] = [whole.blur * (1 - 1e-9), -1];
        for (let before = 0; before < at; before++) {
          const tried = fewer[before].blur + (sums[at] - sums[before]) * edges[at];
          if (tried >= blur) continue;
          blur = tried;
          split = before;
        }
        return split < 0 ? whole : { blur, ends: [...fewer[split].ends, at] };
      });
    }
    return best[last].ends;
  }
}

/**
 * Slices nested about the objects, for a camera that stands far back from them: an orthographic one, or a telephoto.
 */
export class NestedSlicer implements Slicer {
  /** Where the camera looks counts for a little, which decides if all objects are much larger than the picture. */
  private weight = 1e-6;
  private moment: number;
  private secondMoment: number;

  constructor(
    private readonly camera: CameraView,
    private readonly reach: number,
  ) {
    this.moment = this.weight * camera.focus;
    this.secondMoment = this.moment * camera.focus;
  }

  add(depth: number, radius: number): void {
    const size = radius / this.heightAt(Math.max(depth, this.camera.near));
    const weight = size < 1 ? size : 1 / (size * size * size) ** 2;
    this.weight += weight;
    this.moment += weight * depth;
    this.secondMoment += weight * depth * depth;
  }

  /** Whether the objects lie in a slab that is thin beside its distance. It takes more to leave that than to enter. */
  suits(wasNested: boolean): boolean {
    const middle = this.moment / this.weight;
    const spread = Math.sqrt(Math.max(this.secondMoment / this.weight - middle * middle, 0));
    const isThin = Math.max(this.heightAt(middle), 2 * spread) < middle * (wasNested ? 0.4 : 0.3);
    return this.camera.isOrthographic || (isThin && middle < this.reach);
  }

  slices({ nearest, farthest }: DepthRange, count: number, kept: readonly Vec2[]): Vec2[] {
    const [from, to] = [Math.max(nearest, this.camera.near), Math.min(farthest, this.reach)];
    const middle = this.moment / this.weight;
    // Sizes go by steps, so that a cascade keeps its size while the camera moves.
    const height = edgeOf(binOf(this.heightAt(middle)));
    const whole = edgeOf(binOf(Math.max(to - from, height / 4)));
    const slices: Vec2[] = [];
    for (let depth = 2 * height; slices.length < count - 1 && depth < whole; depth *= GROWTH) {
      const start = Math.min(Math.max(middle - depth / 2, from - depth / 8), to - depth * (7 / 8));
      const [before = Number.NaN, end] = kept[slices.length] ?? [];
      const stays = Math.abs(before - start) < depth / 8 && Math.abs(end - before - depth) < depth / 64;
      slices.push(stays ? [before, end] : [start, start + depth]);
    }
    return [...slices, [to - whole, to]];
  }

  private heightAt(depth: number): number {
    return (2 / this.camera.projection[5]) * (this.camera.isOrthographic ? 1 : depth);
  }
}

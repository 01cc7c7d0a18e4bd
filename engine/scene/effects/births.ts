// The record of an emitter's births. A particle's whole path follows from its birth, so nothing else is kept.

import { isSameList } from '../../common/cycle-cache.js';
import type { Vec3 } from '../../common/values.js';
import type { ParticleStyle } from './particle-style.js';

/** Where an emitter stands, with three unit axes. */
export interface EmitterPose {
  position: Vec3;
  axes: readonly number[];
}

/** Particles with consecutive ids, born at even steps in time and along a line. */
export interface Run {
  style: ParticleStyle;
  axes: readonly number[];
  count: number;
  /** These three are of its oldest particle. */
  id: number;
  bornAt: number;
  position: Vec3;
  interval: number;
  step: Vec3;
}

const ZERO: Vec3 = [0, 0, 0];
const WORLD_AXES = [1, 0, 0, 0, 1, 0, 0, 0, 1];

const along = (from: Vec3, step: Vec3, times: number): Vec3 => [
  from[0] + step[0] * times,
  from[1] + step[1] * times,
  from[2] + step[2] * times,
];

/** The living particles of an emitter that has always emitted, and moves as they do. At `time` it is at `position`. */
export function steadyRun(style: ParticleStyle, time: number, position: Vec3): Run {
  const [count, interval] = [Math.floor(style.rate * style.lifetime), 1 / style.rate];
  const id = Math.floor(time * style.rate);
  const bornAt = (id + 1 - count) * interval;
  return {
    style,
    axes: WORLD_AXES,
    count,
    id,
    bornAt,
    position: along(position, style.velocity, bornAt - time),
    interval,
    step: along(ZERO, style.velocity, interval),
  };
}

export class Births {
  runs: Run[] = [];
  /** The emitter's own clock. */
  time = 0;
  /** The share of a particle that the rate has built up. */
  private owed = 0;
  private nextId = 0;
  /** The run that an emitter at rest adds to, so that it needs only one. */
  private open: Run | undefined;

  /** The living particles of bursts. */
  get burstCount(): number {
    return this.runs.reduce((sum, run) => sum + (run.interval === 0 ? run.count : 0), 0);
  }

  burst(style: ParticleStyle, { position, axes }: EmitterPose, count: number): void {
    if (count > 0) this.add({ style, axes, count, bornAt: this.time, position, interval: 0, step: ZERO });
    this.open = undefined;
  }

  /** Emits at `rate` while the emitter moves from one pose to the other, and forgets the particles that have died. */
  advance(style: ParticleStyle, rate: number, from: EmitterPose, to: EmitterPose, seconds: number): void {
    if (rate > 0 && seconds > 0) this.emit(style, rate, from, to, seconds);
    else if (seconds > 0) this.open = undefined;
    this.time += seconds;
    let kept = 0;
    for (const run of this.runs) if (this.trim(run)) this.runs[kept++] = run;
    this.runs.length = kept;
  }

  private emit(style: ParticleStyle, rate: number, from: EmitterPose, to: EmitterPose, seconds: number): void {
    const wait = (1 - this.owed) / rate;
    const count = Math.floor(this.owed + rate * seconds);
    this.owed += rate * seconds - count;
    const isAtRest = isSameList(from.position, to.position) && isSameList(from.axes, to.axes);
    if (!isAtRest || this.open?.style !== style || this.open.count === 0) this.open = undefined;
    if (count === 0) return;
    if (this.open) {
      this.open.count += count;
      this.nextId += count;
      return;
    }
    const way = along(to.position, from.position, -1);
    const position = along(from.position, way, wait / seconds);
    const step = along(ZERO, way, 1 / (rate * seconds));
    const run = this.add({ style, axes: to.axes, count, bornAt: this.time + wait, position, interval: 1 / rate, step });
    if (isAtRest) this.open = run;
  }

  private add(values: Omit<Run, 'id'>): Run {
    const run = { id: this.nextId, ...values };
    this.nextId += run.count;
    this.runs.push(run);
    return run;
  }

  /** Returns whether any of its particles live. */
  private trim(run: Run): boolean {
    const overdue = this.time - run.bornAt - run.style.lifetime;
    if (overdue < 0) return true;
    const dead = run.interval > 0 ? Math.min(Math.floor(overdue / run.interval) + 1, run.count) : run.count;
    run.count -= dead;
    run.id += dead;
    run.bornAt += dead * run.interval;
    run.position = along(run.position, run.step, dead);
    return run.count > 0;
  }
}

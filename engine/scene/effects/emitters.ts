// Steps a scene's emitters, and packs their births into the tables of particles/records.glsl. App thread.

import type { Library } from '../../resources/library.js';
import type { Hierarchy } from '../scene-object.js';
import { ANCHOR_WORDS } from './anchor.js';
import { isArriving, shownLayersOf, worldRowOf, writePicture } from './effect-records.js';
import { Emitter } from './emitter.js';
import { ID_PERIOD, RUN_WORDS, STYLE_WORDS, writeRun, writeStyle } from './particle-records.js';
import { MAX_PARTICLES, type ParticleStyle } from './particle-style.js';

const [LEAST_PARTICLES, LEAST_TABLE_BYTES] = [4096, 2 ** 16];

/** The sizes of the GPU's buffers. They are powers of two and never shrink, so that they seldom need a new plan. */
export interface ParticleCapacity {
  particles: number;
  tableBytes: number;
}

/** The living particles of one tick. */
export interface ParticleTick {
  count: number;
  runCount: number;
  styles: Float32Array;
  runs: Float32Array;
  capacity: ParticleCapacity;
}

const powerOfTwo = (least: number, needed: number) => Math.max(least, 2 ** Math.ceil(Math.log2(needed)));

export class Emitters {
  readonly all = new Set<Emitter>();
  private added = 0;
  private capacity: ParticleCapacity = { particles: LEAST_PARTICLES, tableBytes: LEAST_TABLE_BYTES };

  constructor(
    private readonly tree: Hierarchy,
    private readonly library: Library,
  ) {}

  add(prewarms: boolean): Emitter {
    const emitter = new Emitter(this.tree, this.all, this.added++ % ID_PERIOD, prewarms);
    this.all.add(emitter);
    return emitter;
  }

  /** Undefined if there are no emitters. */
  tick(seconds: number): ParticleTick | undefined {
    let [styleCount, runCount] = [0, 0];
    for (const emitter of this.all) {
      if (emitter.isRemoved) {
        this.all.delete(emitter);
        continue;
      }
      emitter.advance(worldRowOf(emitter), seconds);
      const { runs } = emitter.births;
      runCount += runs.length;
      for (let at = 0; at < runs.length; at++) if (runs[at].style !== runs[at - 1]?.style) styleCount++;
    }
    if (this.all.size === 0) return undefined;
    const styles = new Float32Array(styleCount * STYLE_WORDS);
    const runs = new Float32Array(runCount * RUN_WORDS);
    const packed = this.pack(styles, runs);
    const particles = powerOfTwo(this.capacity.particles, packed.count);
    const tableBytes = powerOfTwo(this.capacity.tableBytes, Math.max(styles.byteLength, runs.byteLength));
    if (particles > this.capacity.particles || tableBytes > this.capacity.tableBytes)
      this.capacity = { particles, tableBytes };
    return { ...packed, styles, runs, capacity: this.capacity };
  }

  private pack(styles: Float32Array, runs: Float32Array): { count: number; runCount: number } {
    let [styleCount, runCount, count] = [0, 0, 0];
    for (const emitter of this.all) {
      const world = worldRowOf(emitter);
      if (shownLayersOf(world) === 0) continue;
      const source = { world, time: emitter.births.time, seed: emitter.seed };
      let style: ParticleStyle | undefined;
      for (const run of emitter.births.runs) {
        if (isArriving(run.style.texture, this.library)) continue;
        if (run.style !== style) {
          const at = styleCount++ * STYLE_WORDS;
          style = run.style;
          writeStyle(styles, at, style, world);
          writePicture(styles, at + ANCHOR_WORDS, style.texture, this.library);
        }
        writeRun(runs, runCount++ * RUN_WORDS, run, source, count, styleCount - 1);
        // The particles of an earlier, higher rate may outlive it, and pass the limit for a while.
        count = Math.min(count + run.count, MAX_PARTICLES);
      }
    }
    return { count, runCount };
  }
}

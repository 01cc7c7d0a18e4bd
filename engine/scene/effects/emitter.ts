import { checkInteger, FrameplanError } from '../../common/errors.js';
import { toVec3 } from '../../common/values.js';
import { TRANSLATION } from '../hierarchy/world-transforms.js';
import { type Hierarchy, type Placement, SceneObject } from '../scene-object.js';
import { Births, type EmitterPose } from './births.js';
import { shownLayersOf, worldRowOf } from './effect-records.js';
import { changeStyle } from './emitter-options.js';
import { copyValues, splitOptions } from './own-options.js';
import { defaultStyle, type EmitterValues, MAX_PARTICLES } from './particle-style.js';

function poseIn(world: Float64Array): EmitterPose {
  const axes: number[] = [];
  for (let at = 0; at < 9; at += 3) {
    const length = Math.sqrt(world[at] ** 2 + world[at + 1] ** 2 + world[at + 2] ** 2);
    // A scale of zero leaves no direction, so fall back to the world's.
    for (let part = 0; part < 3; part++) axes.push(length > 0 ? world[at + part] / length : Number(part * 3 === at));
  }
  return { position: toVec3(world.subarray(TRANSLATION)), axes };
}

/**
 * A source of particles in the hierarchy, from `scene.addEmitter`. It turns with its parent, but is not scaled.
 * `remove` takes its particles away with it, and a `rate` of 0 lets them live out their lives.
 *
 * @example
 * const sparks = scene.addEmitter({ velocity: [0, 4, 0], spread: 60, gravity: [0, -9.8, 0], emissive: 500 });
 * sparks.burst(40);
 */
export class Emitter extends SceneObject {
  /** @internal */
  readonly births = new Births();
  private style = defaultStyle;
  /** As of the last step. */
  private pose: EmitterPose | undefined;

  /** @internal */
  constructor(
    tree: Hierarchy,
    /** The scene's emitters, which share one limit. */
    private readonly siblings: ReadonlySet<Emitter>,
    /** @internal */
    readonly seed: number,
    private readonly prewarms: boolean,
  ) {
    super(tree);
  }

  /** A copy of every option but those of its placement. */
  get values(): Required<EmitterValues> {
    return copyValues(this.style);
  }

  /**
   * Changes what is given, from the next frame on. Living particles keep the values that they were born with.
   *
   * @example
   * emitter.set({ rate: 0 });
   */
  override set(options: EmitterValues & Placement): void {
    this.checkUsable();
    const [placement, values] = splitOptions('an emitter', options, defaultStyle);
    const style = changeStyle(this.style, values, this.tree.scene.library);
    const more = style.rate * style.lifetime - this.style.rate * this.style.lifetime;
    if (more > 0) this.checkRoom(more);
    values.texture?.heedAlpha();
    super.set(placement);
    this.style = style;
  }

  /**
   * Emits particles at once, from where the emitter is now. So one emitter can burst in several places in a frame.
   *
   * @example
   * emitter.set({ position: truck.worldPosition });
   * emitter.burst(40);
   */
  burst(count: number): void {
    this.checkUsable();
    this.checkRoom(checkInteger('the number of particles', count, 0, Number.MAX_SAFE_INTEGER));
    const pose = poseIn(worldRowOf(this));
    this.begin(pose);
    this.births.burst(this.style, pose, count);
  }

  /** @internal Once a tick. A hidden emitter emits nothing. */
  advance(world: Float64Array, seconds: number): void {
    const { style, births } = this;
    const pose = poseIn(world);
    const previous = this.begin(pose);
    // A still is no step, so the next frame emits along the whole way since the last one.
    if (seconds === 0) return;
    births.advance(style, shownLayersOf(world) === 0 ? 0 : style.rate, previous, pose, seconds);
    this.pose = pose;
  }

  /** Returns the last step's pose, which is `pose` at first. */
  private begin(pose: EmitterPose): EmitterPose {
    const { style } = this;
    if (!this.pose && this.prewarms) this.births.advance(style, style.rate, pose, pose, style.lifetime);
    this.pose ??= pose;
    return this.pose;
  }

  private checkRoom(more: number): void {
    let total = more;
    for (const { isRemoved, style, births } of this.siblings)
      if (!isRemoved) total += style.rate * style.lifetime + births.burstCount;
    if (total <= MAX_PARTICLES) return;
    const problem = `a scene has at most ${MAX_PARTICLES} particles at once, and this would make ${Math.ceil(total)}`;
    throw new FrameplanError('LIMIT_EXCEEDED', problem, { remedy: 'An emitter has its rate times its lifetime.' });
  }
}

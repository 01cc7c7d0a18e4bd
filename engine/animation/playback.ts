import { Deferred } from '../common/deferred.js';
import { checkKeys } from '../common/options.js';
import { checkAmounts, checkNumbers } from '../common/values.js';
import { loopedTime } from './clip-time.js';

/** What a clip does in a pose. */
export interface Track {
  readonly clip: number;
  readonly duration: number;
  readonly loop: boolean;
  /** Pairs of the first and the end of ranges of the rig's nodes. Without them it drives every node. */
  readonly mask: readonly number[] | undefined;
  readonly isAdditive: boolean;
  /** The tracks of one layer are averaged by weight, and the layer is laid over those before it. */
  layer: number;
  time: number;
  speed: number;
  weight: number;
  /** From 0 to 1. It multiplies the weight, and changes by `fadeRate` a second. */
  fade: number;
  fadeRate: number;
  /** It goes once it has faded out. */
  isLeaving: boolean;
  playback: Playback | undefined;
}

/** The time at which its clip is sampled. */
export const momentOf = ({ time, duration, loop }: Track): number =>
  loop ? loopedTime(time, duration) : Math.min(Math.max(time, 0), duration);

export interface FadeOption {
  /** In seconds. The default is 0. */
  fade?: number;
}

/** What a playback needs of the mixer that holds its track. */
interface TrackOwner {
  change(): void;
  fadeOut(track: Track, seconds: number): void;
}

/** A clip that is playing, from `instance.play`. Its values may be changed at any time. */
export class Playback {
  private readonly ending = new Deferred<boolean>();

  /** @internal */
  constructor(
    private readonly owner: TrackOwner,
    private readonly track: Track,
  ) {}

  /** True when a clip that does not loop reaches its end. False if it is stopped, replaced or removed first. */
  get finished(): Promise<boolean> {
    return this.ending.promise;
  }

  /** In seconds into the clip, as the next frame will draw it. */
  get time(): number {
    return momentOf(this.track);
  }

  set time(time: number) {
    checkNumbers('time', time, 1);
    this.track.time = time;
    this.owner.change();
  }

  /** 0 pauses it, and a negative speed plays it backwards. */
  get speed(): number {
    return this.track.speed;
  }

  set speed(speed: number) {
    checkNumbers('speed', speed, 1);
    this.track.speed = speed;
    this.owner.change();
  }

  get weight(): number {
    return this.track.weight;
  }

  set weight(weight: number) {
    checkAmounts('weight', weight, 1);
    this.track.weight = weight;
    this.owner.change();
  }

  /**
   * Lets what lies below it show again: the other clips, or the rest pose. Once it is replaced, this does nothing.
   *
   * @example
   * const wave = runner.play('Wave');
   * wave.stop({ fade: 0.2 });
   */
  stop(options: FadeOption = {}): void {
    checkKeys('stop', options, { fade: 0 });
    checkAmounts('fade', options.fade ?? 0, 1);
    if (!this.track.isLeaving) this.owner.fadeOut(this.track, options.fade ?? 0);
  }

  /** @internal Only the first call counts. */
  end(hasFinished: boolean): void {
    this.ending.resolve(hasFinished);
  }
}

// Checks what `animate` and `play` are given, and turns it into tracks.
import { choose } from '../common/choose.js';
import { checkKeys, type Keys } from '../common/options.js';
import { checkAmounts, checkChoice, checkNumbers } from '../common/values.js';
import type { KernelRig } from '../gpu/kernels.js';
import type { TrackSettings } from './mixer.js';
import type { FadeOption } from './playback.js';
import { type Rig, valuesDrivenBy } from './rig.js';

export interface ClipOptions {
  /** The default is 1. */
  weight?: number;
  /** The names of nodes. The clip drives only those and what is below them, over the clips that have no mask. */
  mask?: string | readonly string[];
  /** The clip's change from its first keys is added to the pose. */
  additive?: boolean;
}

export interface WeightedClip extends ClipOptions {
  /** An animation's name or index. */
  name: string | number;
  /** In seconds. The default is the time of the call. */
  time?: number;
}

export type ClipChoice = string | number | WeightedClip;

export interface AnimationOptions {
  /**
   * By name or index. The default is the first, plus each later one that shares no target with those chosen.
   * In a list, neighbours that are objects with the same mask blend by weight. Otherwise the later lies over the earlier.
   */
  animation?: ClipChoice | readonly ClipChoice[];
  /** Whether each animation loops, which is the default, or holds its last key. */
  loop?: boolean;
}

export interface PlayOptions extends ClipOptions, FadeOption {
  /** The default is 1. */
  speed?: number;
  /** The default is true. Otherwise it holds its last key, and `finished` resolves. */
  loop?: boolean;
  /** Where it starts, in seconds. The default is 0, or its end if the speed is negative. */
  time?: number;
}

const clipKeys: Keys<ClipOptions> = { weight: 0, mask: 0, additive: 0 };
const weightedKeys: Keys<WeightedClip> = { ...clipKeys, name: 0, time: 0 };
const playKeys: Keys<PlayOptions> = { ...clipKeys, fade: 0, speed: 0, loop: 0, time: 0 };
const BOOLEANS = [true, false];

/** A model's clips, by the names that users know. */
export class ClipNames {
  private compatible: number[] | undefined;

  constructor(
    private readonly rig: Rig | undefined,
    readonly clips: readonly string[],
    private readonly nodes: readonly string[],
    private readonly propertyRig: KernelRig | undefined,
  ) {}

  tracksToPose(time: number, options: AnimationOptions): (TrackSettings & { blends: boolean })[] {
    checkNumbers('time', time, 1);
    checkKeys('animate', options, { animation: 0, loop: 0 });
    const { animation = this.compatibleClips(), loop = true } = options;
    const list: readonly ClipChoice[] = Array.isArray(animation) ? animation : [animation];
    return list.map((choice) => {
      const blends = typeof choice === 'object';
      if (blends) checkKeys('an animation', choice, weightedKeys);
      const given = blends ? choice : { name: choice };
      return Object.assign(this.trackOf(given.name, given, given.time ?? time, 0, Boolean(loop)), { blends });
    });
  }

  trackToPlay(name: string | number, options: PlayOptions): TrackSettings {
    checkKeys('play', options, playKeys);
    const { fade = 0, speed = 1, loop = true, time } = options;
    checkAmounts('fade', fade, 1);
    checkNumbers('speed', speed, 1);
    checkChoice('loop', loop, BOOLEANS);
    const track = this.trackOf(name, options, time ?? 0, speed, loop);
    if (time === undefined && speed < 0) track.time = track.duration;
    return track;
  }

  nodeNamed(name: string): number {
    return choose('node', this.nodes, name);
  }

  private trackOf(
    name: string | number,
    options: ClipOptions,
    time: number,
    speed: number,
    loop: boolean,
  ): TrackSettings {
    const { weight = 1, mask, additive = false } = options;
    const clip = choose('animation', this.clips, name);
    checkNumbers('time', time, 1);
    checkAmounts('weight', weight, 1);
    checkChoice('additive', additive, BOOLEANS);
    const duration = this.rig?.durations[clip] ?? 0;
    return {
      clip,
      duration,
      loop,
      time,
      speed,
      weight,
      mask: mask === undefined ? mask : this.rangesOf(mask),
      isAdditive: additive,
    };
  }

  /** In order, and with no range inside another. */
  private rangesOf(mask: string | readonly string[]): number[] {
    const { rig } = this;
    const roots = [mask]
      .flat()
      .map((name) => this.nodeNamed(name))
      .map((node) => rig?.nodeOf[node] ?? -1);
    const ranges: number[] = [];
    for (const root of roots.sort((a, b) => a - b))
      if (rig && root >= (ranges.at(-1) ?? 0)) ranges.push(root, rig.subtreeEnds[root]);
    return ranges;
  }

  /** The first clip, and each later one that shares no target with those chosen: Blender writes a clip per object. */
  private compatibleClips(): number[] {
    if (this.compatible) return this.compatible;
    const driven = new Set<string>();
    this.compatible = [...this.clips.keys()].filter((clip) => {
      const values = [this.rig, this.propertyRig].flatMap((rig, which) =>
        rig ? Array.from(valuesDrivenBy(rig, clip), (value) => `${which} ${value}`) : [],
      );
      if (values.some((value) => driven.has(value))) return false;
      for (const value of values) driven.add(value);
      return true;
    });
    return this.compatible;
  }
}

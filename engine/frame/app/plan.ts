import type { GpuResource } from '../../gpu/resources.js';
import type { Lifetime } from '../../graph/aliasing.js';
import type { ScheduleCache } from '../../graph/schedule-cache.js';
import type { TransientTexture } from '../plan/declarations.js';
import type { PlanOutline, Presentation, Schedule } from '../plan/plan-outline.js';

/** Returns a slot's resource when its frame is prepared. It may create one, and so may run out of memory. */
export type ResolveResource<Inputs> = (inputs: Inputs) => GpuResource;

export interface TransientRequest extends Lifetime {
  slot: number;
  texture: TransientTexture;
}

/**
 * Jobs and passes that are compiled once and serve every frame of the same shape. The plan's functions read whatever
 * differs between those frames from the frame's inputs. App thread.
 */
export type ScratchSize<Inputs> = number | ((inputs: Inputs) => number);

export interface Plan<Inputs> {
  readonly outline: PlanOutline;
  /** The passes whose results are needed, in the order that they take effect. */
  readonly order: readonly number[];
  /** By task. */
  readonly chunks: readonly number[];
  readonly variableChunks: readonly { task: number; chunksIn(inputs: Inputs): number }[];
  /** By slot: the resources that are the same in every frame. */
  readonly resources: readonly (GpuResource | undefined)[];
  readonly imports: readonly { slot: number; resolve: ResolveResource<Inputs> }[];
  readonly transients: readonly TransientRequest[];
  readonly scratchBuffers: readonly { slot: number; name: string; sizes: readonly ScratchSize<Inputs>[] }[];
  readonly constantsSlot: number | undefined;
  readonly values: readonly ((inputs: Inputs) => unknown)[];
  readonly presentation: ((inputs: Inputs) => Presentation) | undefined;
  readonly schedules: ScheduleCache<Schedule>;
}

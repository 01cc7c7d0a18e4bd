// Everything that workers and the submit thread need for one frame. It never changes once it is frozen.
import type { FenceValue, Handle } from '../../gpu/addon.js';
import type { QueueType } from '../../gpu/protocol.js';
import type { Binding, TextureView } from '../../gpu/resources.js';
import type { Purpose } from '../../graph/declarations.js';
import type { FencePoints } from '../../graph/state-history.js';
import type { TaskShape } from '../../jobs/job-table.js';
import type { DictionaryUpdate } from '../../jobs/plan-codec.js';

export type DeclaredBinding = Binding & { purpose: Purpose };

export interface PlannedPass {
  queue: QueueType;
  /** Barrier packets that bring the pass's resources into their entry states. */
  barriers: readonly number[];
  /** Of its bindings, as the pass's code and shaders know them. */
  names: readonly string[];
  bindings: readonly DeclaredBinding[];
  /** What its shaders may sample through bindless descriptors. Only the validator is sent it. */
  bindless: TextureView[] | undefined;
  /** This one marks the pass's start, and the next its end. */
  timestamp: number;
}

export interface PlannedTask extends TaskShape {
  name: string;
  /** Absent in a pass that is only barriers. */
  module: string | undefined;
  imports: string | undefined;
  params: unknown;
  essential: boolean;
  pass: PlannedPass | undefined;
}

export interface PlannedBatch {
  queue: QueueType;
  waits: FenceValue[];
  /** Its passes, in the order that the GPU runs them. */
  tasks: number[];
  signal: number;
}

export interface Presentation {
  swapChain: Handle<'swap chain'>;
  picture: Handle<'texture'>;
  /** The pass that makes the picture a copy source. */
  task: number;
}

/** As errors name it. */
export const describeTask = ({ pass, name }: PlannedTask): string => `${pass ? 'pass' : 'job'} "${name}"`;

/** The part that workers need. */
export interface FrameTasks {
  number: number;
  slot: number;
  tasks: PlannedTask[];
}

export interface FramePlan extends FrameTasks {
  /** In the order that they are submitted. */
  batches: PlannedBatch[];
  /** When all of these have completed, so have this frame and every earlier one. */
  fencePoints: FencePoints;
  presentation?: Presentation;
}

/** A plan on its way to another thread. */
export interface PlanMessage {
  /** Shared, and left alone until the frame is submitted. */
  tape: Float64Array;
  dictionary: DictionaryUpdate;
}

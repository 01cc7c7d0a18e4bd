import { textOf } from '../../common/errors.js';
import type { Device } from '../../gpu/device.js';
import type { GpuBuffer } from '../../gpu/resources.js';
import { type FencePoints, noFencePoints } from '../../graph/state-history.js';
import { PlanWriter } from '../../jobs/plan-codec.js';
import { CONSTANT_BYTES_PER_BUCKET } from '../plan/bucket.js';
import { writePlan } from '../plan/plan-tape.js';
import type { UploadQueue } from '../upload/upload-queue.js';
import { FrameBuilder } from './frame-builder.js';
import type { FrozenFrame } from './pending-frame.js';
import type { PlanCompiler, RealizedPass } from './plan-compiler.js';

const asError = (thrown: unknown): Error => (thrown instanceof Error ? thrown : new Error(textOf(thrown)));

/** Freezes frames, one after another, on the app thread. */
export class Freezer {
  readonly writer = new PlanWriter();
  private readonly slots: { constants: GpuBuffer; fencePoints: FencePoints }[];
  nextNumber = 0;

  constructor(
    device: Device,
    framesInFlight: number,
    private readonly compiler: PlanCompiler,
    private readonly uploads: UploadQueue,
  ) {
    this.slots = Array.from({ length: framesInFlight }, (_, slot) => ({
      constants: device.createBuffer({ name: `constants ${slot}`, size: CONSTANT_BYTES_PER_BUCKET, memory: 'upload' }),
      fencePoints: noFencePoints(),
    }));
  }

  /** Never throws. By the time of an error edits may be sealed and uploads taken, so the essential part still runs. */
  freeze(workers: number, declare: (frame: FrameBuilder) => void): FrozenFrame {
    const number = this.nextNumber++;
    const slot = this.slots[number % this.slots.length];
    const builder = new FrameBuilder(number, number % this.slots.length, workers, slot.constants);

    let error: Error | undefined;
    let passes: RealizedPass[];
    try {
      this.uploads.addTo(builder, () => declare(builder));
      passes = this.compiler.realize(builder.passes);
    } catch (thrown) {
      error = asError(thrown);
      passes = this.compiler.realize(builder.passes.filter(({ declaration }) => declaration.essential));
    }

    // The frame that used this slot last will have completed before this one is dispatched.
    const plan = this.compiler.compile(builder, passes, slot.fencePoints);
    slot.fencePoints = plan.fencePoints;
    try {
      return { builder, plan, error, tape: writePlan(this.writer, plan) };
    } catch (thrown) {
      for (const task of plan.tasks) if (!task.essential) task.params = undefined;
      return { builder, plan, error: error ?? asError(thrown), tape: writePlan(this.writer, plan) };
    }
  }
}

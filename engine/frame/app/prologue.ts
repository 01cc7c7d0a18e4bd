import type { BindlessScope, JobDeclaration, PassDeclaration, ResourceUse, TaskId } from '../plan/declarations.js';
import type { PrologueOutline } from '../plan/plan-outline.js';
import type { Plan } from './plan.js';
import { PlanBuilder } from './plan-builder.js';

/**
 * Where a prologue pass runs: before the plan, after the plan's leading copies, or after the plan. With `afterCopies`,
 * passes that need only those copies do not wait for the prologue pass.
 */
export type ProloguePlace = 'first' | 'afterCopies' | 'last';

/** The work of one frame alone: uploads, clears and picks. A steady frame has none. */
export class Prologue extends PlanBuilder<undefined> {
  readonly places: Record<ProloguePlace, TaskId[]> = { first: [], afterCopies: [], last: [] };
  bindlessUses: PrologueOutline['bindlessUses'];

  constructor(workers: number, plan: Plan<never>) {
    super(workers, { task: plan.chunks.length, slot: plan.resources.length, value: plan.values.length });
  }

  /** Its `params` are read only by the workers that run it. */
  override addJob(job: JobDeclaration<undefined>): TaskId {
    return super.addJob({ ...job, params: this.addValue(() => job.params) });
  }

  override addPass(pass: PassDeclaration<undefined>, place: ProloguePlace = 'first'): TaskId {
    const task = super.addPass({ ...pass, params: this.addValue(() => pass.params), keep: true });
    this.places[place].push(task);
    return task;
  }

  /** Has the plan's passes with a bindless scope wait for these textures, and make them ready to sample. */
  addBindlessUses(uses: Record<BindlessScope, readonly ResourceUse[]>): void {
    const inSlots = (scope: BindlessScope) => uses[scope].map((use) => this.slotUseOf(use));
    this.bindlessUses = { all: inSlots('all'), cutouts: inSlots('cutouts') };
  }
}

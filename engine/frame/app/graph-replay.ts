import type { GpuBuffer, GpuTexture } from '../../gpu/resources.js';
import type { FrameResource, ImportedBuffer, ResourceUse } from '../plan/declarations.js';
import { FRAME_CONSTANTS } from '../plan/declarations.js';
import type { SlotUse } from '../plan/plan-outline.js';
import type { FrameLoop } from './frame-loop.js';
import type { GraphInputs, GraphShape } from './graph-recorder.js';
import { GraphRecorder } from './graph-recorder.js';
import type { Frame } from './pending-frame.js';
import type { PlanBuilder } from './plan-builder.js';
import { PlanCache } from './plan-cache.js';

/** Declares recorded passes in a plan, one range at a time. */
export class GraphReplay<Inputs> {
  /** The plan's resource for each built-in texture name. Set an entry before a pass uses it. */
  readonly builtIns = new Map<string, FrameResource>();
  /** The uses that replace blocks of the frame's constants, by their offset. */
  readonly blocks = new Map<number, ResourceUse>();
  private readonly resources: FrameResource[] = [];
  private replayed = 0;

  constructor(
    private readonly plan: PlanBuilder<Inputs>,
    private readonly shape: GraphShape,
    private readonly inputsOf: (inputs: Inputs) => GraphInputs,
  ) {}

  /** Declares the next passes, up to index `end`. */
  replay(end = this.shape.passes.length): void {
    const { plan, inputsOf } = this;
    for (; this.replayed < end; this.replayed++) {
      const index = this.replayed;
      const { names, uses, ...pass } = this.shape.passes[index];
      const useOf = ({ slot, range, ...rest }: SlotUse): ResourceUse => {
        const resource = this.resourceIn(slot);
        const block = range && resource === FRAME_CONSTANTS ? this.blocks.get(range.offset) : undefined;
        return block ?? { ...rest, resource, range: range && { ...range, buffer: resource as ImportedBuffer } };
      };
      plan.addPass({
        ...pass,
        params: plan.addValue((inputs) => inputsOf(inputs).params[index]),
        uses: Object.fromEntries(names.map((name, at) => [name, useOf(uses[at])])),
      });
    }
  }

  resourceIn(slot: number): FrameResource {
    this.resources[slot] ??= this.create(slot);
    return this.resources[slot];
  }

  private create(slot: number): FrameResource {
    const { plan, inputsOf } = this;
    const { source, name, texture, memory } = this.shape.resources[slot];
    const acquire = (inputs: Inputs) => inputsOf(inputs).acquirers[slot]();
    if (source === 'constants') return FRAME_CONSTANTS;
    if (source === 'built-in') return this.builtIns.get(name) as FrameResource;
    if (!texture) return plan.importBuffer(name, (inputs) => acquire(inputs) as GpuBuffer, memory);
    if (source === 'transient') return plan.createTexture(texture);
    return plan.importTexture(texture, (inputs) => acquire(inputs) as GpuTexture);
  }
}

/** Freezes frames that hold nothing but recorded passes. */
export class PassRunner {
  private readonly plans = new PlanCache<{ workers: number; graph: GraphShape }, GraphInputs>((plan, { graph }) =>
    new GraphReplay(plan, graph, (inputs) => inputs).replay(),
  );

  constructor(private readonly loop: FrameLoop) {}

  run(declare: (recorder: GraphRecorder) => void): Promise<Frame> {
    return this.loop.frame((frame) => {
      const recorder = new GraphRecorder(this.loop, frame);
      try {
        declare(recorder);
      } finally {
        recorder.close();
      }
      return {
        plan: this.plans.get({ workers: frame.workers, graph: recorder.shape }),
        acquire: () => recorder.inputs,
      };
    });
  }
}

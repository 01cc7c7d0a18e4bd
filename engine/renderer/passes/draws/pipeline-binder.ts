import type { CommandEncoder } from '../../../gpu/command-encoder.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { Binding } from '../../../gpu/resources.js';

/** A descriptor table can be reused by any pipeline whose resources it holds at the same bindings. */
const serves = (table: Pipeline['bindings'], { bindings }: Pipeline) =>
  bindings.every(({ name, binding }) => table.some((bound) => bound.name === name && bound.binding === binding));

/** Changes pipelines within one list, with as few descriptor tables as it can. */
export class PipelineBinder {
  private pipeline: Pipeline | undefined;
  private table: Pipeline['bindings'] = [];

  constructor(
    private readonly commands: CommandEncoder,
    private readonly resources: Readonly<Record<string, Binding>>,
  ) {}

  use(pipeline: Pipeline): void {
    if (pipeline === this.pipeline) return;
    this.pipeline = pipeline;
    this.commands.setPipeline(pipeline);
    if (serves(this.table, pipeline)) return;
    this.commands.bind(this.resources);
    this.table = pipeline.bindings;
  }
}

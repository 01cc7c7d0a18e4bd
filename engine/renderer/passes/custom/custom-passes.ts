import type { GraphInputs } from '../../../frame/app/graph-recorder.js';
import { GraphReplay } from '../../../frame/app/graph-replay.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import type { FrameResource, FrameTexture, ResourceUse } from '../../../frame/plan/declarations.js';
import { use } from '../../../frame/plan/declarations.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { BuiltInPass } from '../../../scene/scene-pass.js';
import { placeAfter } from '../../../scene/scene-pass.js';
import type { FrameInputs } from '../../frame-shape.js';
import { viewBlockOf } from '../../jobs/view-blocks.js';
import type { Compile, RenderContext } from '../../render-context.js';
import { COMPUTED, pictureDesc } from '../../render-context.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import { colorNameAt, copyColorDesc } from './custom-recorder.js';
import { addIds, idsNameAt } from './pass-ids.js';

/** Adds one view's recorded custom passes to the plan. Call once for each insertion point, in order. */
export class CustomPasses {
  private readonly graph: GraphReplay<FrameInputs> | undefined;

  constructor(
    private readonly context: RenderContext,
    private readonly copies: { picture: Pipeline; color: Pipeline },
  ) {
    const { plan, shape, viewOf } = context;
    this.graph =
      shape.custom && new GraphReplay(plan, shape.custom.graph, (inputs) => viewOf(inputs).custom as GraphInputs);
    // An automatic exposure has its own copies of these blocks.
    for (const name of ['view', 'unjitteredView'] as const)
      this.graph?.blocks.set(viewBlockOf(shape.index, name).offset, context[name]);
  }

  beforeGBuffer(): void {
    this.replay(0);
  }

  afterGBuffer(surfaces: GBuffer): void {
    for (const [name, { resource }] of Object.entries(surfaces)) this.graph?.builtIns.set(name, resource);
    this.offerIds(placeAfter('G-buffer'));
    this.replay(placeAfter('G-buffer'));
  }

  /** Returns the colour after the custom passes at this point. */
  after(pass: Exclude<BuiltInPass, 'G-buffer'>, color: ResourceUse): ResourceUse {
    this.graph?.builtIns.set(colorNameAt(placeAfter(pass)), color.resource);
    if (pass === 'lighting') this.offerIds(placeAfter(pass));
    return use.read(this.replay(placeAfter(pass)) ?? color.resource);
  }

  /** The history that anti-aliasing returns is the graphics queue's alone, so passes on another queue get a copy. */
  afterAntiAliasing(color: ResourceUse): ResourceUse {
    const { plan, shape, width, height } = this.context;
    const isShared = shape.custom?.graph.passes.some(({ queue = 'graphics' }) => queue !== 'graphics');
    if (!isShared || !shape.hasAntiAliasing) return this.after('anti-aliasing', color);
    const pipeline = this.copies.color;
    const copy = plan.createTexture({ name: 'shared color', format: 'rgba16float', width, height, usage: COMPUTED });
    const uses = { source: color, result: use.write(copy) };
    plan.addPass(computePass({ name: pipeline.name, pipeline, threads: [width, height], uses }));
    return this.after('anti-aliasing', use.read(copy));
  }

  /** The tone map writes straight to `picture`, unless there are passes after it. */
  finish(addToneMap: (target: FrameTexture) => void, picture: FrameTexture): void {
    const { plan, shape, width, height } = this.context;
    if (!shape.custom?.places[placeAfter('tone map')]) {
      addToneMap(picture);
      return;
    }
    const mapped = plan.createTexture(pictureDesc(width, height, 'tone map'));
    addToneMap(mapped);
    const pipeline = this.copies.picture;
    const uses = { source: this.after('tone map', use.read(mapped)), result: use.write(picture) };
    plan.addPass(computePass({ name: pipeline.name, pipeline, threads: [width, height], uses, keep: true }));
  }

  private offerIds(place: number): void {
    const name = idsNameAt(place);
    if (this.context.shape.custom?.graph.resources.some((resource) => resource.name === name))
      this.graph?.builtIns.set(name, addIds(this.context, place));
  }

  /** Returns the new colour, if the custom passes replaced it. */
  private replay(place: number): FrameResource | undefined {
    const recorded = this.context.shape.custom?.places[place];
    if (!recorded) return undefined;
    this.graph?.replay(recorded.end);
    return recorded.color === undefined ? undefined : this.graph?.resourceIn(recorded.color);
  }
}

export async function loadCustomPasses(compile: Compile) {
  const [picture, color] = await Promise.all([
    compile({ ...copyColorDesc, name: 'copy picture', defines: { FORMAT: 'rgba8' } }),
    compile(copyColorDesc),
  ]);
  return (context: RenderContext) => new CustomPasses(context, { picture, color });
}

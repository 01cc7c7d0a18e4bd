import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { BufferRange } from '../../../gpu/resources.js';
import { sharedPipeline } from '../../../gpu/shared-pipelines.js';
import { Feature, UNSIDED } from '../../../resources/draw-features.js';
import type { DrawSource } from '../../../resources/library.js';
import { DRAW_WORDS, type DrawList } from '../../../scene/jobs/draw-list.js';
import { describeVariant, type MeshPass, variantKey } from './mesh-pass.js';

/** `uint pose` among the push constants. */
const POSE_WORD = 0;

/** A descriptor table can be reused by any pipeline whose resources it holds at the same bindings. */
const serves = (table: Pipeline['bindings'], { bindings }: Pipeline) =>
  bindings.every(({ name, binding }) => table.some((bound) => bound.name === name && bound.binding === binding));

/** Records draws of meshes into one list, and changes pipeline where they need it. */
export class MeshRecorder {
  private pipeline: Pipeline | undefined;
  private table: Pipeline['bindings'] = [];
  private pipelineKey = -1;
  private features = -1;
  private constants: Constants | undefined;

  constructor(
    private readonly context: PassContext<unknown>,
    private readonly meshPass: MeshPass,
    private readonly source: DrawSource,
  ) {
    context.commands.setVertexBuffer(0, context.resources.vertices as BufferRange);
    context.commands.setIndexBuffer(context.resources.indices as BufferRange);
  }

  /** For the draws from here on. */
  setConstants(constants: Constants = {}): void {
    this.constants = { pose: 0, ...constants };
    this.pipelineKey = -1;
  }

  /** The objects' indices. */
  setInstances(range: BufferRange): void {
    this.context.commands.setVertexBuffer(1, range);
  }

  /** Draws each mesh feature set in a separate sweep, to reduce pipeline changes. */
  drawPartitions(list: DrawList, firstPartition: number, endPartition: number): void {
    const instances: BufferRange[] = [];
    const { draws, counts } = list;
    const { meshes, featureSets } = this.source;
    for (const features of featureSets) {
      if (!this.meshPass.fragment && features & UNSIDED) continue;
      for (let partition = firstPartition; partition < endPartition; partition++) {
        if (counts[partition * 2] === 0) continue;
        const start = partition * list.instancesEach;
        instances[partition] ??= this.context.upload(list.instances.subarray(start, start + counts[partition * 2 + 1]));
        this.setInstances(instances[partition]);
        const first = partition * list.drawsEach * DRAW_WORDS;
        for (let at = first, firstInstance = 0; at < first + counts[partition * 2] * DRAW_WORDS; at += DRAW_WORDS) {
          if (meshes.features[draws[at + 1]] === features) {
            this.setVariant(draws[at] >> 1, this.featuresOf(draws[at], draws[at + 1]));
            this.draw(draws[at + 1], draws[at + 2], firstInstance);
          }
          firstInstance += draws[at + 2];
        }
      }
    }
  }

  /** Takes the words of a draw list. Each double-sided object gets its far side drawn before its near one. */
  drawBackToFront(keyAndMirror: number, mesh: number, instances: number, firstInstance: number): void {
    const [pipelineKey, features] = [keyAndMirror >> 1, this.featuresOf(keyAndMirror, mesh)];
    if (!(features & Feature.doubleSided) || features & UNSIDED) {
      this.setVariant(pipelineKey, features);
      this.draw(mesh, instances, firstInstance);
      return;
    }
    const front = features & ~Feature.doubleSided;
    for (let instance = firstInstance; instance < firstInstance + instances; instance++) {
      this.setVariant(pipelineKey, front ^ Feature.mirrored);
      this.draw(mesh, 1, instance);
      this.setVariant(pipelineKey, front);
      this.draw(mesh, 1, instance);
    }
  }

  private featuresOf(keyAndMirror: number, mesh: number): number {
    const { meshes, pipelineKeys } = this.source;
    return meshes.features[mesh] | pipelineKeys[keyAndMirror >> 1].features | ((keyAndMirror & 1) * Feature.mirrored);
  }

  private setVariant(pipelineKey: number, features: number): void {
    if (pipelineKey !== this.pipelineKey || features !== this.features) this.changeVariant(pipelineKey, features);
  }

  private changeVariant(pipelineKey: number, features: number): void {
    const { meshPass, source, pipeline: previous } = this;
    const { commands, resources } = this.context;
    const { surface } = source.pipelineKeys[pipelineKey];
    const key = variantKey(meshPass, surface, features);
    const pipeline = sharedPipeline(source.pipelines, key, () => describeVariant(meshPass, surface, features));
    if (pipeline !== previous) commands.setPipeline(pipeline);
    if (!serves(this.table, pipeline)) {
      commands.bind(resources);
      this.table = pipeline.bindings;
    }
    if (this.constants) commands.setConstants(this.constants);
    this.pipeline = pipeline;
    this.pipelineKey = pipelineKey;
    this.features = features;
    this.constants = undefined;
  }

  private draw(mesh: number, instances: number, firstInstance: number): void {
    const { commands } = this.context;
    const { draw, pose } = this.source.meshes;
    if (this.features & Feature.deformable) commands.setConstantWord(POSE_WORD, pose[mesh]);
    commands.drawIndexed(draw[mesh * 3], instances, draw[mesh * 3 + 1], draw[mesh * 3 + 2], firstInstance);
  }
}

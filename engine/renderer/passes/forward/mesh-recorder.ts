import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { BufferRange } from '../../../gpu/resources.js';
import { Feature, UNSIDED } from '../../../resources/draw-features.js';
import type { DrawSource } from '../../../resources/library.js';
import { featuresOf, type MeshPass, variantOf } from '../draws/mesh-pass.js';
import { PipelineBinder } from '../draws/pipeline-binder.js';

/** The push constants of forward.vert.glsl. */
const [FIRST_WORD, POSE, FEATURES] = [0, 1, 2];

/** Records instanced draws of meshes into one list, and changes pipeline where they need it. */
export class MeshRecorder {
  private readonly binder: PipelineBinder;
  private pipelineKey = -1;
  private features = -1;

  /** `instances` is the vertex stream, and `constants` are those that all the draws share. */
  constructor(
    private readonly context: PassContext<unknown>,
    private readonly meshPass: MeshPass,
    private readonly source: DrawSource,
    instances: BufferRange,
    private readonly constants: Constants,
  ) {
    const { commands, resources } = context;
    this.binder = new PipelineBinder(commands, resources);
    commands.setVertexBuffer(0, instances);
    commands.setIndexBuffer(resources.indices as BufferRange);
  }

  /** Takes the words of a draw list. Each double-sided object gets its far side drawn before its near one. */
  drawBackToFront(keyAndMirror: number, mesh: number, instances: number, firstInstance: number): void {
    const [pipelineKey, features] = [keyAndMirror >> 1, featuresOf(this.source, keyAndMirror, mesh)];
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

  private setVariant(pipelineKey: number, features: number): void {
    if (pipelineKey === this.pipelineKey && features === this.features) return;
    const { meshPass, source } = this;
    this.binder.use(variantOf(source, meshPass, source.pipelineKeys[pipelineKey].surface, features));
    if (this.pipelineKey < 0) this.context.commands.setConstants(this.constants);
    this.pipelineKey = pipelineKey;
    this.features = features;
  }

  private draw(mesh: number, instances: number, firstInstance: number): void {
    const { commands } = this.context;
    const { draw, pose } = this.source.meshes;
    commands.setConstantWord(FIRST_WORD, draw[mesh * 3 + 2]);
    commands.setConstantWord(POSE, pose[mesh]);
    commands.setConstantWord(FEATURES, this.features);
    commands.drawIndexed(draw[mesh * 3], instances, draw[mesh * 3 + 1], 0, firstInstance);
  }
}

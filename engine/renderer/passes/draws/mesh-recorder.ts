import type { PassContext } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { BufferRange } from '../../../gpu/resources.js';
import { Feature, UNSIDED } from '../../../resources/draw-features.js';
import type { DrawSource } from '../../../resources/library.js';
import { featuresOf, type MeshPass, variantOf } from './mesh-pass.js';
import { PipelineBinder } from './pipeline-binder.js';

/** The first push constants of its vertex shaders. */
const [FIRST_WORD, POSE, FEATURES] = [0, 1, 2];

/** Records instanced draws of meshes into one list, and changes pipeline where they need it. */
export class MeshRecorder {
  private readonly binder: PipelineBinder;
  private pipelineKey = -1;
  private features = -1;
  private unsent: Constants | undefined;

  /** `instances` is the vertex stream. */
  constructor(
    private readonly context: Pick<PassContext<unknown>, 'commands' | 'resources'>,
    private readonly meshPass: MeshPass,
    private readonly source: DrawSource,
    instances: BufferRange,
  ) {
    const { commands, resources } = context;
    this.binder = new PipelineBinder(commands, resources);
    commands.setVertexBuffer(0, instances);
    commands.setIndexBuffer(resources.indices as BufferRange);
  }

  /** For all later draws. They are sent with the next, when there is a pipeline. */
  setConstants(constants: Constants): void {
    this.unsent = constants;
  }

  /** Takes the words of a draw list. */
  draw(keyAndMirror: number, mesh: number, instances: number, firstInstance: number): void {
    this.setVariant(keyAndMirror >> 1, featuresOf(this.source, keyAndMirror, mesh));
    this.drawMesh(mesh, instances, firstInstance);
  }

  /** The same, but each double-sided object gets its far side drawn before its near one. */
  drawBackToFront(keyAndMirror: number, mesh: number, instances: number, firstInstance: number): void {
    const [pipelineKey, features] = [keyAndMirror >> 1, featuresOf(this.source, keyAndMirror, mesh)];
    if (!(features & Feature.doubleSided) || features & UNSIDED) {
      this.draw(keyAndMirror, mesh, instances, firstInstance);
      return;
    }
    const front = features & ~Feature.doubleSided;
    for (let instance = firstInstance; instance < firstInstance + instances; instance++) {
      this.setVariant(pipelineKey, front ^ Feature.mirrored);
      this.drawMesh(mesh, 1, instance);
      this.setVariant(pipelineKey, front);
      this.drawMesh(mesh, 1, instance);
    }
  }

  private setVariant(pipelineKey: number, features: number): void {
    if (pipelineKey === this.pipelineKey && features === this.features) return;
    const { meshPass, source } = this;
    this.binder.use(variantOf(source, meshPass, source.pipelineKeys[pipelineKey].surface, features));
    this.pipelineKey = pipelineKey;
    this.features = features;
  }

  private drawMesh(mesh: number, instances: number, firstInstance: number): void {
    const { commands } = this.context;
    const { draw, pose } = this.source.meshes;
    if (this.unsent) commands.setConstants(this.unsent);
    this.unsent = undefined;
    commands.setConstantWord(FIRST_WORD, draw[mesh * 3 + 2]);
    commands.setConstantWord(POSE, pose[mesh]);
    commands.setConstantWord(FEATURES, this.features);
    commands.drawIndexed(draw[mesh * 3], instances, draw[mesh * 3 + 1], 0, firstInstance);
  }
}

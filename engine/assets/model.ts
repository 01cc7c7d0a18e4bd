import { SkeletonPose } from '../animation/skeleton-pose.js';
import type { Bounds } from '../common/bounds.js';
import { FrameplanError } from '../common/errors.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { Material } from '../resources/materials/materials.js';
import type { Part } from '../scene/group-parts.js';
import type { Scene } from '../scene/scene.js';
import type { Placement } from '../scene/scene-object.js';
import type { ModelData } from './model-data.js';
import type { InstanceSource } from './model-instance.js';
import { Instance } from './model-instance.js';
import type { ModelResources } from './model-resources.js';

export type ModelInstance = Instance<Model>;

/**
 * One scene of a glTF file, from `engine.loadModel`. Its instances share its meshes, textures and materials.
 *
 * @example
 * const fox = await engine.loadModel('fox.glb');
 * const instance = fox.instantiate(scene, { position: [2, 0, 0] });
 */
export class Model {
  /** What was left out or ignored, each once. */
  readonly warnings: readonly string[];
  /** The names of all the scenes in the file. */
  readonly scenes: readonly string[];
  /** Durations are in seconds. */
  readonly animations: readonly { readonly name: string; readonly duration: number }[];
  /** `aspect` is the width over the height, where the file gives one. */
  readonly cameras: readonly { readonly name: string; readonly aspect: number | undefined }[];
  /** @internal */
  readonly data: InstanceSource['data'];
  private restParts: Part[] | undefined;
  private restBounds: Bounds | undefined;
  private isLive = true;

  /** @internal */
  constructor(
    private readonly loop: FrameLoop,
    /** The model's name in error messages. */
    readonly name: string,
    { nodes, skins, primitives, clips, cameras, scenes, warnings }: ModelData,
    /** @internal */
    readonly resources: ModelResources,
  ) {
    this.data = { nodes, skins, clips, cameras, primitives: primitives.map(({ mesh: _, ...shape }) => shape) };
    this.warnings = warnings;
    this.scenes = scenes;
    this.animations = clips.map(({ name, duration }) => ({ name, duration }));
    this.cameras = cameras.map(({ name, aspect }) => ({ name, aspect }));
  }

  get isDisposed(): boolean {
    return !this.isLive;
  }

  /** The model-space bounds of everything that it draws, in its rest pose. */
  get bounds(): Bounds {
    this.restBounds ??= new SkeletonPose(this.data).bounds();
    return this.restBounds;
  }

  /** What `scene.createGroup(model)` draws for each object: the model with no animation, and without its lights. */
  get parts(): readonly Part[] {
    this.checkUsable();
    this.restParts ??= [...new SkeletonPose(this.data).pieces()].flatMap(({ primitive, matrices, pose }) => {
      const rigid = this.resources.meshes[primitive];
      const posed = pose && rigid.createPose();
      if (pose) posed?.setPose(pose);
      return matrices.map((matrix) => ({ mesh: posed ?? rigid, material: this.materialOf(primitive), matrix }));
    });
    return this.restParts;
  }

  /** Adds its nodes and lights to a scene's hierarchy, under a new root with the given `placement`. */
  instantiate(scene: Scene, placement: Placement = {}): ModelInstance {
    this.checkUsable();
    if (scene?.owner !== this.loop) throw new FrameplanError('STALE_HANDLE', 'the scene was not made by this engine');
    return new Instance(this, scene, scene.add(placement));
  }

  /** Frees its meshes, textures and materials. Its instances draw nothing, but stay in their scenes until removed. */
  dispose(): void {
    this.isLive = false;
    this.restParts = undefined;
    this.resources.dispose();
  }

  /** @internal */
  materialOf(primitive: number): Material {
    return this.resources.materials[this.data.primitives[primitive].material];
  }

  /** @internal */
  checkUsable(): void {
    this.loop.checkRunning();
    if (!this.isLive) throw new FrameplanError('DISPOSED', `${this.name} has been disposed of`);
  }
}

import { compatibleClips, loopedTime, sampleChannel } from '../animation/sampling.js';
import type { Channel, Clip } from '../animation/skeleton-data.js';
import type { Skeleton } from '../animation/skeleton-pose.js';
import { poseOf, SkeletonPose, skinOf } from '../animation/skeleton-pose.js';
import type { Bounds } from '../common/bounds.js';
import { checkKeys } from '../common/options.js';
import { checkNumbers } from '../common/values.js';
import type { Material } from '../resources/materials/materials.js';
import type { PosedMesh } from '../resources/meshes/meshes.js';
import type { CameraOptions } from '../scene/camera.js';
import type { Light } from '../scene/light.js';
import type { Scene } from '../scene/scene.js';
import type { SceneObject } from '../scene/scene-object.js';
import { choose } from './choose.js';
import { cameraOptionsOf } from './model-camera.js';
import type { CameraData } from './model-data.js';
import type { ModelResources } from './model-resources.js';

export interface AnimationOptions {
  /** By name or index. The default is the first, plus each later one that shares no target with those chosen. */
  animation?: string | number | readonly (string | number)[];
  /** Whether each animation loops, which is the default, or holds its last key. */
  loop?: boolean;
}

/** What an instance needs of its model. */
export interface InstanceSource {
  readonly name: string;
  /** @internal */
  readonly data: Skeleton & { readonly clips: readonly Clip[]; readonly cameras: readonly CameraData[] };
  /** @internal */
  readonly resources: ModelResources;
  /** @internal */
  materialOf(primitive: number): Material;
  /** @internal */
  checkUsable(): void;
}

/** One instance's state for a primitive that has joints or morph targets. */
interface Deformed {
  node: number;
  primitive: number;
  mesh: PosedMesh;
  skin: number | undefined;
  /** For a skinned primitive, the object that is placed at the skin's anchor. */
  holder: SceneObject;
}

/**
 * A model in a scene, with an animation of its own.
 *
 * @example
 * instance.root.set({ position: [0, 0, scene.time] });
 * instance.animate(scene.time, { animation: 'Walk' });
 */
export class Instance<Model extends InstanceSource> {
  readonly lights: readonly Light[];
  private readonly objects: SceneObject[] = [];
  private readonly weights: (readonly number[])[];
  private readonly deformed: Deformed[] = [];
  private playing: readonly Clip[] = [];

  /** @internal */
  constructor(
    readonly model: Model,
    private readonly scene: Scene,
    /** The parent of all of the model's nodes. */
    readonly root: SceneObject,
  ) {
    const { nodes } = model.data;
    this.weights = nodes.map(({ weights }) => weights);
    try {
      for (const { name, parent, position, rotation, scale } of nodes) {
        this.objects.push(scene.add({ name, parent: this.objects[parent] ?? root, position, rotation, scale }));
      }
      for (const node of nodes.keys()) this.addMeshes(node);
      this.lights = nodes.flatMap(({ light }, node) =>
        light ? scene.addLight({ ...light, parent: this.objects[node] }) : [],
      );
      this.updateSkins();
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  /** The world-space bounds of everything that it draws, in its current pose. */
  get bounds(): Bounds {
    return this.skeletonPose().bounds(this.root.worldMatrix);
  }

  /** The first node with that name, to move, hide or attach objects to. */
  find(name: string): SceneObject | undefined {
    return this.objects.find((object) => object.name === name);
  }

  /** Poses it at `time` seconds into an animation. Properties that only the previous animation drove are reset. */
  animate(time: number, options: AnimationOptions = {}): void {
    this.checkUsable();
    checkNumbers('time', time, 1);
    checkKeys('animate', options, { animation: 0, loop: 0 });
    const { animation, loop = true } = options;
    const { clips, nodes } = this.model.data;
    const chosen = (wanted: string | number) =>
      clips[
        choose(
          'animation',
          clips.map(({ name }) => name),
          wanted,
        )
      ];
    const playing = animation === undefined ? compatibleClips(clips) : [animation].flat().map(chosen);

    for (const clip of this.playing.filter((each) => !playing.includes(each))) {
      for (const channel of clip.channels) this.drive(channel, nodes[channel.node][channel.property]);
    }
    this.playing = playing;
    for (const { channels, duration } of playing) {
      const moment = loop ? loopedTime(time, duration) : time;
      for (const channel of channels) this.drive(channel, sampleChannel(channel, moment));
    }
    this.updateSkins();
  }

  /** Makes the meshes follow joints that you have moved yourself. `animate` does so too. */
  updateSkins(): void {
    this.checkUsable();
    let skeletonPose: SkeletonPose | undefined;
    for (const { node, primitive, mesh, skin, holder } of this.deformed) {
      let joints: Float64Array | undefined;
      if (skin !== undefined) {
        skeletonPose ??= this.skeletonPose();
        joints = skeletonPose.jointMatricesOf(skin);
        holder.set({ position: skeletonPose.anchorOf(skin), visible: this.isShown(node) });
      }
      const shape = this.model.data.primitives[primitive];
      mesh.setPose(poseOf(shape, this.weights[node], joints) ?? {});
    }
  }

  /**
   * One of the model's cameras, by name or index, at its current transform.
   *
   * @example
   * const camera = scene.addCamera(instance.cameraOptions(0));
   */
  cameraOptions(camera: string | number): CameraOptions {
    const { cameras } = this.model.data;
    const chosen =
      cameras[
        choose(
          'camera',
          cameras.map(({ name }) => name),
          camera,
        )
      ];
    return cameraOptionsOf(chosen, this.objects[chosen.node].worldMatrix, this.bounds);
  }

  /** Removes it from its scene permanently. */
  remove(): void {
    this.root.remove();
    for (const { mesh } of this.deformed.splice(0)) mesh.dispose();
  }

  private checkUsable(): void {
    this.model.checkUsable();
    this.root.checkUsable();
  }

  private skeletonPose(): SkeletonPose {
    return new SkeletonPose(this.model.data, this.objects, this.weights);
  }

  private isShown(node: number): boolean {
    const { nodes } = this.model.data;
    for (let at = node; at >= 0; at = nodes[at].parent) {
      if (!this.objects[at].visible || this.objects[at].isRemoved) return false;
    }
    return true;
  }

  private drive({ node, property }: Channel, value: readonly number[]): void {
    if (property === 'weights') this.weights[node] = value;
    else if (!this.objects[node].isRemoved) this.objects[node].set({ [property]: value });
  }

  private addMeshes(node: number): void {
    const { model, root } = this;
    const [data, object] = [model.data.nodes[node], this.objects[node]];
    if (data.primitives.length === 0) return;
    const places = data.copies?.map((copy) => this.scene.add({ ...copy, parent: object })) ?? [object];
    for (const primitive of data.primitives) {
      const [shape, rigid] = [model.data.primitives[primitive], model.resources.meshes[primitive]];
      const skin = skinOf(data, shape);
      const posed = skin !== undefined || shape.targetBounds.length > 0 ? rigid.createPose() : undefined;
      const holder = skin === undefined ? object : this.scene.add({ name: data.name, parent: root });
      if (posed) this.deformed.push({ node, primitive, mesh: posed, skin, holder });

      const renderable = { mesh: posed ?? rigid, material: model.materialOf(primitive) };
      for (const place of skin === undefined ? places : [holder]) {
        if (place.mesh || shape.offset)
          this.scene.add({ ...renderable, name: data.name, parent: place, position: shape.offset });
        else place.set(renderable);
      }
    }
  }
}

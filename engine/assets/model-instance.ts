import { Character, Hold, type PosedObject } from '../animation/character.js';
import type { CharacterMeshes } from '../animation/character-meshes.js';
import type { AnimationOptions, ClipNames, PlayOptions } from '../animation/clip-options.js';
import type { Playback } from '../animation/playback.js';
import { SceneAnimator } from '../animation/scene-animator.js';
import { piecesOf, type Skeleton, SkeletonPose } from '../animation/skeleton-pose.js';
import type { Bounds } from '../common/bounds.js';
import { choose } from '../common/choose.js';
import { FrameplanError } from '../common/errors.js';
import { checkKeys } from '../common/options.js';
import type { Material } from '../resources/materials/materials.js';
import type { Mesh } from '../resources/meshes/mesh.js';
import type { CameraOptions } from '../scene/camera.js';
import type { Light } from '../scene/light.js';
import type { Scene } from '../scene/scene.js';
import type { Placement, SceneObject } from '../scene/scene-object.js';
import { AnimatedProperties, type MaterialCopier } from './animated-properties.js';
import { cameraOptionsOf } from './model-camera.js';
import type { CameraData, PropertyAnimation } from './model-data.js';

/** What an instance needs of its model. */
export interface InstanceSource {
  readonly name: string;
  readonly variants: readonly string[];
  /** @internal */
  readonly data: Skeleton & { readonly cameras: readonly CameraData[] };
  /** @internal */
  readonly resources: { readonly meshes: readonly Mesh[] };
  /** @internal */
  readonly clipNames: ClipNames;
  /** @internal */
  readonly characterMeshes: CharacterMeshes | undefined;
  /** @internal Absent if its clips drive only transforms and morph weights. */
  readonly animated?: { animation: PropertyAnimation; copier: MaterialCopier };
  /** @internal */
  variantIndexOf(variant: string | number | null): number;
  /** @internal */
  materialOf(primitive: number, variant: number, copies?: ReadonlyMap<number, Material>): Material | undefined;
  /** @internal */
  checkUsable(): void;
}

/**
 * A model in a scene, with an animation of its own.
 *
 * @example
 * runner.root.set({ position: [0, 0, scene.time] });
 * runner.play('Walk', { fade: 0.25 });
 */
export class Instance<Model extends InstanceSource> {
  readonly lights: readonly Light[];
  private readonly objects: SceneObject[] = [];
  private readonly cameras: readonly CameraData[];
  private readonly properties: AnimatedProperties | undefined;
  /** The objects whose material a variant changes. */
  private readonly varied: { object: SceneObject; primitive: number }[] = [];
  /** Absent if nothing in the model moves or deforms. */
  private readonly character: Character | undefined;

  /** @internal */
  constructor(
    readonly model: Model,
    private readonly scene: Scene,
    /** The parent of all of the model's nodes. */
    readonly root: SceneObject,
    private variantIndex: number,
  ) {
    const { nodes, cameras } = model.data;
    const { animated } = model;
    const lights = new Map<number, Light>();
    this.cameras = animated ? structuredClone(cameras) : cameras;
    this.properties =
      animated && new AnimatedProperties(animated.animation, animated.copier, this.objects, lights, this.cameras);
    try {
      this.properties?.copyMaterials();
      for (const { name, parent, position, rotation, scale, visible } of nodes) {
        this.objects.push(
          scene.add({ name, parent: this.objects[parent] ?? root, position, rotation, scale, visible }),
        );
      }
      const posed = this.addMeshes();
      for (const [node, { light }] of nodes.entries())
        if (light) lights.set(node, scene.addLight({ ...light, parent: this.objects[node] }));
      this.lights = [...lights.values()];
      this.character = this.createCharacter(posed);
    } catch (error) {
      this.properties?.dispose();
      this.remove();
      throw error;
    }
  }

  /** The world-space bounds of everything that it draws, in its current pose. */
  get bounds(): Bounds {
    return this.pose.bounds(this.root.worldMatrix, this.model.resources.meshes);
  }

  /** @internal A snapshot of its nodes and morph weights. */
  get pose(): SkeletonPose {
    this.character?.applyProperties();
    return new SkeletonPose(
      this.model.data,
      this.objects,
      this.character?.weights.map((each) => [...each]),
    );
  }

  /** The name of the variant whose materials it has, or `null` for the default ones. */
  get variant(): string | null {
    return this.model.variants[this.variantIndex] ?? null;
  }

  /**
   * Gives it the materials of one of the model's `variants`, by name or index. `null` gives back the default ones.
   *
   * @example
   * runner.setVariant('Winter');
   */
  setVariant(variant: string | number | null): void {
    this.checkUsable();
    this.variantIndex = this.model.variantIndexOf(variant);
    for (const { object, primitive } of this.varied)
      if (!object.isRemoved) object.set({ material: this.materialOf(primitive) });
  }

  /**
   * The first node with that name, to read, move, hide or hang objects from.
   *
   * @example
   * scene.add({ mesh, material, parent: runner.find('Hand') });
   */
  find(name: string): SceneObject | undefined {
    return this.objects.find((object) => object.name === name);
  }

  /**
   * Starts an animation, by name or index, which the scene's frames advance. It takes over from those with the same
   * mask. If it is looping already, and no `time` is given, it goes on with the new speed and weight.
   *
   * @example
   * runner.play('Walk');
   * await runner.play('Wave', { mask: 'Spine', fade: 0.2, loop: false }).finished;
   */
  play(animation: string | number, options: PlayOptions = {}): Playback {
    this.checkUsable();
    const track = this.model.clipNames.trackToPlay(animation, options);
    if (!this.character) throw new FrameplanError('BAD_ARGUMENT', `${this.model.name} has nothing to animate`);
    this.character.release(track);
    return this.character.mixer.play(track, options.fade ?? 0, options.time !== undefined);
  }

  /**
   * Poses it at `time` seconds into an animation, and stops what was playing. Properties that only the previous
   * animation drove are reset.
   *
   * @example
   * runner.animate(1.5, { animation: [{ name: 'Walk', weight: 0.3 }, { name: 'Run', weight: 0.7 }] });
   */
  animate(time: number, options: AnimationOptions = {}): void {
    this.checkUsable();
    const tracks = this.model.clipNames.tracksToPose(time, options);
    const { character } = this;
    if (!character) return;
    for (const track of [...character.mixer.tracks, ...tracks]) character.release(track);
    character.mixer.pose(tracks);
    character.applyProperties();
  }

  /**
   * Keeps what is given of a node's transform, whatever plays. `null` gives the node back to the animations.
   *
   * @example
   * runner.override('Head', { rotation: [0, 0.38, 0, 0.92] });
   */
  override(name: string, values: Pick<Placement, 'position' | 'rotation' | 'scale'> | null): void {
    this.checkUsable();
    const node = this.model.clipNames.nodeNamed(name);
    if (values !== null) checkKeys('override', values, { position: 0, rotation: 0, scale: 0 });
    const { position, rotation, scale } = values ?? this.model.data.nodes[node];
    this.objects[node].set({ position, rotation, scale });
    this.character?.changeHolds(node, values ?? { position, rotation, scale }, values ? Hold.overridden : Hold.none);
  }

  /**
   * Makes the skinned meshes follow nodes that you have moved or hidden, now. The next frame does so anyway.
   *
   * @example
   * runner.find('Head')?.set({ rotation: [0, 0.38, 0, 0.92] });
   * runner.updateSkins();
   */
  updateSkins(): void {
    this.checkUsable();
    this.character?.updateSkins();
  }

  /**
   * One of the model's cameras, by name or index, at its current transform.
   *
   * @example
   * const camera = scene.addCamera(runner.cameraOptions(0));
   */
  cameraOptions(camera: string | number): CameraOptions {
    this.character?.applyProperties();
    const { cameras } = this;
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

  /**
   * Removes it from its scene permanently.
   *
   * @example
   * runner.remove();
   */
  remove(): void {
    this.root.remove();
  }

  private checkUsable(): void {
    this.model.checkUsable();
    this.root.checkUsable();
  }

  private materialOf(primitive: number): Material | undefined {
    return this.model.materialOf(primitive, this.variantIndex, this.properties?.materials);
  }

  /** Returns the objects that a palette poses. */
  private addMeshes(): PosedObject[] {
    const { model, root, scene, objects } = this;
    const { nodes, primitives } = model.data;
    const copies = nodes.map((data, node) =>
      data.primitives.length > 0 ? data.copies?.map((copy) => scene.add({ ...copy, parent: objects[node] })) : [],
    );
    const posed: PosedObject[] = [];
    for (const piece of piecesOf(model.data)) {
      const { node, primitive, skin, copy } = piece;
      const mesh = model.characterMeshes?.attach(piece);
      const renderable = {
        mesh: mesh?.shared ?? model.resources.meshes[primitive],
        material: this.materialOf(primitive),
      };
      const position = primitives[primitive].offset;
      let object = skin === undefined ? (copies[node]?.[copy ?? 0] ?? objects[node]) : root;
      if (object === root || object.mesh || position)
        object = scene.add({ ...renderable, name: nodes[node].name, parent: object, position });
      else object.set(renderable);
      if (primitives[primitive].variantMaterials) this.varied.push({ object, primitive });
      if (mesh) posed.push({ object, mesh, skinnedBy: skin === undefined ? undefined : node });
    }
    return posed;
  }

  private createCharacter(posed: readonly PosedObject[]): Character | undefined {
    const { model, root, objects } = this;
    const rig = model.characterMeshes?.rig;
    if (!rig) return undefined;
    const { ticker, core } = this.scene;
    ticker.animator ??= new SceneAnimator(core.library.dependents);
    return new Character(
      ticker.animator as SceneAnimator,
      rig,
      model.data.nodes,
      root,
      objects,
      posed,
      this.properties,
    );
  }
}

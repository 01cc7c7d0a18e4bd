import { CharacterMeshes } from '../animation/character-meshes.js';
import { ClipNames } from '../animation/clip-options.js';
import { rowPalettesOf } from '../animation/row-palettes.js';
import { piecesOf, type Skeleton, SkeletonPose } from '../animation/skeleton-pose.js';
import type { Bounds } from '../common/bounds.js';
import { choose } from '../common/choose.js';
import { FrameplanError } from '../common/errors.js';
import { checkObject } from '../common/options.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { pin } from '../gpu/pin.js';
import type { EnvironmentMap } from '../resources/environment/environment-map.js';
import type { Material } from '../resources/materials/materials.js';
import type { Mesh, PosedMesh } from '../resources/meshes/mesh.js';
import type { MeshGeometry } from '../resources/meshes/mesh-geometry.js';
import type { AnimatedParts, Part } from '../scene/group-parts.js';
import type { Scene } from '../scene/scene.js';
import type { Placement } from '../scene/scene-object.js';
import { mergeParts } from './merge-parts.js';
import type { ModelData } from './model-data.js';
import type { InstanceSource } from './model-instance.js';
import { Instance } from './model-instance.js';

const NO_VARIANT = -1;

export type ModelInstance = Instance<Model>;

type ModelContents = Skeleton & Pick<ModelData, 'animations' | 'rig' | 'cameras' | 'scenes' | 'variants' | 'warnings'>;

export interface InstanceOptions extends Placement {
  /** One of the model's `variants`, by name or index. Without it, the instance has the default materials. */
  variant?: string | number | null;
}

interface Resources {
  /** By primitive. */
  readonly meshes: readonly Mesh[];
  readonly materials: readonly (Material | undefined)[];
  readonly environment?: EnvironmentMap;
  dispose(): void;
}

/**
 * One scene of a glTF file, from `engine.loadModel`, or what `engine.createModel` was given. Its instances share its meshes, textures and materials.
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
  /** The names of the sets of materials that an instance can have. */
  readonly variants: readonly string[];
  /** Durations are in seconds. */
  readonly animations: readonly { readonly name: string; readonly duration: number }[];
  /** `aspect` is the width over the height, where the file gives one. */
  readonly cameras: readonly { readonly name: string; readonly aspect: number | undefined }[];
  /** @internal */
  readonly data: InstanceSource['data'];
  /** @internal */
  readonly clipNames: ClipNames;
  /** @internal Absent if nothing in it moves or deforms. */
  readonly characterMeshes: CharacterMeshes | undefined;
  private readonly restPoses = new Map<string, PosedMesh>();
  private restParts: Part[] | undefined;
  private restBounds: { bounds: Bounds; revision: number } | undefined;
  private isLive = true;

  /** @internal */
  constructor(
    private readonly loop: FrameLoop,
    /** The model's name in error messages. */
    readonly name: string,
    { nodes, skins, primitives, animations, rig, cameras, scenes, variants, warnings }: ModelContents,
    /** @internal */
    readonly resources: Resources,
    /** @internal */
    readonly animated?: InstanceSource['animated'],
  ) {
    this.data = { nodes, skins, cameras, primitives };
    const namesOf = (list: readonly { name: string }[]) => list.map((each) => each.name);
    this.clipNames = new ClipNames(rig, namesOf(animations), namesOf(nodes), animated?.animation.rig);
    this.characterMeshes = rig && new CharacterMeshes(pin(rig), this.data, resources.meshes);
    this.warnings = warnings;
    this.scenes = scenes;
    this.variants = variants;
    this.animations = animations;
    this.cameras = cameras.map(({ name, aspect }) => ({ name, aspect }));
  }

  get isDisposed(): boolean {
    return !this.isLive;
  }

  /**
   * The file's image-based light, if it has one, with its rotation and intensity. It is disposed of with the model.
   *
   * @example
   * scene.set({ environment: model.environment ?? 'studio' });
   */
  get environment(): EnvironmentMap | undefined {
    return this.resources.environment;
  }

  /** The model-space bounds of everything that it draws, in its rest pose. */
  get bounds(): Bounds {
    const { meshes } = this.resources;
    const revision = meshes.reduce((latest, mesh) => Math.max(latest, mesh.revision), 0);
    if (this.restBounds?.revision !== revision)
      this.restBounds = { bounds: new SkeletonPose(this.data).bounds(undefined, meshes), revision };
    return this.restBounds.bounds;
  }

  /** What `scene.createGroup(model)` draws for each object: the model with no animation, and without its lights. */
  get parts(): readonly Part[] {
    this.checkUsable();
    if (this.restParts) return this.restParts;
    const rest = new SkeletonPose(this.data);
    const shown = [...piecesOf(this.data)].filter((piece) => rest.shows(piece));
    this.restParts = shown.map((piece) => {
      const [pose, key] = [rest.poseOf(piece), `${piece.node} ${piece.primitive}`];
      const rigid = this.resources.meshes[piece.primitive];
      if (pose && !this.restPoses.has(key)) this.restPoses.set(key, rigid.createPose()).get(key)?.setPose(pose);
      const mesh = this.restPoses.get(key) ?? rigid;
      return { mesh, material: this.materialOf(piece.primitive), matrix: rest.matrixOf(piece) };
    });
    return this.restParts;
  }

  /**
   * The triangles of all its `parts` as one mesh, in the model's frame.
   *
   * @example
   * const { positions, indices } = model.readGeometry(); // For a physics library's triangle mesh.
   */
  readGeometry(): MeshGeometry {
    return mergeParts(this.parts);
  }

  /** @internal */
  animatedParts(): AnimatedParts {
    this.checkUsable();
    const { characterMeshes, clipNames } = this;
    if (!characterMeshes || clipNames.clips.length === 0)
      throw new FrameplanError('BAD_ARGUMENT', `${this.name} has no animations, so its group cannot be animated`);
    const { parts, cost } = characterMeshes.groupParts((primitive) => this.materialOf(primitive));
    const { rig } = characterMeshes;
    return { parts, animation: { rig, clips: clipNames.clips, cost }, paletteOf: rowPalettesOf(rig) };
  }

  /**
   * Adds its nodes and lights to a scene's hierarchy, under a new root that `options` place.
   *
   * @example
   * const runner = fox.instantiate(scene, { position: [0, 0, 5] });
   */
  instantiate(scene: Scene, options: InstanceOptions = {}): ModelInstance {
    this.checkUsable();
    if (scene?.owner !== this.loop) throw new FrameplanError('STALE_HANDLE', 'the scene was not made by this engine');
    checkObject('instantiate', options);
    const { variant = null, ...placement } = options;
    const chosen = this.variantIndexOf(variant);
    return new Instance(this, scene, scene.add(placement), chosen);
  }

  /**
   * Frees what it loaded, which its instances then do not draw. They stay in their scenes until removed.
   *
   * @example
   * runner.remove();
   * fox.dispose();
   */
  dispose(): void {
    this.isLive = false;
    this.restParts = undefined;
    for (const pose of this.restPoses.values()) pose.dispose();
    this.characterMeshes?.dispose();
    this.resources.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  variantIndexOf(variant: string | number | null): number {
    return variant === null ? NO_VARIANT : choose('variant', this.variants, variant);
  }

  /** @internal */
  materialOf(primitive: number, variant = NO_VARIANT, copies?: ReadonlyMap<number, Material>): Material | undefined {
    const { material, variantMaterials } = this.data.primitives[primitive];
    const index = variantMaterials?.get(variant) ?? material;
    return copies?.get(index) ?? this.resources.materials[index];
  }

  /** @internal */
  checkUsable(): void {
    this.loop.checkRunning();
    if (!this.isLive) throw new FrameplanError('DISPOSED', `${this.name} has been disposed of`);
  }
}

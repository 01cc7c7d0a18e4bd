import { FrameplanError } from '../common/errors.js';
import { checkKeys, checkObject, type Keys } from '../common/options.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { Library } from '../resources/library.js';
import { Mesh } from '../resources/meshes/mesh.js';
import { type Camera, type CameraOptions, createCamera } from './camera.js';
import { changeEnvironment, defaultEnvironment, type Environment, type SceneOptions } from './environment.js';
import { Group, type GroupOptions, type ModelGroupOptions } from './group.js';
import type { AnimationColumn } from './group-columns.js';
import type { GroupAnimation, Part } from './group-parts.js';
import { checkLightType, Light, type LightOptions } from './light.js';
import { ObjectTree } from './object-tree.js';
import { SceneCore } from './scene-core.js';
import { type ObjectOptions, SceneObject } from './scene-object.js';
import { ScenePass, type ScenePassOptions } from './scene-pass.js';
import { SceneTicker } from './scene-ticker.js';
import { CELL_ROWS } from './storage/columns.js';

/** An object of the hierarchy, or a row of a group. */
export type Identity = { object: SceneObject } | { group: Group; row: number };

/** What a group takes from a model. */
interface ModelParts {
  readonly parts: readonly Part[];
  instantiate: unknown;
  /** @internal */
  animatedParts(): { parts: readonly Part[]; animation: GroupAnimation };
}

const groupKeys: Keys<GroupOptions> = { name: 0, columns: 0, lights: 0, parts: 0 };
const modelGroupKeys: Keys<ModelGroupOptions> = { name: 0, columns: 0, lights: 0, animated: 0 };

/** Gives a new object its first values. If they are refused, it leaves the scene again. */
function initialized<Added extends SceneObject>(object: Added, options: Parameters<Added['set']>[0]): Added {
  try {
    object.set(options);
    return object;
  } catch (error) {
    object.remove();
    throw error;
  }
}

/** What is drawn. Edit it at any time: a frame holds the edits that were made before `frame()` was called. */
export class Scene {
  /** @internal */
  environment: Environment;
  /** @internal */
  readonly core: SceneCore;
  /** @internal */
  readonly tree: ObjectTree;
  /** @internal */
  readonly groups = new Set<Group>();
  /** @internal */
  readonly ticker: SceneTicker;
  /** @internal */
  readonly passes = new Set<ScenePass>();

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: FrameLoop,
    library: Library,
    options: SceneOptions,
  ) {
    this.environment = changeEnvironment(defaultEnvironment, options, owner);
    this.core = new SceneCore(owner, library);
    this.tree = new ObjectTree(this.core);
    this.ticker = new SceneTicker(this.core, this.tree, this.groups);
  }

  /** The number of objects that have a mesh, plus the rows of groups. Each part of a row counts. */
  get objectCount(): number {
    this.tree.update();
    return this.core.world.objectCount;
  }

  /** Point and spot lights. */
  get lightCount(): number {
    this.tree.update();
    return this.core.world.lightCount;
  }

  /** The time of the next frame, in seconds. */
  get time(): number {
    return this.ticker.time;
  }

  /**
   * Changes what surrounds the scene, from the next frame on. Options that are not given stay as they are.
   *
   * @example
   * scene.set({ background: 'transparent', fog: null });
   */
  set(options: SceneOptions): void {
    this.core.checkNotDisposed();
    this.environment = changeEnvironment(this.environment, options, this.owner);
  }

  /**
   * A scene may have any number. Each frame or view names the one that it uses.
   *
   * @example
   * const camera = scene.addCamera({ position: [2, 1.5, 3], lookAt: [0, 0, 0], fov: 45 });
   */
  addCamera(options: CameraOptions = {}): Camera {
    this.core.checkNotDisposed();
    return createCamera(options, this.core);
  }

  /**
   * Adds an object to the hierarchy. A group takes less memory, and systems can move its rows on the workers.
   *
   * @example
   * const box = scene.add({ mesh, material, position: [0, 1, 0] });
   */
  add(options: ObjectOptions = {}): SceneObject {
    if (options instanceof Mesh)
      throw new FrameplanError('BAD_ARGUMENT', 'add takes { mesh, material }, not a mesh alone');
    return initialized(new SceneObject(this.tree), options);
  }

  /**
   * A light is an object too, so it can have a parent and be removed.
   *
   * @example
   * const lamp = scene.addLight({ type: 'point', position: [0, 2, 0], intensity: 100, range: 10 });
   */
  addLight(options: LightOptions): Light {
    checkObject('a light', options);
    const { type, ...values } = options;
    checkLightType(type);
    this.tree.checkRoomFor('lights');
    return initialized(new Light(this.tree, type), values);
  }

  /**
   * @example
   * const fleet = scene.createGroup(await engine.loadModel('truck.glb'), { columns: { velocity: 'vec3' } });
   */
  createGroup<Own extends string = never>(options?: GroupOptions<Own>): Group<NoInfer<Own>>;
  createGroup<Own extends string = never>(
    model: ModelParts,
    options?: ModelGroupOptions<Own>,
  ): Group<NoInfer<Own> | AnimationColumn>;
  createGroup(first: GroupOptions | ModelParts = {}, second: ModelGroupOptions = {}): Group {
    this.core.checkUsable();
    const isModel = first instanceof Object && 'instantiate' in first;
    checkKeys('a group', isModel ? second : first, isModel ? modelGroupKeys : groupKeys);
    const animated = isModel && second.animated ? first.animatedParts() : undefined;
    const options = isModel ? { ...second, parts: (animated ?? first).parts } : first;
    const group = new Group(this.core, options, animated?.animation);
    this.groups.add(group);
    return group;
  }

  /**
   * Puts passes of your own before or after a built-in one, in every lit frame and still of the scene.
   *
   * @example
   * scene.addPass({
   *   name: 'outline',
   *   after: 'lighting',
   *   declare(graph) {
   *     const uses = { ...graph.view, ...graph.gBuffer, color: use.read(graph.color), result: use.write(graph.replaceColor()) };
   *     graph.addDispatch({ name: 'outline', pipeline, threads: graph.size, uses });
   *   },
   * });
   */
  addPass(options: ScenePassOptions): ScenePass {
    this.core.checkUsable();
    return new ScenePass(this.passes, options);
  }

  /**
   * Frees the scene's objects. Frames already frozen still show them. Meshes and materials stay with the engine.
   *
   * @example
   * scene.dispose();
   */
  dispose(): void {
    if (this.core.isDisposed) return;
    this.core.isDisposed = true;
    this.groups.clear();
    this.ticker.animator?.dispose();
    for (const release of this.core.onDispose) this.owner.afterFramesInFlight(release);
  }

  /** @internal The object with this GPU index, unless it has been removed since. */
  identify(index: number): Identity | undefined {
    const cellOwner = this.core.world.cellOwners[Math.floor(index / CELL_ROWS)];
    if (!cellOwner) return undefined;
    const row = cellOwner.firstRow + (index % CELL_ROWS);
    const object = this.tree.objectAt(cellOwner.owner, row);
    if (object) return { object };
    const group = [...this.groups].find(({ rows }) => rows === cellOwner.owner);
    return group?.has(row) ? { group, row } : undefined;
  }
}

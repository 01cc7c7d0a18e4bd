import { type Bounds, BoundsBuilder } from '../common/bounds.js';
import { FrameplanError } from '../common/errors.js';
import { checkKeys, checkObject, type Keys } from '../common/options.js';
import { checkChoice } from '../common/values.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { Library } from '../resources/library.js';
import { Mesh } from '../resources/meshes/mesh.js';
import { type Camera, type CameraOptions, createCamera } from './camera.js';
import type { Decal } from './effects/decal.js';
import type { DecalOptions } from './effects/decal-options.js';
import type { Emitter } from './effects/emitter.js';
import type { EmitterOptions } from './effects/emitter-options.js';
import { changeEnvironment, defaultEnvironment, type Environment, type SceneOptions } from './environment.js';
import { Group, type GroupOptions, type ModelGroupOptions } from './group.js';
import type { AnimationColumn } from './group-columns.js';
import type { AnimatedParts, Part } from './group-parts.js';
import { checkLightType, Light, type LightOptions } from './light.js';
import { ObjectTree } from './object-tree.js';
import { GroupPlacements, type Identity, TreePlacements } from './queries/placements.js';
import { Raycaster, type RaycastOptions, type RayHit } from './queries/raycaster.js';
import { addShownBounds } from './queries/shown-bounds.js';
import { SceneCore } from './scene-core.js';
import { type ObjectOptions, SceneObject } from './scene-object.js';
import { ScenePass, type ScenePassOptions } from './scene-pass.js';
import { SceneTicker } from './scene-ticker.js';
import { CELL_ROWS } from './storage/columns.js';

/** What a group takes from a model. */
export interface ModelParts {
  readonly parts: readonly Part[];
  instantiate: unknown;
  /** @internal */
  animatedParts(): AnimatedParts;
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
  /** @internal Those that were disposed of in the last few frames too. */
  readonly allGroups = new Set<Group>();
  /** @internal */
  readonly ticker: SceneTicker;
  /** @internal */
  readonly passes = new Set<ScenePass>();
  private raycaster: Raycaster | undefined;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: FrameLoop,
    library: Library,
    options: SceneOptions,
  ) {
    this.environment = changeEnvironment(defaultEnvironment, options, owner, 0);
    this.core = new SceneCore(owner, library);
    this.tree = new ObjectTree(this.core);
    this.ticker = new SceneTicker(this.core, this.tree, this.allGroups);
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

  /** The objects and lights that have no parent. */
  get children(): SceneObject[] {
    return this.tree.roots;
  }

  get groups(): Group[] {
    return [...this.allGroups].filter(({ isDisposed }) => !isDisposed);
  }

  /**
   * The box around all that it shows, in the state that a ray would find. Each read visits every object.
   *
   * @example
   * const { min, max } = scene.bounds;
   */
  get bounds(): Bounds {
    this.core.checkNotDisposed();
    this.ticker.results.keepCopying();
    const builder = new BoundsBuilder();
    for (const each of [new TreePlacements(this.tree), ...this.groups.map((group) => new GroupPlacements(group))])
      addShownBounds(builder, each, this.core.library.meshes);
    return builder.bounds;
  }

  /**
   * The nearest surface along a ray, at once. It sees every edit so far, and what systems wrote up to the latest frame
   * whose `frame()` has resolved.
   *
   * @example
   * const ground = scene.raycast({ origin: [3, 100, 4], direction: [0, -1, 0], layers: 0b10 });
   * if (ground) truck.set({ position: ground.position });
   */
  raycast(options: RaycastOptions): RayHit | undefined {
    this.core.checkNotDisposed();
    this.ticker.results.keepCopying();
    this.raycaster ??= new Raycaster(this.tree, this.allGroups);
    return this.raycaster.cast(options);
  }

  /**
   * Changes what surrounds the scene, from the next frame on. Options that are not given stay as they are.
   *
   * @example
   * scene.set({ background: 'transparent', fog: null });
   */
  set(options: SceneOptions): void {
    this.core.checkNotDisposed();
    this.environment = changeEnvironment(this.environment, options, this.owner, this.time);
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
    if (type === 'directional') this.tree.checkRoomForDirectional();
    else this.tree.checkRoomFor('lights');
    return initialized(new Light(this.tree, type), values);
  }

  /**
   * Adds a source of particles, which the GPU moves, lights and sorts.
   *
   * @example
   * const smoke = scene.addEmitter({ parent: truck, rate: 20, lifetime: 5, size: [0.3, 2], opacity: [0, 0.4, 0] });
   */
  addEmitter(options: EmitterOptions = {}): Emitter {
    this.core.checkUsable();
    checkObject('an emitter', options);
    const { prewarm = false, ...values } = options;
    checkChoice('prewarm', prewarm, [true, false]);
    return initialized(this.ticker.emitters.add(prewarm), values);
  }

  /**
   * Projects a picture onto the opaque surfaces in a box.
   *
   * @example
   * const direction = [0, 0, -1];
   * const hit = scene.raycast({ origin: camera.position, direction });
   * if (hit) scene.addDecal({ position: hit.position, direction, baseColorMap: texture });
   */
  addDecal(options: DecalOptions = {}): Decal {
    this.core.checkUsable();
    return initialized(this.ticker.decals.add(), options);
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
    const group = new Group(this.core, options, animated);
    this.allGroups.add(group);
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
    return new ScenePass(this.core, this.passes, options);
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
    this.allGroups.clear();
    this.raycaster = this.tree.meshes.watcher = undefined;
    this.ticker.animator?.dispose();
    for (const release of this.core.onDispose) this.owner.afterFramesInFlight(release);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal The object with this GPU index, unless it has been removed since. */
  identify(index: number): Identity | undefined {
    const cellOwner = this.core.world.cellOwners[Math.floor(index / CELL_ROWS)];
    if (!cellOwner) return undefined;
    const row = cellOwner.firstRow + (index % CELL_ROWS);
    const object = this.tree.objectAt(cellOwner.owner, row);
    if (object) return { object };
    const group = [...this.allGroups].find(({ rows }) => rows === cellOwner.owner);
    return group?.has(row) ? { group, row } : undefined;
  }
}

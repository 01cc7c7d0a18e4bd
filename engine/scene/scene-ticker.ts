import { isSameList } from '../common/cycle-cache.js';
import type { PendingFrame } from '../frame/app/pending-frame.js';
import { pin } from '../gpu/pin.js';
import type { DrawSource, LibraryFrame } from '../resources/library.js';
import { type Animator, type CharacterTick, characterTickOf, chunksForInstances } from './characters.js';
import { Decals } from './effects/decals.js';
import { Emitters, type ParticleTick } from './effects/emitters.js';
import type { Group } from './group.js';
import type { GroupRows, GroupView } from './group-rows.js';
import type { CullSource } from './jobs/culling.js';
import type { HierarchyParams } from './jobs/hierarchy-job.js';
import type { SystemParams } from './jobs/system-job.js';
import type { ObjectTree } from './object-tree.js';
import { SystemResults } from './queries/system-results.js';
import type { SceneCore } from './scene-core.js';
import { CELL_ROWS } from './storage/columns.js';
import type { SealedEdits } from './storage/edit-list.js';
import { EditList, MAX_KEPT_WORDS } from './storage/edit-list.js';
import type { MaterialKinds } from './storage/material-uses.js';
import type { WorldView } from './storage/world.js';
import type { SceneClock, System } from './system.js';

/** A burst of frames that wait in line leaves more journals than steady frames can use. */
const MAX_SPARE_JOURNALS = 8;
/** Beyond this, a still ages the rows that no frame has seen. */
const MAX_RESTING_ROWS = 4096;
/** Packing costs the views their history, so narrower gaps stay while there is memory for them. */
const MAX_EMPTY_SHARE = 0.9;

/** What shapes a system's task. */
export interface SystemShape {
  name: string;
  module: string;
  /** The system runs after the previous one, which belongs to the same group. */
  follows: boolean;
  /** It reads groups as the previous tick left them. */
  sees: boolean;
}

/** A scene as one frame froze it. It does not depend on any camera, and never changes. */
export interface SceneTick {
  /** One more than the frame's number. Tables note the version that last changed each of their cells. */
  version: number;
  /** The scene's time at the start of the tick. */
  time: number;
  deltaTime: number;
  edits: SealedEdits | undefined;
  /** Undefined if no object of the hierarchy has moved. */
  hierarchy: HierarchyParams | undefined;
  /** For the animator's job. Undefined if no instance has a new pose that moves an object. */
  animatedNodes: { chunks: number } | undefined;
  characters: CharacterTick | undefined;
  /** Undefined if the scene has no emitters. */
  particles: ParticleTick | undefined;
  /** The records of the decals that show. Undefined if the scene has no decals. */
  decals: Float32Array | undefined;
  /** The same list while the scene has the same systems. */
  systemShapes: readonly SystemShape[];
  /** Undefined for a system that takes no step. */
  systems: (SystemParams | undefined)[];
  /** The groups that have ever had a row, and the version that last changed each. */
  groups: readonly GroupView[];
  groupVersions: number[];
  /** The version at which a cell last lost its group. */
  vacatedAt: number;
  /** The version at which the cells were last given out anew, so that nothing known of them before holds. */
  packedAt: number;
  library: LibraryFrame;
  materialKinds: MaterialKinds;
  source: CullSource;
  lightCount: number;
  occupiedCells: number;
}

/** Advances a scene by one frame, at that frame's freeze: it seals the edits so far, and steps the clock. */
export class SceneTicker {
  time = 0;
  /** Absent until the scene has an instance that can move or deform. */
  animator: Animator | undefined;
  readonly results: SystemResults;
  readonly emitters: Emitters;
  readonly decals: Decals;
  /** How many frames the systems have seen. */
  private number = 0;
  /** Of `RestClock`. */
  private age = 0;
  private source: CullSource | undefined;
  private drawSource: DrawSource | undefined;
  private worldView: WorldView | undefined;
  /** The groups that have had a row. */
  private filled: readonly GroupRows[] = [];
  private groupViews: readonly GroupView[] = [];
  private hasAnimatedGroups = false;
  private systems: readonly System[] = [];
  private systemShapes: readonly SystemShape[] = [];
  private editList = new EditList();
  private vacatedAt = 0;
  private packedAt = 0;
  private isShortOfMemory = false;
  private hasBeenShortOfMemory = false;
  private readonly spareJournals: Uint32Array[] = [];
  /** The number of disposed groups whose rows still rest. */
  private leavingCount = 0;

  constructor(
    private readonly scene: SceneCore,
    private readonly tree: ObjectTree,
    private readonly groups: Set<Group>,
  ) {
    this.emitters = new Emitters(tree, scene.library);
    this.decals = new Decals(tree, scene.library);
    this.results = new SystemResults(scene, groups);
  }

  /** Throws if a frame of that length is too long for a system. */
  checkSteps(deltaTime: number): void {
    if (deltaTime > this.scene.safeDeltaTime) for (const system of this.scene.systems) system.checkSteps(deltaTime);
  }

  /** Call for each frame of the scene, once it has got its GPU memory or has failed to. */
  noteMemory(isShort: boolean): void {
    this.isShortOfMemory = isShort;
    this.hasBeenShortOfMemory ||= isShort;
    if (isShort) this.scene.world.isEdited = true;
  }

  /** With no `step`, as for a still, time does not advance and no system runs. */
  tick(frame: PendingFrame, step: number | undefined, endsStill: boolean): SceneTick {
    const { world, library } = this.scene;
    const version = frame.number + 1;
    if (step !== undefined || (endsStill && this.isCrowded)) this.age++;
    const clock = { time: this.time, deltaTime: step ?? 0, frame: step === undefined ? this.number : this.number++ };
    this.time += clock.deltaTime;

    const { editList, animator } = this;
    animator?.commit(version);
    this.tree.update();
    const particles = this.emitters.all.size > 0 ? this.emitters.tick(clock.deltaTime) : undefined;
    const decals = this.decals.all.size > 0 ? this.decals.tick() : undefined;
    if (world.isEdited) this.sealGroups(editList, step !== undefined, version);
    const shared = library.seal(editList, frame);
    const instances = animator?.seal(editList);
    const edits = editList.seal(version, this.spareJournals);
    const hierarchy = edits && this.tree.takeWork(version, frame.workers);
    const chunks = chunksForInstances(instances, frame.workers);
    const animatedNodes =
      hierarchy && chunks > 0 ? { tables: instances?.tables, nodes: hierarchy.nodes, version, chunks } : undefined;
    animator?.advance(clock.deltaTime);
    if (edits) {
      this.editList = new EditList();
      frame.heldBytes += edits.journal.byteLength;
      this.results.unapplied.push(edits);
      frame.hooks.push({ recorded: () => this.endEdits(edits) });
    }
    if (this.results.ticksLeft > 0) this.results.addTo(frame);
    const { filled, worldView } = this;
    if (!this.source || this.source.world !== worldView || this.drawSource !== shared.drawSource)
      this.source = pin({ world: worldView as WorldView, ...shared.drawSource });
    this.drawSource = shared.drawSource;

    const systems: SceneTick['systems'] = [];
    for (let at = 0; at < this.systems.length; at++)
      systems.push(step === undefined ? undefined : this.freezeSystem(this.systems[at], frame, clock));
    const groupVersions: number[] = [];
    for (let at = 0; at < filled.length; at++) groupVersions.push(filled[at].changedAt);
    return {
      version,
      time: clock.time,
      deltaTime: clock.deltaTime,
      edits,
      hierarchy,
      animatedNodes,
      characters:
        instances || this.hasAnimatedGroups
          ? characterTickOf(this.groupViews, instances, this.source.world.cellCount)
          : undefined,
      particles,
      decals,
      systemShapes: this.scene.loop.reloader?.currentSystems(this.systemShapes) ?? this.systemShapes,
      systems,
      groups: this.groupViews,
      groupVersions,
      vacatedAt: this.vacatedAt,
      packedAt: this.packedAt,
      library: shared,
      materialKinds: world.materialUses.kindsAmong(library.materials, shared.materialTable),
      source: this.source,
      lightCount: world.lightCount,
      occupiedCells: world.occupiedCells,
    };
  }

  private sealGroups(edits: EditList, isFrame: boolean, version: number): void {
    const { world } = this.scene;
    this.tree.seal(edits, version);
    const allRows = [...this.tree.groups];
    this.leavingCount = 0;
    for (const group of this.groups) {
      if (group.isDisposed && group.rows.restingCount === 0) {
        this.releaseCells(group, version);
        continue;
      }
      allRows.push(group.rows);
      if (group.isDisposed) this.leavingCount++;
    }
    // Groups whose cells are not yet released need later ticks to come here too.
    world.isEdited = this.leavingCount > 0;
    if (this.needsPacking) this.pack(allRows, version);
    const clock = { frames: this.number, age: this.age };
    for (const rows of allRows) rows.seal(edits, clock, isFrame, version);
    this.worldView = world.seal(edits);
    this.filled = allRows.filter(({ sealed }) => sealed.count > 0);
    this.groupViews = this.filled.map(({ sealed }) => sealed);
    this.hasAnimatedGroups = this.groupViews.some(({ prefab }) => prefab.animation);

    const systems = [...this.groups].flatMap((group) => [...group.systems]);
    if (isSameList(systems, this.systems)) return;
    this.systems = systems;
    this.systemShapes = systems.map(({ name, module, group, sights }, at) => ({
      name,
      module,
      follows: systems[at - 1]?.group === group,
      sees: sights.length > 0,
    }));
  }

  /** Near its budget, a new group in a high cell would fail the next frame, so a scene that recovers still closes wide gaps. */
  private get needsPacking(): boolean {
    return this.hasBeenShortOfMemory && this.scene.world.emptyShare > (this.isShortOfMemory ? 0 : MAX_EMPTY_SHARE);
  }

  /** The GPU's tables reach to the last cell with an object, so this puts the empty cells behind the others. */
  private pack(allRows: readonly GroupRows[], version: number): void {
    this.scene.world.removeAllCells();
    for (const isOccupied of [true, false]) for (const rows of allRows) rows.placeAgain(isOccupied);
    this.packedAt = this.vacatedAt = version;
  }

  /** A system whose parameters cannot be copied fails the frame, and the others still take their steps. */
  private freezeSystem(system: System, frame: PendingFrame, clock: SceneClock): SystemParams | undefined {
    try {
      return system.freeze(frame, clock);
    } catch (error) {
      frame.error ??= error as Error;
      return undefined;
    }
  }

  private endEdits({ journal }: SealedEdits): void {
    this.results.unapplied.shift();
    if (journal.length <= MAX_KEPT_WORDS && this.spareJournals.length < MAX_SPARE_JOURNALS)
      this.spareJournals.push(journal);
  }

  /** Whether so many rows rest that stills must age them. */
  private get isCrowded(): boolean {
    let resting = 0;
    for (const rows of this.filled) resting += rows.restingCount;
    return resting + this.leavingCount * CELL_ROWS > MAX_RESTING_ROWS;
  }

  private releaseCells(group: Group, version: number): void {
    group.rows.leaveWorld();
    this.groups.delete(group);
    this.vacatedAt = version;
  }
}

import { isSameList } from '../common/cycle-cache.js';
import type { FrameHooks, PendingFrame } from '../frame/app/pending-frame.js';
import { pin } from '../gpu/pin.js';
import type { DrawSource, LibraryFrame } from '../resources/library.js';
import { type Animator, type CharacterTick, characterTickOf, chunksForInstances } from './characters.js';
import type { Group } from './group.js';
import type { GroupRows, GroupView } from './group-rows.js';
import type { CullSource } from './jobs/culling.js';
import type { HierarchyParams } from './jobs/hierarchy-job.js';
import type { SystemParams } from './jobs/system-job.js';
import type { ObjectTree } from './object-tree.js';
import type { SceneCore } from './scene-core.js';
import type { SealedEdits } from './storage/edit-list.js';
import { EditList, MAX_KEPT_WORDS } from './storage/edit-list.js';
import { REUSE_DELAY_FRAMES } from './storage/row-pool.js';
import type { WorldView } from './storage/world.js';
import type { System } from './system.js';

export const editJob = {
  name: 'apply edits',
  phase: 'update',
  module: new URL('jobs/edit-job.js', import.meta.url).href,
  essential: true,
};

/** These two bring the hierarchy's rows up to date with a tick's edits, so they run whenever the edits do. */
export const staleNodesJob = {
  ...editJob,
  name: 'list stale nodes',
  module: new URL('jobs/stale-nodes-job.js', import.meta.url).href,
};
export const hierarchyJob = {
  ...editJob,
  name: 'hierarchy',
  module: new URL('jobs/hierarchy-job.js', import.meta.url).href,
};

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
  /** The same list while the scene has the same systems. */
  systemShapes: readonly SystemShape[];
  /** Undefined for a system that takes no step. */
  systems: (SystemParams | undefined)[];
  /** The groups that have ever had a row, and the version that last changed each. */
  groups: readonly GroupView[];
  groupVersions: number[];
  /** The version at which a cell last lost its group. */
  vacatedAt: number;
  library: LibraryFrame;
  source: CullSource;
  lightCount: number;
  occupiedCells: number;
}

/** Advances a scene by one frame, at that frame's freeze: it seals the edits so far, and steps the clock. */
export class SceneTicker {
  time = 0;
  /** Absent until the scene has an instance that can move or deform. */
  animator: Animator | undefined;
  /** How many frames the systems have seen. */
  private number = 0;
  /** Counts the frames of stills too, so that a scene that only renders stills also reuses its rows. */
  private seals = 0;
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
  private readonly spareJournals: Uint32Array[] = [];
  /** Disposed groups, each with the number of the seal from which its cells can be reused. */
  private readonly leaving = new Map<Group, number>();

  constructor(
    private readonly scene: SceneCore,
    private readonly tree: ObjectTree,
    private readonly groups: Set<Group>,
  ) {}

  /** With no `step`, as for a still, time does not advance and no system runs. */
  tick(frame: PendingFrame, step: number | undefined): SceneTick {
    const { world, library } = this.scene;
    const version = frame.number + 1;
    const seal = this.seals++;
    const clock = { time: this.time, deltaTime: step ?? 0, frame: step === undefined ? this.number : this.number++ };
    this.time += clock.deltaTime;

    const { editList, animator } = this;
    animator?.commit(version);
    this.tree.update();
    if (world.isEdited) this.sealGroups(editList, seal, version);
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
      frame.hooks.push(this.hooksFor(edits, hierarchy, animatedNodes));
    }
    const { filled, worldView } = this;
    if (!this.source || this.source.world !== worldView || this.drawSource !== shared.drawSource)
      this.source = pin({ world: worldView as WorldView, ...shared.drawSource });
    this.drawSource = shared.drawSource;

    const systems: SceneTick['systems'] = [];
    for (let at = 0; at < this.systems.length; at++)
      systems.push(step === undefined ? undefined : this.systems[at].freeze(frame, clock));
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
      systemShapes: this.scene.loop.reloader?.currentSystems(this.systemShapes) ?? this.systemShapes,
      systems,
      groups: this.groupViews,
      groupVersions,
      vacatedAt: this.vacatedAt,
      library: shared,
      source: this.source,
      lightCount: world.lightCount,
      occupiedCells: world.occupiedCells,
    };
  }

  private sealGroups(edits: EditList, seal: number, version: number): void {
    const { world } = this.scene;
    this.tree.seal(edits, version);
    const allRows = [...this.tree.groups];
    for (const group of this.groups)
      if (!group.isDisposed || !this.releaseCells(group, seal, version)) allRows.push(group.rows);
    // Groups whose cells are not yet released need later ticks to come here too.
    world.isEdited = this.leaving.size > 0;
    for (const rows of allRows) rows.seal(edits, seal, version);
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

  /** The edits have left the staging copies, so they run even if the frame's plan does not. */
  private hooksFor(
    edits: SealedEdits,
    hierarchy: HierarchyParams | undefined,
    animatedNodes: object | undefined,
  ): FrameHooks {
    const { animator } = this;
    return {
      prepared(prologue, isAbandoned) {
        if (!isAbandoned) return;
        const edited = prologue().addJob({ ...editJob, params: edits });
        if (!hierarchy) return;
        const animated =
          animator && animatedNodes
            ? prologue().addJob({ ...animator.job, params: animatedNodes, after: [edited] })
            : edited;
        const listed = prologue().addJob({ ...staleNodesJob, params: hierarchy, after: [animated] });
        prologue().addJob({ ...hierarchyJob, params: hierarchy, after: [listed] });
      },
      recorded: () => {
        if (edits.journal.length <= MAX_KEPT_WORDS) this.spareJournals.push(edits.journal);
      },
    };
  }

  /** Frees a disposed group's cells after REUSE_DELAY_FRAMES seals. Returns whether it did. */
  private releaseCells(group: Group, seal: number, version: number): boolean {
    const from = this.leaving.get(group) ?? seal + REUSE_DELAY_FRAMES;
    this.leaving.set(group, from);
    if (from > seal) return false;
    group.rows.leaveWorld();
    this.groups.delete(group);
    this.leaving.delete(group);
    this.vacatedAt = version;
    return true;
  }
}

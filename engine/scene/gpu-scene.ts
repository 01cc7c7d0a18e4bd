import { CycleCache } from '../common/cycle-cache.js';
import type { Vec3 } from '../common/values.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { Change } from '../gpu/kernels.js';
import { pinIfItRecurs } from '../gpu/pin.js';
import type { GpuBuffer } from '../gpu/resources.js';
import { isGoodFit, withHeadroom } from '../gpu/resources.js';
import type { TableSnapshot } from '../resources/library.js';
import { invalidationSince } from '../resources/library.js';
import type { BufferCopy } from './buffer-copies.js';
import { BufferCopies } from './buffer-copies.js';
import type { GroupView } from './group-rows.js';
import type { LightParams } from './jobs/light-job.js';
import { lightsOf } from './jobs/light-job.js';
import type { TransformParams } from './jobs/transform-job.js';
import { CELL_BYTES, cellsIn } from './jobs/transform-job.js';
import type { TableUpload } from './jobs/upload-job.js';
import { isSamePoint } from './origin.js';
import type { SceneTick } from './scene-ticker.js';
import { CELL_ROWS } from './storage/columns.js';
import type { WorldView } from './storage/world.js';

/** Each origin of a frame gets a fractional version, between that frame's and the next frame's. */
const ORIGIN_VERSION_STEP = 1 / 128;

const MAX_GROUP_LISTS = 4;

/** How to bring a copy of the objects up to date from the scene's records. */
export interface Expansion {
  world: WorldView;
  /** The frame's version, which the cells that it has sent have too. */
  version: number;
  /** The version that the copy holds. */
  since: number;
  /** Whether to clear the cells with no group. New objects there would read stale data as their previous transform. */
  clearsVacantCells: boolean;
}

/** The scene's objects relative to one origin. */
export interface PlacedObjects {
  origin: Vec3;
  copy: BufferCopy;
  /** How many objects the copy holds. */
  capacity: number;
  /** The latest record of every cell. Only the graphics queue uses it, so one serves all frames in flight. */
  records: GpuBuffer;
  /** Absent where there is nothing to do. */
  transform: TransformParams | undefined;
  expansion: Expansion | undefined;
  lights: LightParams | undefined;
}

export interface MirroredTable {
  copy: BufferCopy;
  upload: TableUpload | undefined;
}

/** A tick, with its copies on the GPU. */
export interface SceneInputs {
  tick: SceneTick;
  placed: PlacedObjects[];
  materials: MirroredTable;
  poses: MirroredTable;
  /** The world's state if the frame succeeds. */
  after: WorldState;
}

/** What the transforms so far have left in the world. */
interface WorldState {
  /** Absent if every cell must be made anew: after a failed frame, or for a new buffer of records. */
  origin: Vec3 | undefined;
  /** The last version that made every cell anew. */
  resetAt: number;
  /** The last version that may have changed any object: by the origin, or by a mesh or material. */
  allChangedAt: number;
  /** The last version that was transformed. */
  version: number;
}

/**
 * A scene's tables on the GPU. A frame takes its copies when it is prepared, after every earlier frame has been
 * recorded, so their contents are known. A copy's version is updated only once the frame has been recorded too.
 */
export class GpuScene {
  private readonly objects: BufferCopies;
  private readonly materials: BufferCopies;
  private readonly poses: BufferCopies;
  private readonly groupLists = new CycleCache<readonly GroupView[]>(MAX_GROUP_LISTS);
  private hadCharacters = false;
  /** The last version that had characters, or that was the first to have none. */
  private charactersAt = 0;
  private records: GpuBuffer | undefined;
  private world: WorldState = { origin: undefined, resetAt: 0, allChangedAt: 0, version: 0 };

  constructor(private readonly loop: FrameLoop) {
    // One extra copy for the previous frame, which motion vectors read.
    this.objects = new BufferCopies(loop, 'objects', loop.framesInFlight + 1);
    this.materials = new BufferCopies(loop, 'materials', loop.framesInFlight);
    this.poses = new BufferCopies(loop, 'poses', loop.framesInFlight + 1);
  }

  acquire(frame: number, tick: SceneTick, origins: readonly Vec3[]): SceneInputs {
    const records = this.fitRecords(tick.occupiedCells * CELL_BYTES);
    const { origin, resetAt, allChangedAt, version } = this.world;
    const after = { origin, resetAt, allChangedAt, version };
    const placed: PlacedObjects[] = [];
    for (let at = 0; at < origins.length; at++)
      placed.push(this.place(frame, tick, origins[at], records, after, placed));
    const materials = mirror(this.materials, frame, tick.library.materialTable);
    return { tick, placed, materials, poses: this.mirrorPoses(frame, tick), after };
  }

  recorded(frame: number, { tick, placed, materials, poses, after }: SceneInputs, failed: boolean): void {
    for (let at = 0; at < placed.length; at++) {
      const { copy, expansion } = placed[at];
      noteUse(copy, frame, expansion && (failed ? 0 : expansion.version));
    }
    noteUse(materials.copy, frame, materials.upload && (failed ? 0 : tick.version));
    noteUse(poses.copy, frame, (poses.upload ?? tick.characters) && (failed ? 0 : tick.version));
    if (!failed) this.world = after;
    else if (placed.some(({ transform }) => transform)) this.forgetTransforms();
  }

  /** The next frame makes every cell anew. A move by a system is noted only by the transforms of its own frame. */
  forgetTransforms(): void {
    this.world.origin = undefined;
  }

  destroy(): void {
    for (const copies of [this.objects, this.materials, this.poses]) copies.destroy();
    this.dropRecords();
  }

  /** A frame's characters go behind the table's rows, and row 0 says where. A frame with none must clear that row. */
  private mirrorPoses(frame: number, { library, characters, version }: SceneTick): MirroredTable {
    const table = library.poseTable;
    if (characters || this.hadCharacters) this.charactersAt = version;
    this.hadCharacters = characters !== undefined;
    const changedAt = Math.max(table.changedAt, this.charactersAt);
    const { largestBinding } = this.loop.device.info;
    const size = Math.min((table.rows + (characters?.rows ?? 0)) * table.rowWords * 4, largestBinding);
    const copy = this.poses.take(frame, size, changedAt);
    const isStale = copy.version < (characters ? table.changedAt : changedAt);
    return { copy, upload: isStale ? { table, since: copy.version } : undefined };
  }

  private fitRecords(size: number): GpuBuffer {
    if (this.records && isGoodFit(this.records, size)) return this.records;
    this.dropRecords();
    this.records = this.loop.device.createBuffer({
      name: 'object records',
      size: withHeadroom(size, this.loop.device.info),
    });
    return this.records;
  }

  private dropRecords(): void {
    if (this.records) this.loop.retire(this.records);
    this.records = undefined;
    this.world.origin = undefined;
  }

  /** Returns an earlier frame's equal list, if there is one, so that the frames can share a binding. */
  private intern(groups: readonly GroupView[]): readonly GroupView[] {
    const known = this.groupLists.get(groups);
    if (!known) this.groupLists.add(groups, pinIfItRecurs(groups));
    return known ?? groups;
  }

  /** Advances `state`. */
  private place(
    frame: number,
    tick: SceneTick,
    origin: Vec3,
    records: GpuBuffer,
    state: WorldState,
    earlier: readonly PlacedObjects[],
  ): PlacedObjects {
    const { groups, groupVersions, source, library } = tick;
    const { world } = source;
    const version = tick.version + earlier.length * ORIGIN_VERSION_STEP;
    const transformedAt = state.version;
    const invalidation = invalidationSince(library, transformedAt);
    const isReset = !state.origin || tick.packedAt > transformedAt || !isSamePoint(state.origin, origin);
    if (isReset) state.resetAt = version;
    if (isReset || invalidation !== 'none') state.allChangedAt = version;
    state.origin = origin;
    state.version = version;

    let changedAt = Math.max(state.allChangedAt, tick.vacatedAt);
    for (let at = 0; at < groupVersions.length; at++) changedAt = Math.max(changedAt, groupVersions[at]);
    const taken = earlier.length > 0 ? earlier.map(({ copy }) => copy) : undefined;
    const copy = this.objects.take(frame, tick.occupiedCells * CELL_BYTES, changedAt, taken);
    const capacity = Math.min(world.cellCount, cellsIn(copy.buffer)) * CELL_ROWS;
    const since = copy.version;
    const placed: PlacedObjects = {
      origin,
      copy,
      capacity,
      records,
      transform: undefined,
      expansion: undefined,
      lights: undefined,
    };
    if (since >= changedAt) return placed;
    placed.expansion = { world, version, since, clearsVacantCells: tick.vacatedAt > since };

    const changed: GroupView[] = [];
    const lit: GroupView[] = [];
    for (let at = 0; at < groups.length; at++) {
      const isChanged = isReset || groupVersions[at] > transformedAt;
      if (isChanged || invalidation !== 'none') changed.push(groups[at]);
      if (isChanged && lightsOf(groups[at]) > 0) lit.push(groups[at]);
    }
    const { resetAt } = state;
    if (changed.length > 0) {
      const cellLimit = Math.min(cellsIn(records), cellsIn(copy.buffer));
      const moves = movesOf(changed, tick);
      placed.transform = {
        groups: this.intern(changed),
        moves,
        world,
        source,
        invalidation,
        version,
        origin,
        resetAt,
        cellLimit,
      };
    }
    if (lit.length > 0)
      placed.lights = { groups: this.intern(lit), moves: movesOf(lit, tick), world, version, origin, resetAt };
    return placed;
  }
}

/** For each group, the largest change that this tick's systems make to it. */
function movesOf(groups: readonly GroupView[], { systems }: SceneTick): (Change | undefined)[] {
  const moves: (Change | undefined)[] = [];
  for (let at = 0; at < groups.length; at++) {
    let move: Change | undefined;
    for (let index = 0; index < systems.length; index++) {
      const system = systems[index];
      if (system?.versions === groups[at].versions && system.change >= (move ?? Change.position)) move = system.change;
    }
    moves.push(move);
  }
  return moves;
}

function mirror(copies: BufferCopies, frame: number, table: TableSnapshot): MirroredTable {
  const copy = copies.take(frame, table.rows * table.rowWords * 4, table.changedAt);
  return { copy, upload: copy.version < table.changedAt ? { table, since: copy.version } : undefined };
}

function noteUse(copy: BufferCopy, frame: number, writtenVersion: number | undefined): void {
  copy.lastFrame = frame;
  copy.version = writtenVersion ?? copy.version;
}

import { checkInteger, FrameplanError } from '../common/errors.js';
import { sourceUrl } from '../common/options.js';
import type { FrameHooks, PendingFrame } from '../frame/app/pending-frame.js';
import { Change } from '../gpu/kernels.js';
import { pin } from '../gpu/pin.js';
import { copyPlainData } from '../jobs/plain-data.js';
import { builtInLayout } from './group-columns.js';
import type { GroupRows } from './group-rows.js';
import type { SystemParams } from './jobs/system-job.js';
import { applyRequests, fitRequests, type Requests } from './jobs/system-requests.js';
import type { SceneCore } from './scene-core.js';
import { batchesFor } from './storage/columns.js';
import type { SystemSight } from './system-sight.js';

const MAX_SYSTEMS = 2048;
/** More would come from a mistake in a unit, and would stall the frame. */
const MAX_STEPS_PER_FRAME = 65_536;
/** In steps. Sums of sixtieths fall just short of whole steps. */
const ROUNDING = 1e-6;
const MAX_SPAWNS = 1_000_000;

/** What a system that writes these columns changes of an object's record. */
function changeOf(writes: readonly string[]): Change {
  const isMove = (name: string) => ['position', 'rotation', 'scale', 'lightColor'].includes(name);
  if (writes.some((name) => name in builtInLayout && !isMove(name))) return Change.everything;
  if (writes.includes('scale')) return Change.scale;
  return writes.includes('rotation') ? Change.rotation : Change.position;
}

export interface SystemSettings<Params = unknown> {
  reads?: readonly string[];
  writes?: readonly string[];
  /** Plain data, copied for every frame. */
  params?: Params;
  /** In seconds. The system runs once for each whole step that passes, and without it once a frame. */
  step?: number;
  /** How many objects it may spawn in a frame: 4,096 by default. */
  maxSpawns?: number;
}

/** @internal What a system needs of a group. */
export interface SystemHost {
  readonly name: string;
  readonly scene: SceneCore;
  readonly rows: GroupRows;
  readonly systems: Set<System>;
  readonly isDisposed: boolean;
}

type Columns = SystemParams['columns'];

/** What a system's frames share until its group grows, so that workers need not be sent it again. */
interface Fitted {
  columns: Columns;
  count: number;
  declared: Columns;
  requests: Requests;
  hooks: FrameHooks;
}

export interface SceneClock {
  time: number;
  deltaTime: number;
  frame: number;
}

/** A module that the workers run over a group's columns. */
export class System<Params = unknown> {
  /** A frame copies them when it is frozen. */
  params: Params;
  /** @internal */
  readonly name: string;
  /** @internal */
  readonly module: string;
  private readonly columns: readonly string[];
  private readonly writes: boolean;
  private readonly change: Change;
  private readonly step: number | undefined;
  private readonly maxSpawns: number;
  private fitted: Fitted | undefined;
  /** The seconds that no step has covered yet. */
  private behind = 0;

  /** @internal */
  constructor(
    /** @internal */
    readonly group: SystemHost,
    private readonly target: SystemHost,
    module: URL | string,
    { reads = [], writes = [], params, step, maxSpawns = 4096 }: SystemSettings<Params>,
    /** @internal */
    readonly sights: readonly (readonly [key: string, sight: SystemSight])[],
  ) {
    this.module = sourceUrl("a system's module", module);
    if (step !== undefined && !(Number.isFinite(step) && step > 0))
      throw new FrameplanError('BAD_ARGUMENT', `a system's step must be a number of seconds above 0, not ${step}`);
    if (target?.scene !== group.scene)
      throw new FrameplanError('STALE_HANDLE', "a system's spawnsInto must be a group of the same scene");
    this.name = `${group.name} system ${this.module.slice(this.module.lastIndexOf('/') + 1)}`;
    this.params = params as Params;
    this.columns = [...reads, ...writes];
    this.writes = writes.length > 0;
    this.change = changeOf(writes);
    this.step = step;
    this.maxSpawns = checkInteger("a system's maxSpawns", maxSpawns, 0, MAX_SPAWNS);
    const { scene } = group;
    if (scene.systems.size >= MAX_SYSTEMS)
      throw new FrameplanError('LIMIT_EXCEEDED', `a scene has at most ${MAX_SYSTEMS} systems`);
    scene.systems.add(this);
    if (step) scene.safeDeltaTime = Math.min(scene.safeDeltaTime, step * MAX_STEPS_PER_FRAME);
    for (const name of writes) group.rows.systemColumns.add(name);
    if (writes.includes('material')) scene.world.materialUses.noteAny();
  }

  /**
   * Removes the system from later frames.
   *
   * @example
   * const drive = fleet.addSystem(new URL('drive.js', import.meta.url), { writes: ['position'] });
   * drive.remove();
   */
  remove(): void {
    this.group.systems.delete(this);
    this.group.scene.systems.delete(this);
    this.group.scene.world.isEdited = true;
  }

  /** @internal */
  checkSteps(deltaTime: number): void {
    if (!this.step || deltaTime <= this.step * MAX_STEPS_PER_FRAME) return;
    const detail = `a deltaTime of ${deltaTime} s is over ${MAX_STEPS_PER_FRAME} steps of "${this.name}"`;
    throw new FrameplanError('LIMIT_EXCEEDED', detail, { remedy: 'Spread the time over several frames.' });
  }

  /** @internal The parameters of the system's jobs in this frame. Undefined if it has no step or no rows. */
  freeze(frame: PendingFrame, clock: SceneClock): SystemParams | undefined {
    const { group, target } = this;
    const { count, columns, versions } = group.rows.sealed;
    const steps = this.advance(clock);
    if (steps.count === 0 || count === 0) return undefined;

    if (this.fitted?.columns !== columns || this.fitted.count !== count) this.fitted = this.fit(columns, count);
    const { declared, requests, hooks } = this.fitted;
    frame.hooks.push(hooks);
    if (this.writes) group.rows.changedAt = frame.number + 1;
    return {
      columns: declared,
      sights: this.sights.map(([key, sight]) => [key, sight.freeze()]),
      params: copyPlainData(this.params),
      frame: clock.frame,
      steps,
      groupId: target.rows.sealed.id,
      count,
      versions: this.writes ? versions : undefined,
      version: frame.number + 1,
      change: this.change,
      requests,
      mostSpawns: Math.min(this.maxSpawns, target.rows.room),
    };
  }

  private fit(columns: Columns, count: number): Fitted {
    const { group, target, fitted } = this;
    const declared =
      fitted?.columns === columns
        ? fitted.declared
        : pin(Object.fromEntries(this.columns.map((name) => [name, columns[name]])));
    const requests = fitRequests(fitted?.requests, count, target.rows.layout, this.maxSpawns);
    const recorded = () =>
      applyRequests(requests, batchesFor(count), group.rows, target.isDisposed ? undefined : target.rows);
    return { columns, count, declared, requests, hooks: { recorded } };
  }

  private advance({ time, deltaTime }: SceneClock): SystemParams['steps'] {
    const { step, behind } = this;
    if (step === undefined) return { count: 1, time, deltaTime };
    const due = Math.max(Math.floor((behind + deltaTime) / step + ROUNDING), 0);
    this.behind += deltaTime - due * step;
    return { count: due, time: time - behind, deltaTime: step };
  }
}

import { Deferred } from '../../../common/deferred.js';
import { FrameplanError } from '../../../common/errors.js';
import type { Vec3 } from '../../../common/values.js';
import { checkNumbers } from '../../../common/values.js';
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import type { PoolEntry } from '../../../frame/app/memory/resource-pool.js';
import type { FrameHooks, PendingFrame } from '../../../frame/app/pending-frame.js';
import { use } from '../../../frame/plan/declarations.js';
import { formats } from '../../../gpu/protocol.js';
import type { GpuTexture } from '../../../gpu/resources.js';
import { readBuffer, rowPitchOf } from '../../../gpu/resources.js';
import type { Identity } from '../../../scene/queries/placements.js';
import { jitterAt } from '../../jobs/jitter.js';
import { KeptResources } from '../../kept-resources.js';
import { beside } from '../../render-context.js';
import type { ViewConfig } from '../../views/frame-config.js';
import type { ViewArea } from '../../views/view-options.js';
import type { FrameSetup, ViewSetup } from '../../views/view-setup.js';
import { BAND_ROWS, PICK_FORMAT, pickMapDesc } from './pick-map.js';
import { chooseView, showsPixel } from './project.js';
import { ScreenSpace } from './screen-space.js';

const PICK_PASS = beside(import.meta.url, 'pick-map.js');

/**
 * What was drawn at a pixel: an `object` of the scene, or a `row` of a `group`. `position` is in the world. In a frame
 * with `views`, `view` is the index of the one that drew it.
 */
export type Hit = Identity & { position: Vec3; view?: number };

export interface PickMap {
  entry: PoolEntry<KeptResources>;
  texture: GpuTexture;
}

/** One view's pick map, and the frame data needed to decode it. */
export interface PickSource {
  frame: FrameSetup;
  view: ViewSetup;
  /** `map` and `phase` are set when the frame is prepared. There is no map if the frame failed. */
  map: PickMap | undefined;
  phase: number;
}

interface Request {
  source: PickSource;
  /** In the view's pixels. */
  x: number;
  y: number;
  result: Deferred<Hit | undefined>;
}

const contains = ({ width, height }: ViewArea, x: number, y: number) => x >= 0 && y >= 0 && x < width && y < height;

function hitOf({ source: { frame, view, phase }, x, y }: Request, [number, depth]: Float32Array): Hit | undefined {
  const owner = number > 0 && frame.config.scene.identify(number - 1);
  if (!owner) return undefined;
  const { index, width, height } = view.config;
  const jitter = jitterAt(phase);
  const screen = new ScreenSpace(view.pose, width, height);
  const position = screen.toWorld([x + 0.5 + jitter[0], y + 0.5 + jitter[1], depth]);
  return frame.config.hasViews ? { ...owner, position, view: index } : { ...owner, position };
}

/** Reads back the bands of one pick map that contain requests, and resolves the requests when the frame completes. */
function readHooks(loop: FrameLoop, source: PickSource, requests: readonly Request[]): FrameHooks {
  const bandOf = ({ y }: Request) => Math.floor(y / BAND_ROWS);
  const bands = [...new Set(requests.map(bandOf))];
  const rowPitch = rowPitchOf(PICK_FORMAT, source.view.config.width);
  const buffer = loop.device.createBuffer({
    name: 'picks',
    size: bands.length * BAND_ROWS * rowPitch,
    memory: 'readback',
  });
  let isRead = false;
  return {
    prepared(prologue) {
      if (!source.map) return;
      isRead = true;
      const uses = { map: use.copySource(source.map.texture), picks: use.copyDest(buffer) };
      prologue().addPass({ name: 'pick', module: PICK_PASS, params: bands, uses }, 'afterCopies');
    },
    completed(ownError) {
      const error =
        ownError ?? (isRead ? undefined : new FrameplanError('LOST_WORK', 'the frame to pick from has failed'));
      const texel = new Float32Array(2);
      for (const request of requests) {
        const row = bands.indexOf(bandOf(request)) * BAND_ROWS + (request.y % BAND_ROWS);
        if (!error) readBuffer(buffer, row * rowPitch + request.x * formats[PICK_FORMAT], texel);
        if (error) request.result.reject(error);
        else request.result.resolve(hitOf(request, texel));
      }
      loop.device.destroy(buffer);
    },
  };
}

function keep(sources: readonly PickSource[], keptUntil: number, frame: number): void {
  for (let at = 0; at < sources.length; at++) {
    const { map } = sources[at];
    if (!map) continue;
    map.entry.keptUntil = keptUntil;
    // This frame may be reading the map.
    map.entry.lastFrame = frame;
  }
}

let pickers = 0;

/**
 * Keeps the maps that the latest frame's views wrote beside their G-buffers, and reads them on request. Both come from
 * the same ids, so a pick agrees with the picture however a surface was deformed or cut out.
 */
export class Picker {
  private readonly keyPrefix = `pick maps ${pickers++}:`;
  /** The sources of the latest frozen frame, by view index. */
  private latest: readonly PickSource[] = [];
  /** The sources of the latest prepared frame. The pool must not evict their maps. */
  private held: readonly PickSource[] = [];
  /** Pending requests, all for `latest`. */
  private requests: Request[] = [];

  constructor(private readonly loop: FrameLoop) {}

  /** The views of the latest frame. */
  get views(): ViewConfig[] {
    return this.latest.map(({ view }) => view.config);
  }

  /** With the index of a view, the place is in that view's own pixels. Otherwise it is in the picture's. */
  async pick(x: number, y: number, index?: number): Promise<Hit | undefined> {
    checkNumbers('the place of a pick', [x, y], 2);
    this.loop.checkRunning();
    if (this.latest.length === 0) return undefined;
    const source =
      index === undefined
        ? this.latest.findLast(({ view: { config } }) => showsPixel(config, x, y))
        : chooseView(this.latest, index);
    const [left, top] = source && index === undefined ? [source.view.config.x, source.view.config.y] : [0, 0];
    if (!source || !contains(source.view.config, x - left, y - top)) return undefined;

    // A frame frozen in this turn of the event loop takes the requests. Otherwise they get a frame of their own.
    if (this.requests.length === 0) setImmediate(() => this.readInOwnFrame());
    const result = new Deferred<Hit | undefined>();
    this.requests.push({ source, x: Math.floor(x - left), y: Math.floor(y - top), result });
    return result.promise;
  }

  /** Call at a freeze. The frame reads the previous frame's pending picks, and then draws these sources' maps. */
  addTo(frame: PendingFrame, sources: readonly PickSource[]): void {
    if (this.requests.length > 0) this.addReads(frame);
    this.latest = sources;
  }

  takeMap({ index, width, height }: ViewConfig): PickMap {
    const { loop } = this;
    const entry = loop.scratchPool.take(`${this.keyPrefix}${index} ${width} ${height}`, () => new KeptResources(loop));
    return { entry, texture: entry.value.texture(pickMapDesc(width, height)) };
  }

  /** Call when the frame that draws these maps is prepared. Protects them from eviction. */
  hold(sources: readonly PickSource[], frame: number): void {
    keep(this.held, 0, frame);
    keep(sources, Number.POSITIVE_INFINITY, frame);
    this.held = sources;
  }

  /** Releases the maps of a frame that failed. */
  drop(sources: readonly PickSource[], frame: number): void {
    keep(sources, 0, frame);
    for (const source of sources) source.map = undefined;
  }

  dispose(): void {
    for (const { result } of this.requests.splice(0)) result.resolve(undefined);
    this.latest = [];
    this.loop.afterFramesInFlight(() => this.loop.scratchPool.evictAllOf(this.keyPrefix));
  }

  private readInOwnFrame(): void {
    const { requests } = this;
    if (requests.length === 0) return;
    const frame = this.loop.frame((pending) => void this.addReads(pending));
    this.requests = [];
    frame
      .then(({ done }) => done)
      .catch((error) => {
        for (const { result } of requests) result.reject(error);
      });
  }

  private addReads(frame: PendingFrame): void {
    for (const source of this.latest) {
      const own = this.requests.filter((request) => request.source === source);
      if (own.length === 0) continue;
      frame.hooks.push(readHooks(this.loop, source, own));
      // Remove the requests last, so that they stay for another frame if the allocation fails.
      this.requests = this.requests.filter((request) => request.source !== source);
    }
  }
}

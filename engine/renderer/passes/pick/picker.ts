import { checkNumbers, type Vec2, type Vec3 } from '../../../common/values.js';
import type { FrameBuilder } from '../../../frame/app/frame-builder.js';
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import { type PassContext, use } from '../../../frame/plan/declarations.js';
import { formats, limits } from '../../../gpu/protocol.js';
import {
  type BufferRange,
  type GpuTexture,
  rangeOf,
  readBuffer,
  rowPitchOf,
  type TextureView,
} from '../../../gpu/resources.js';
import type { Group } from '../../../scene/group.js';
import type { Scene } from '../../../scene/scene.js';
import type { SceneObject } from '../../../scene/scene-object.js';
import { KeptResources } from '../../kept-resources.js';
import type { ScreenSpace, Viewpoint } from './screen-space.js';

/** For each pixel, one more than its object's index in the world, or 0, and its depth. */
export const PICK_FORMAT = 'rg32float';
/** The fewest rows that can be copied. */
const BAND_ROWS = limits.copyRowGranularity;

/** What was drawn at a pixel: an `object` of the scene, or a `row` of a `group`. `position` is in the world. */
export type Hit =
  | { position: Vec3; object: SceneObject; group?: undefined; row?: undefined }
  | { position: Vec3; object?: undefined; group: Group; row: number };

/** What is needed to make sense of a frame's map. */
interface PickSource {
  scene: Scene;
  screen: ScreenSpace;
  /** From a pixel's centre to where it was sampled. */
  jitter: Vec2;
}

interface Request {
  x: number;
  y: number;
  resolve(hit: Hit | undefined): void;
  reject(error: unknown): void;
}

function hitOf(
  { scene, screen, jitter }: PickSource,
  { x, y }: Request,
  [number, depth]: Float32Array,
): Hit | undefined {
  const owner = number > 0 && scene.identify(number - 1);
  if (!owner) return undefined;
  return { ...owner, position: screen.toWorld([x + 0.5 + jitter[0], y + 0.5 + jitter[1], depth]) };
}

/**
 * Keeps the map that the latest frame wrote beside its G-buffer, and reads it on request. Since the same draws wrote
 * both, a pick agrees with the picture however a surface was deformed or cut out.
 */
export class Picker {
  private readonly kept: KeptResources;
  private latest: (PickSource & { map: GpuTexture; failed: boolean }) | undefined;
  /** They are all meant for `latest`. */
  private readonly requests: Request[] = [];

  constructor(private readonly loop: FrameLoop) {
    this.kept = new KeptResources(loop);
  }

  async pick(x: number, y: number): Promise<Hit | undefined> {
    checkNumbers('the place of a pick', [x, y], 2);
    this.loop.checkRunning();
    const map = this.latest?.map;
    if (!map || x < 0 || y < 0 || x >= map.width || y >= map.height) return undefined;
    // A frame that is frozen in this turn of the event loop takes the requests along.
    if (this.requests.length === 0) setImmediate(() => this.readInOwnFrame());
    return new Promise((resolve, reject) =>
      this.requests.push({ x: Math.floor(x), y: Math.floor(y), resolve, reject }),
    );
  }

  /** Answers what was asked of the previous frame, and returns the map for this one to write. */
  beginFrame(frame: FrameBuilder, { scene, screen }: Omit<PickSource, 'jitter'>, jitter: Vec2): GpuTexture {
    this.addReads(frame);
    const { width, height } = screen;
    const map = this.kept.texture({
      name: 'pick map',
      format: PICK_FORMAT,
      width,
      height,
      usage: ['target'],
    });
    const latest = { scene, screen, jitter, map, failed: false };
    frame.whenRecorded.push((_, failed) => {
      latest.failed = failed;
    });
    this.latest = latest;
    return map;
  }

  /** The latest frame's camera, as it is now, and its size. */
  get viewpoint(): Viewpoint | undefined {
    return this.latest?.screen.viewpoint;
  }

  dispose(): void {
    for (const { resolve } of this.requests.splice(0)) resolve(undefined);
    this.latest = undefined;
    this.kept.destroy();
  }

  private readInOwnFrame(): void {
    const requests = [...this.requests];
    if (requests.length === 0) return;
    const frame = this.loop.frame((builder) => this.addReads(builder));
    this.requests.length = 0;
    frame
      .then(({ done }) => done)
      .catch((error) => {
        for (const { reject } of requests) reject(error);
      });
  }

  private addReads(frame: FrameBuilder): void {
    const shot = this.latest;
    if (!shot || this.requests.length === 0) return;
    const requests = [...this.requests];
    const { device } = this.loop;
    const bandOf = ({ y }: Request) => Math.floor(y / BAND_ROWS);
    const bands = [...new Set(requests.map(bandOf))];
    const rowPitch = rowPitchOf(PICK_FORMAT, shot.map.width);
    const buffer = device.createBuffer({
      name: 'picks',
      size: bands.length * BAND_ROWS * rowPitch,
      memory: 'readback',
    });
    // Only now, so that they stay for another frame if there was no memory.
    this.requests.length = 0;

    frame.whenCompleted.push((error) => {
      const texel = new Float32Array(2);
      for (const request of requests) {
        const row = bands.indexOf(bandOf(request)) * BAND_ROWS + (request.y % BAND_ROWS);
        if (error) {
          request.reject(error);
        } else {
          readBuffer(buffer, row * rowPitch + request.x * formats[PICK_FORMAT], texel);
          request.resolve(shot.failed ? undefined : hitOf(shot, request, texel));
        }
      }
      device.destroy(buffer);
    });
    const uses = { map: use.copySource(shot.map), picks: use.copyDest(buffer) };
    frame.addPass({ name: 'pick', module: import.meta.url, params: bands, uses });
  }
}

export default function recordPicks({ commands, resources, params: bands }: PassContext<number[]>): void {
  const [map, { buffer }] = [resources.map as TextureView, resources.picks as BufferRange];
  const rowPitch = rowPitchOf(PICK_FORMAT, map.texture.width);
  for (const [place, band] of bands.entries()) {
    const rows = Math.min(BAND_ROWS, map.texture.height - band * BAND_ROWS);
    commands.copyFromTexture(map, rangeOf(buffer, place * BAND_ROWS * rowPitch), rowPitch, band * BAND_ROWS, rows);
  }
}

import { setTimeout as delay } from 'node:timers/promises';
import { checkInteger, FrameplanError } from '../common/errors.js';
import { checkKeys, type Keys } from '../common/options.js';
import { checkAmounts, type Vec2, type Vec3Like } from '../common/values.js';
import type { Engine, FrameOptions, ViewsFrameOptions } from '../engine.js';
import { SwapChain } from '../frame/app/swap-chain.js';
import type { FrameReport } from '../frame/plan/frame-report.js';
import { limits } from '../gpu/protocol.js';
import { type Hit, Picker } from '../renderer/passes/pick/picker.js';
import { type PlacedCamera, project, unproject } from '../renderer/passes/pick/project.js';
import type { ViewRay } from '../renderer/passes/pick/screen-space.js';
import type { RenderedFrame } from '../renderer/renderer.js';
import type { FrameOutputs } from '../renderer/sensors/outputs.js';
import type { ViewOptions } from '../renderer/views/view-options.js';
import { areaOf, viewsOf } from '../renderer/views/view-options.js';
import { type GamepadReading, type NativeWindow, type Size, type WindowEvent, withWindowSystem } from './addon.js';
import { Input } from './input.js';

/** How often the window's state is read while no frame does so. */
const POLL_INTERVAL_MS = 50;
/** Clamps the time step, so that the scene does not jump after a stall. */
const MAX_STEP_SECONDS = 0.25;
/** The most of the work area that a default-sized window fills, leaving room for its frame and some desktop. */
const SHARE_OF_WORK_AREA = 0.85;

export interface WindowOptions {
  title?: string;
  /** In pixels. The default is 1280 by 720, or less on a small screen. */
  size?: Size;
  /** Whether a frame waits for the display. It does by default. */
  vsync?: boolean;
  fullscreen?: boolean;
}

/** They are read again each frame, so a run can change its scene, camera or quality by assigning to them. */
export interface WindowRunOptions extends Omit<FrameOptions, 'size' | 'deltaTime'>, RunOptions {}

export interface WindowViewsRunOptions extends Omit<ViewsFrameOptions, 'size' | 'deltaTime' | 'views'>, RunOptions {
  /** A function is given the window's size before each frame, so that viewports can follow it. */
  views: readonly ViewOptions[] | ((size: Size) => readonly ViewOptions[]);
}

export type AnyRunOptions = WindowRunOptions | WindowViewsRunOptions;

/** Converts run options to the options of a frame of that size. */
function frameOptionsOf({ timeScale: _, onReport: __, onOutputs: ___, ...options }: AnyRunOptions, size: Size) {
  const views = typeof options.views === 'function' ? options.views(size) : options.views;
  return { ...options, views, size } as FrameOptions | ViewsFrameOptions;
}

export interface RunOptions {
  /** How fast the scene's time runs: 1 by default, and 0 for a pause. */
  timeScale?: number;
  /**
   * Called for each frame that the GPU has finished. `frameMs` is the time from its start to the next frame's.
   *
   * @example
   * await window.run({ scene, camera, onReport: (report, frameMs) => console.log(report.cpuMs, frameMs) }, simulate);
   */
  onReport?(report: FrameReport, frameMs: number): void;
  /**
   * Called with each frame that has `outputs`, once they have arrived. Later frames do not wait for it.
   *
   * @example
   * await window.run({ scene, camera, outputs: ['depth'], onOutputs: async (frame) => console.log((await frame.outputs).depth[0]) });
   */
  onOutputs?(frame: FrameOutputs): unknown;
}

const windowKeys: Keys<WindowOptions> = { title: 0, size: 0, vsync: 0, fullscreen: 0 };

export interface WindowFrame {
  input: Input;
  /** Counts from 0 in each run. */
  number: number;
  /** Real seconds since the previous frame, and at most 0.25. The scene's time advances by this times `timeScale`. */
  deltaTime: number;
  /** Of this frame, in pixels. */
  size: Size;
}

/** A window on the desktop. A thread of its own takes its messages, so frames go on while it is dragged. */
export class Window {
  private readonly input = new Input();
  private readonly picker: Picker;
  private readonly polling = setInterval(() => this.poll(), POLL_INTERVAL_MS).unref();
  /** The events since the last frame began. */
  private readonly events: WindowEvent[] = [];
  private readonly state: { size: Size; pixelRatio: number; title: string; pointerLock: boolean; fullscreen: boolean };
  private gamepads: GamepadReading[] = [];
  private running: AnyRunOptions | undefined;
  private minimized = false;
  private closeRequested = false;
  private disposal: Promise<void> | undefined;

  /** @internal */
  constructor(
    private readonly engine: Engine,
    private readonly native: NativeWindow,
    private readonly swapChain: SwapChain,
    opened: { size: Size; title: string; fullscreen: boolean },
  ) {
    this.picker = new Picker(engine.loop);
    this.state = { ...opened, pixelRatio: 1, pointerLock: false };
    engine.dependents.add(this);
    this.poll();
  }

  /** Its size in pixels. While it is minimised, this is its last size. */
  get size(): Size {
    return this.state.size;
  }

  /** The monitor's scale, such as 1.5 for 150%. Multiply the sizes of an overlay by it. */
  get pixelRatio(): number {
    return this.state.pixelRatio;
  }

  get title(): string {
    return this.state.title;
  }

  set title(title: string) {
    if (this.disposal || String(title) === this.state.title) return;
    this.state.title = String(title);
    this.native.setTitle(this.state.title);
  }

  /** Hides the pointer, and keeps it in the window while that has the focus. `input.movement` then has no bounds. */
  get pointerLock(): boolean {
    return this.state.pointerLock;
  }

  set pointerLock(locked: boolean) {
    if (this.disposal || Boolean(locked) === this.state.pointerLock) return;
    this.native.setPointerLock(locked);
    this.state.pointerLock = Boolean(locked);
  }

  /** Covers the monitor that the window is on, at the resolution that the monitor has. */
  get fullscreen(): boolean {
    return this.state.fullscreen;
  }

  set fullscreen(fullscreen: boolean) {
    if (!this.disposal) withWindowSystem(() => this.native.setFullscreen(fullscreen));
    this.state.fullscreen = Boolean(fullscreen);
  }

  /**
   * What the window's latest frame drew at a pixel, if anything. It resolves after a fence, with no GPU flush.
   * If `view` is given, the pixel is relative to that view.
   *
   * @example
   * for (const { x, y } of input.clicks) window.pick(x, y).then((hit) => hit?.object?.remove());
   */
  pick(x: number, y: number, view?: number): Promise<Hit | undefined> {
    return this.picker.pick(x, y, view);
  }

  /**
   * Projects a world-space point to a pixel with the run's current camera. Undefined if it is behind the camera.
   * If `view` is given, the pixel is relative to that view.
   *
   * @example
   * const at = window.project(truck.worldPosition);
   * if (at) overlay.text('Truck', at[0], at[1]);
   */
  project(point: Vec3Like, view?: number): Vec2 | undefined {
    return project(point, view, this.placedCameras());
  }

  /**
   * The ray through a pixel, with the run's current camera. If `view` is given, the pixel is relative to that view.
   *
   * @example
   * const hovered = scene.raycast(window.unproject(...input.pointer))?.object;
   */
  unproject(x: number, y: number, view?: number): ViewRay {
    return unproject(x, y, view, this.placedCameras());
  }

  /**
   * Calls `update` and renders a frame in a real-time loop, which pauses while the window is minimised. If `update`
   * returns a promise, the frame waits for it. When the window has closed, it resolves with the last frame. `readback`
   * applies only to that frame. After an error the window stays open, and can run again.
   *
   * @example
   * await window.run({ scene, camera }, ({ input }) => {
   *   if (input.pressed('Escape')) window.close();
   * });
   */
  async run(
    options: AnyRunOptions,
    update: (frame: WindowFrame) => unknown = () => {},
  ): Promise<RenderedFrame & Partial<FrameOutputs>> {
    this.engine.loop.checkNotFreezing('window.run');
    if (this.running) throw new FrameplanError('BAD_ARGUMENT', 'the window is running already');
    if (typeof options !== 'object' || !options || typeof update !== 'function')
      throw new FrameplanError('BAD_ARGUMENT', 'run takes { scene, camera }, and then a function');
    this.running = options;
    try {
      const last = await this.renderUntilClosed(options, update);
      await this.dispose();
      return last;
    } finally {
      this.running = undefined;
    }
  }

  /**
   * Does what the close button does: the next frame to be rendered is the run's last.
   *
   * @example
   * if (input.pressed('KeyQ')) window.close();
   */
  close(): void {
    this.closeRequested = true;
  }

  /**
   * Destroys the window without rendering another frame. The end of a run and the engine's `dispose` call this.
   *
   * @example
   * await window.dispose();
   */
  dispose(): Promise<void> {
    this.disposal ??= this.swapChain
      .destroy()
      .finally(() => {
        clearInterval(this.polling);
        this.picker.dispose();
        this.engine.dependents.delete(this);
      })
      .then(() => this.native.destroy());
    return this.disposal;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  private async renderUntilClosed(options: AnyRunOptions, update: (frame: WindowFrame) => unknown) {
    const { engine, input, picker } = this;
    const failures: unknown[] = [];
    let allTold: Promise<unknown> = Promise.resolve();
    let previousStart = performance.now();

    for (let number = 0; ; number++) {
      await this.whileMinimized();
      const { size } = this;
      const start = performance.now();
      const deltaTime = Math.min((start - previousStart) / 1000, MAX_STEP_SECONDS);
      previousStart = start;
      input.beginFrame(this.events.splice(0), this.gamepads);
      await update({ input, number, deltaTime, size });
      this.checkOpen();

      if (input.wantsGamepads) this.native.readGamepads();
      const { timeScale = 1, onReport, onOutputs } = options;
      checkAmounts('timeScale', timeScale, 1);
      const isLast = this.closeRequested;
      const readback = isLast && options.readback;
      const swapChain = this.minimized ? undefined : this.swapChain;
      const frameOptions = Object.assign(frameOptionsOf(options, size), { deltaTime: deltaTime * timeScale, readback });
      const frame = await engine.frameTo({ swapChain, picker }, frameOptions);
      const frameMs = performance.now() - start;
      const tell = (report: FrameReport) => {
        onReport?.(report, frameMs);
        return 'outputs' in frame ? onOutputs?.(frame as RenderedFrame & FrameOutputs) : undefined;
      };
      const told = frame.done.then(tell).catch((error) => failures.push(error));
      allTold = allTold.then(() => told);
      if (isLast) await allTold;
      if (failures.length > 0) throw failures[0];
      if (isLast) return frame;
    }
  }

  private placedCameras(): PlacedCamera[] {
    const { running, size } = this;
    const views = running ? viewsOf(frameOptionsOf(running, size)) : [];
    return views.map((each, index) => ({ camera: each.camera, ...areaOf(each, size, `views[${index}]`) }));
  }

  private checkOpen(): void {
    if (!this.disposal) return;
    throw new FrameplanError('DISPOSED', 'the window has been closed', { remedy: 'Open another with openWindow.' });
  }

  private async whileMinimized(): Promise<void> {
    for (;;) {
      this.checkOpen();
      this.poll();
      if (!this.minimized || this.closeRequested) return;
      await delay(POLL_INTERVAL_MS);
    }
  }

  private poll(): void {
    const { events, gamepads, size, pixelRatio, closeRequested } = this.native.poll();
    for (const event of events) this.events.push(event);
    this.gamepads = gamepads;
    this.closeRequested ||= closeRequested;
    this.minimized = size.includes(0);
    if (!this.minimized) Object.assign(this.state, { size, pixelRatio });
  }
}

/** @internal Scales the size down if needed, keeping its aspect ratio, to leave a margin on the primary monitor. */
export function fitToScreen([width, height]: Size): Size {
  const [across, down] = withWindowSystem((addon) => addon.workArea());
  const scale = Math.min(1, SHARE_OF_WORK_AREA * Math.min(across / width, down / height)) || 1;
  return [Math.ceil(width * scale), Math.ceil(height * scale)];
}

/**
 * Opens a window that the engine presents to. Where that cannot be done, it fails with `NO_WINDOW`.
 *
 * @example
 * const window = await openWindow(engine, { title: 'Depot' });
 */
export async function openWindow(engine: Engine, options: WindowOptions = {}): Promise<Window> {
  if (!engine?.loop) throw new FrameplanError('BAD_ARGUMENT', 'openWindow takes an engine, and then its options');
  engine.loop.checkRunning();
  checkKeys('openWindow', options, windowKeys);
  const { size = fitToScreen([1280, 720]), vsync = true, fullscreen = false } = options;
  const title = String(options.title ?? 'frameplan');
  const width = checkInteger('the width in size', size?.[0], 1, limits.textureSize);
  const height = checkInteger('the height in size', size[1], 1, limits.textureSize);
  const native = withWindowSystem((addon) => new addon.Window(width, height, title));
  try {
    withWindowSystem(() => native.setFullscreen(fullscreen));
    const swapChain = new SwapChain(engine.loop, native.link(), vsync);
    return new Window(engine, native, swapChain, { size: [width, height], title, fullscreen: Boolean(fullscreen) });
  } catch (error) {
    native.destroy();
    throw error;
  }
}

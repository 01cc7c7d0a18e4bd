import type { Model } from './assets/model.js';
import { createModel, type ModelDescription } from './assets/model-description.js';
import { ModelLoader, type ModelOptions, type ModelSource, type TextureFileOptions } from './assets/model-loader.js';
import { FrameplanError } from './common/errors.js';
import { checkKeys, sourceUrl } from './common/options.js';
import type { Vec2, Vec3Like } from './common/values.js';
import { checkDeclare, type FrameGraph, frameGraphOf } from './frame/app/frame-graph.js';
import type { FrameLoop } from './frame/app/frame-loop.js';
import type { Frame } from './frame/app/pending-frame.js';
import type { FrameReport } from './frame/plan/frame-report.js';
import type { Adapter } from './gpu/adapters.js';
import type { DeviceInfo } from './gpu/addon.js';
import type { Pipeline } from './gpu/pipelines.js';
import type { GpuBuffer } from './gpu/resources.js';
import { now } from './jobs/clock.js';
import { loadSurface } from './renderer/load-surface.js';
import { describePipeline, type PipelineOptions } from './renderer/passes/custom/pipeline-options.js';
import type { Overlay, OverlayOptions } from './renderer/passes/overlay/overlay.js';
import type { Hit } from './renderer/passes/pick/picker.js';
import type { Viewpoint } from './renderer/passes/pick/project.js';
import { project, unproject } from './renderer/passes/pick/project.js';
import type { ViewRay } from './renderer/passes/pick/screen-space.js';
import { type PrecompileOptions, Precompiler } from './renderer/precompile.js';
import type { RenderTarget, RenderTargetOptions } from './renderer/render-target.js';
import type { Canvas, RenderedFrame, Renderer } from './renderer/renderer.js';
import type { FrameOutputs, OutputName } from './renderer/sensors/outputs.js';
import type { PrecisionOptions, Still } from './renderer/still.js';
import type { CameraRenderOptions, ViewsRenderOptions } from './renderer/views/view-options.js';
import type { EnvironmentMap } from './resources/environment/environment-map.js';
import { Library } from './resources/library.js';
import type { MaterialOptions } from './resources/materials/material-options.js';
import type { Material } from './resources/materials/materials.js';
import type { Surface } from './resources/materials/surface.js';
import { addMesh, type Mesh, type MeshData } from './resources/meshes/mesh.js';
import { prepareSprite, type SpriteOptions } from './resources/meshes/sprite.js';
import type { Atlas, AtlasOptions } from './resources/textures/atlas.js';
import type { Image } from './resources/textures/image.js';
import { createTexture, type Texture, type TextureOptions } from './resources/textures/texture.js';
import type { SceneOptions } from './scene/environment.js';
import { Scene } from './scene/scene.js';

export interface ReadbackOption {
  /** Also copies the picture back, by fence and with no flush. */
  readback?: boolean;
}

/** Options for a frame with one camera. */
export interface FrameOptions extends CameraRenderOptions, ReadbackOption {}
export interface ViewsFrameOptions extends ViewsRenderOptions, ReadbackOption {}
export type AnyFrameOptions = FrameOptions | ViewsFrameOptions;

/** A still does not advance time and uses no history. */
export type StillOptions = Omit<CameraRenderOptions, 'deltaTime' | 'cut'> & PrecisionOptions;
export type ViewsStillOptions = Omit<ViewsRenderOptions, 'deltaTime' | 'cut'> & PrecisionOptions;

export interface EngineInfo extends DeviceInfo {
  backend: Adapter['backend'];
  adapter: string;
  adapterKind: Adapter['kind'];
}

export interface EngineStats {
  /** The figures of the last frame that the GPU completed. */
  frame: FrameReport | undefined;
  /** What `memoryBudgetMiB` bounds. */
  gpuMemoryBytes: number;
}

export class Engine {
  readonly info: EngineInfo;
  /** @internal What must be disposed of after the last frame and before the device: the open windows. */
  readonly dependents = new Set<{ dispose(): Promise<void> }>();
  /** @internal */
  readonly models: ModelLoader;
  private readonly library: Library;
  private readonly precompiler: Precompiler;
  /** The objects that `destroy` accepts. */
  private readonly made = new WeakSet<GpuBuffer | Pipeline>();
  private disposal: Promise<void> | undefined;

  /** @internal */
  constructor(
    /** @internal */
    readonly loop: FrameLoop,
    private readonly renderer: Renderer,
  ) {
    this.library = new Library(loop, renderer.nextMip);
    this.precompiler = new Precompiler(loop, this.library);
    this.models = new ModelLoader(loop, this.library);
    const { adapter, info } = loop.device;
    this.info = { backend: adapter.backend, adapter: adapter.name, adapterKind: adapter.kind, ...info };
  }

  get workers(): number {
    return this.loop.workers;
  }

  get stats(): EngineStats {
    return { frame: this.loop.latestReport, gpuMemoryBytes: this.loop.device.deviceMemoryBytes };
  }

  /**
   * Takes effect between two frames, and does not change the picture.
   *
   * @example
   * await engine.setWorkers(engine.workers + 1);
   */
  setWorkers(workers: number | 'auto'): Promise<void> {
    return this.loop.setWorkers(workers);
  }

  /**
   * An empty world. An engine may have several.
   *
   * @example
   * const scene = engine.createScene({ sky: 'daylight', sun: { direction: [0.3, -1, 0.2] } });
   */
  createScene(options: SceneOptions = {}): Scene {
    this.loop.checkRunning();
    return new Scene(this.loop, this.library, options);
  }

  /**
   * Sends a mesh to the GPU with the next frame. Every scene of the engine can use its meshes, textures and materials.
   *
   * @example
   * const triangle = engine.createMesh({ positions: Float32Array.of(-1, 0, 0, 1, 0, 0, 0, 1, 0) });
   */
  createMesh(data: MeshData): Mesh {
    this.loop.checkRunning();
    return addMesh(this.library.meshes, data);
  }

  /**
   * A quad that faces the camera of each view, for any object or row of a group, with any material. It ignores their
   * rotation. Their `data` is its frame, and its angle in radians, counter-clockwise.
   *
   * @example
   * const coin = engine.createSprite({ size: [0.4, 0.4], frames: [8, 1] });
   * fleet.spawn({ mesh: coin, material, position: [0, 1, 0], data: [3, 0] });
   */
  createSprite(options: SpriteOptions = {}): Mesh {
    this.loop.checkRunning();
    return addMesh(this.library.meshes, prepareSprite(options));
  }

  /**
   * As `createMesh`, but another thread generates the levels of detail while frames go on. Use it for large meshes.
   *
   * @example
   * const globe = await engine.loadMesh(shapes.sphere({ segments: 1024 }));
   */
  loadMesh(data: MeshData): Promise<Mesh> {
    return this.models.loadMesh(data);
  }

  /**
   * Streams an image to the GPU while frames go on. Materials show it once it has arrived, which `render` waits for.
   *
   * @example
   * const baseColorMap = engine.createTexture(image, { wrapU: 'clamp' });
   */
  createTexture(image: Image, options: TextureOptions = {}): Texture {
    this.loop.checkRunning();
    return createTexture(this.loop, this.library.materials, image, options);
  }

  /**
   * As `createTexture`, from a PNG, JPEG, WebP, AVIF or KTX2 file or its bytes. Another thread decodes it while frames go on.
   *
   * @example
   * const normalMap = await engine.loadTexture('bricks-normal.png', { colorSpace: 'linear' });
   */
  loadTexture(file: string | URL | Uint8Array | ArrayBuffer, options: TextureFileOptions = {}): Promise<Texture> {
    return this.models.loadTexture(file, options);
  }

  /**
   * By default it is white, rough and not metal.
   *
   * @example
   * const glass = engine.createMaterial({ roughness: 0.1, opacity: 0.3, alphaMode: 'blend' });
   */
  createMaterial(options: MaterialOptions = {}): Material {
    this.loop.checkRunning();
    return this.library.materials.add(options);
  }

  /**
   * A texture that a view or a pass draws, and that materials, overlays and passes show.
   *
   * @example
   * const mirror = engine.createRenderTarget({ width: 512, height: 256 });
   * const rear = scene.addCamera({ lookAt: [0, 0, 10] });
   * await engine.frame({ scene, size, views: [{ camera: rear, target: mirror }, { camera }] });
   */
  createRenderTarget(options: RenderTargetOptions): RenderTarget {
    this.loop.checkRunning();
    return this.renderer.createRenderTarget(this.library, options);
  }

  /**
   * Pages of one size, for pictures that change often. Streaming one allocates nothing.
   *
   * @example
   * const posters = engine.createAtlas({ width: 256, height: 256, pages: 32 });
   */
  createAtlas(options: AtlasOptions): Atlas {
    this.loop.checkRunning();
    return this.library.addAtlas(options);
  }

  /**
   * Reads a .gltf or .glb file. Other threads decode it while frames go on, and its textures stream in afterwards.
   *
   * @example
   * const model = await engine.loadModel('truck.glb', { signal: AbortSignal.timeout(10_000) });
   * model.instantiate(scene, { position: [0, 0, 5] });
   */
  async loadModel(source: ModelSource, options: ModelOptions = {}): Promise<Model> {
    return this.models.install(await this.models.decode(source, options), options.signal);
  }

  /**
   * A model of your own meshes and materials, with a skeleton and animations. It serves wherever a loaded one does.
   *
   * @example
   * const turn = { node: 'sails', property: 'rotation', times: [0, 1], values: [0, 0, 0, 1, 0, 0, 1, 0] } as const;
   * const mill = engine.createModel({ nodes: [{ name: 'sails', mesh }], animations: [{ name: 'Turn', channels: [turn] }] });
   */
  createModel(description: ModelDescription): Model {
    this.loop.checkRunning();
    return createModel(this.library, description);
  }

  /**
   * Reads an equirectangular image, from a path or from its bytes: Radiance .hdr, OpenEXR, PNG, JPEG or WebP.
   * Its values are taken as nits. A small, dominant source in it casts a shadow, as a sun.
   *
   * @example
   * scene.set({ environment: await engine.loadEnvironment('harbour.hdr') });
   */
  async loadEnvironment(file: string | URL | Uint8Array): Promise<EnvironmentMap> {
    return this.models.loadEnvironment(file);
  }

  /**
   * Reads and compiles a GLSL file that defines `void shadeSurface(SurfacePoint point, inout Surface surface)`,
   * `void displaceVertex(VertexPoint point, inout Displacement vertex)` or both. Each material sets the uniforms and
   * textures that it declares. It rejects with the file and the line of any mistake.
   *
   * @example
   * material.set({ surface: await engine.loadSurface(new URL('peel.glsl', import.meta.url)) });
   */
  async loadSurface(file: URL | string): Promise<Surface> {
    return loadSurface(this.loop, this.library, sourceUrl('a surface function', file));
  }

  /**
   * Compiles every pipeline that the scene's objects need, hidden and distant ones too, on the workers while frames go
   * on. Otherwise a frame waits for each when it first draws with it. Resolves to how many there were left to compile.
   *
   * @example
   * fox.instantiate(scene);
   * await engine.precompile(scene);
   */
  async precompile(scene: Scene, options: PrecompileOptions = {}): Promise<number> {
    if (!(scene instanceof Scene) || scene.owner !== this.loop)
      throw new FrameplanError('BAD_ARGUMENT', 'precompile takes a scene of this engine');
    scene.core.checkUsable();
    return this.precompiler.run(scene, options);
  }

  /**
   * Freezes the scene as it is now, and resolves when the frame has been recorded and submitted.
   * That is the only back-pressure: the GPU may still be up to `framesInFlight` frames behind.
   *
   * @example
   * const frame = await engine.frame({ scene, camera, size: [640, 360], readback: true });
   * const { pixels } = await frame.picture;
   */
  frame(
    options: AnyFrameOptions & { outputs: readonly OutputName[] } & { readback: true },
  ): Promise<Required<RenderedFrame> & FrameOutputs>;
  frame(options: AnyFrameOptions & { outputs: readonly OutputName[] }): Promise<RenderedFrame & FrameOutputs>;
  frame(options: AnyFrameOptions & { readback: true }): Promise<Required<RenderedFrame> & Partial<FrameOutputs>>;
  frame(options: AnyFrameOptions): Promise<RenderedFrame & Partial<FrameOutputs>>;
  frame(options: FrameOptions | ViewsFrameOptions): Promise<RenderedFrame> {
    return this.frameTo(undefined, options);
  }

  /** @internal */
  frameTo(canvas: Canvas | undefined, options: FrameOptions | ViewsFrameOptions): Promise<RenderedFrame> {
    const start = now();
    try {
      this.loop.checkCanStartFrame('engine.frame');
      return this.renderer.frame(options, canvas, start);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /**
   * A finished picture of the scene as it is now, with every texture in place and the temporal effects converged.
   * Its bytes do not depend on what was rendered before. The scene's time does not advance, and no system runs.
   *
   * @example
   * const still = await engine.render({ scene, camera, size: [512, 512] });
   * await still.save('picture.png');
   */
  async render(options: StillOptions | ViewsStillOptions): Promise<Still> {
    this.loop.checkCanStartFrame('engine.render');
    return this.renderer.still(options);
  }

  /**
   * What the latest `frame` or `render` drew at a pixel, if anything. It arrives by fence, with no flush.
   * With the index of a view, the pixel is that view's own. A window has a `pick` of its own.
   *
   * @example
   * const hit = await engine.pick(320, 180);
   * console.log(hit?.object?.name, hit?.position);
   */
  pick(x: number, y: number, view?: number): Promise<Hit | undefined> {
    return this.renderer.picker.pick(x, y, view);
  }

  /**
   * The pixel that a point of the world falls on, which may be outside the picture. None if it is behind the camera.
   * By default it uses the camera, as it is now, and the size of the latest `frame` or `render`. With the index of
   * one of that frame's views, the pixel is that view's own.
   *
   * @example
   * const at = engine.project(truck.worldPosition, { camera, size });
   * if (at) overlay.text('Truck', at[0], at[1], { align: 'center' });
   */
  project(point: Vec3Like, by?: Viewpoint | number): Vec2 | undefined {
    return project(point, by, this.renderer.picker.views);
  }

  /**
   * The ray through a place in the picture, in pixels from its top left corner. It takes its camera as `project` does.
   *
   * @example
   * const hit = scene.raycast(engine.unproject(320.5, 180.5, { camera, size }));
   */
  unproject(x: number, y: number, by?: Viewpoint | number): ViewRay {
    return unproject(x, y, by, this.renderer.picker.views);
  }

  /**
   * Text, rectangles, images and debug lines, for the `overlay` option of a frame, a still or a window's run.
   *
   * @example
   * const overlay = await engine.createOverlay();
   * overlay.text('Größe: 3 m²', 8, 8);
   * await engine.frame({ scene, camera, size, overlay });
   */
  async createOverlay(options: OverlayOptions = {}): Promise<Overlay> {
    checkKeys('an overlay', options, { fonts: 0 });
    return this.renderer.loadOverlay(options);
  }

  /**
   * Compiles on a worker, for a custom pass. Shaders are named by file URL, and may include `<frameplan/pass.glsl>`.
   *
   * @example
   * const blur = await engine.createPipeline({ name: 'blur', compute: new URL('blur.glsl', import.meta.url) });
   */
  async createPipeline(options: PipelineOptions): Promise<Pipeline> {
    const pipeline = await (this.loop.reloader ?? this.loop).createPipeline(describePipeline(options));
    this.made.add(pipeline);
    return pipeline;
  }

  /**
   * A buffer on the GPU that holds a copy of `data` from the next frame on.
   *
   * @example
   * const corners = engine.createBuffer('corners', Float32Array.of(-1, -1, 3, -1, -1, 3));
   */
  createBuffer(name: string, data: NodeJS.TypedArray): GpuBuffer {
    this.loop.checkRunning();
    if (!ArrayBuffer.isView(data))
      throw new FrameplanError('BAD_ARGUMENT', 'createBuffer takes a name, and then a typed array');
    const buffer = this.loop.device.createBuffer({ name, size: data.byteLength });
    this.loop.uploads.writeBuffer(buffer, 0, data);
    this.made.add(buffer);
    return buffer;
  }

  /**
   * Frees it once the frames that were frozen so far have completed.
   *
   * @example
   * engine.destroy(pipeline);
   */
  destroy(object: GpuBuffer | Pipeline): void {
    this.loop.checkRunning();
    if (object?.kind !== 'buffer' && object?.kind !== 'pipeline')
      throw new FrameplanError('BAD_ARGUMENT', 'destroy takes a buffer or a pipeline', {
        remedy: 'Anything else has a `dispose` or a `remove` of its own.',
      });
    if (!this.made.has(object))
      throw new FrameplanError('STALE_HANDLE', `"${object.name}" was not made by this engine`);
    this.loop.destroy(object);
    if (object.kind === 'pipeline') this.loop.reloader?.forget(object);
  }

  /**
   * Like `frame`, but the frame holds your own passes and no scene.
   *
   * @example
   * const module = new URL('sprites.js', import.meta.url);
   * await engine.runPasses((graph) => {
   *   const target = graph.createTexture({ name: 'target', format: 'rgba8unorm', width, height, usage: ['target'] });
   *   graph.addPass({ name: 'sprites', module, chunks: graph.workers, uses: { target: use.clearedColor(target) } });
   *   graph.readTexture(target).then(({ pixels }) => console.log(pixels));
   * });
   */
  async runPasses(declare: (graph: FrameGraph) => void): Promise<Frame> {
    this.loop.checkCanStartFrame('engine.runPasses');
    checkDeclare('runPasses', declare);
    return this.renderer.passRunner.run((recorder) => declare(frameGraphOf(recorder)));
  }

  /**
   * Finishes the frames in flight and frees everything. It rejects with any error that nobody has seen.
   *
   * @example
   * await engine.dispose();
   */
  async dispose(): Promise<void> {
    this.loop.checkNotFreezing('engine.dispose');
    if (this.disposal) return this.disposal.catch(() => {});
    for (const each of this.library.dependents) each.dispose();
    const decoding = this.models.dispose();
    this.disposal = this.loop
      .dispose()
      .finally(() => Promise.all(Array.from(this.dependents, (each) => each.dispose())))
      .finally(() => this.loop.device.dispose())
      .finally(() => decoding);
    return this.disposal;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }
}

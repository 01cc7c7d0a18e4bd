// Runs the `declare` of a scene's own passes for one view, at the frame's freeze. There may be no plan yet, so they are
// given stand-ins for the built-in textures.

import { isDeepStrictEqual } from 'node:util';
import { FrameplanError } from '../../../common/errors.js';
import type { CustomTextureDesc } from '../../../frame/app/frame-graph.js';
import { checkTextureDesc, frameGraphOf } from '../../../frame/app/frame-graph.js';
import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import type { GraphInputs } from '../../../frame/app/graph-recorder.js';
import { GraphRecorder } from '../../../frame/app/graph-recorder.js';
import type { PendingFrame } from '../../../frame/app/pending-frame.js';
import type { Prologue } from '../../../frame/app/prologue.js';
import { computePass } from '../../../frame/plan/compute-pass.js';
import type { FrameTexture, ImportedTexture, LastingTexture } from '../../../frame/plan/declarations.js';
import { use } from '../../../frame/plan/declarations.js';
import { clearPass } from '../../../frame/upload/clears.js';
import type { TextureDesc } from '../../../gpu/addon.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import type { Format } from '../../../gpu/protocol.js';
import type { GpuTexture } from '../../../gpu/resources.js';
import { shapeOf } from '../../../gpu/resources.js';
import { idsOf } from '../../../scene/queries/object-ids.js';
import type { BuiltInPass, SceneGraph } from '../../../scene/scene-pass.js';
import { builtInPasses, placeAfter, type ScenePass } from '../../../scene/scene-pass.js';
import type { SceneTick } from '../../../scene/scene-ticker.js';
import type { CustomShape } from '../../frame-shape.js';
import { viewBlockOf } from '../../jobs/view-blocks.js';
import type { Compile } from '../../render-context.js';
import { beside, COMPUTED, DRAWN, PICTURE_FORMAT } from '../../render-context.js';
import type { ViewConfig } from '../../views/frame-config.js';
import type { ViewHistory } from '../../views/view-history.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import { gBufferFormats } from '../g-buffer/g-buffer.js';
import { idsDesc, idsNameAt } from './pass-ids.js';

export const copyColorDesc = {
  name: 'copy color',
  compute: beside(import.meta.url, 'copy.comp.glsl'),
  defines: { FORMAT: 'rgba16f' },
};

export const colorNameAt = (place: number): string => `color after ${builtInPasses[place - 1]}`;

/** The caller gets the same error object that its code threw, so the pass's name is added to the stack. */
function declareNamed(pass: ScenePass, graph: SceneGraph): void {
  try {
    pass.declare(graph);
  } catch (error) {
    const place = `\n    in pass "${pass.name}"`;
    if (error instanceof Error && !error.stack?.endsWith(place)) Reflect.set(error, 'stack', error.stack + place);
    throw error;
  }
}

/** What users' passes declared for one view of one frame. */
export class RecordedCustomPasses {
  readonly shape: CustomShape;
  readonly inputs: GraphInputs;
  readonly targets: ReadonlySet<LastingTexture>;
  readonly writtenTargets: ReadonlySet<LastingTexture>;
  private readonly keptTextures = new Map<string, ImportedTexture>();
  /** `history` and `acquired` are set when the frame is prepared. */
  private history: ViewHistory | undefined;
  private readonly acquired = new Set<GpuTexture>();
  private surfaces: GBuffer | undefined;
  private color: FrameTexture | undefined;
  private ids: FrameTexture | undefined;
  private replacements = 0;

  constructor(
    private readonly recorder: GraphRecorder,
    private readonly view: ViewConfig,
    private readonly tick: SceneTick,
    private readonly copyColor: Pipeline,
  ) {
    this.shape = { graph: recorder.shape, places: [] };
    this.inputs = recorder.inputs;
    this.targets = recorder.targets;
    this.writtenTargets = recorder.writtenTargets;
  }

  record(all: readonly ScenePass[]): void {
    const { recorder } = this;
    for (let place = 0; place <= builtInPasses.length; place++) {
      const passes = all.filter((pass) => pass.place === place);
      this.color = undefined;
      for (const side of ['after', 'before'])
        for (const pass of passes) if (pass.side === side) declareNamed(pass, this.graphFor(pass));
      const color = this.color && recorder.slotOf('the colour', this.color);
      this.shape.places.push(passes.length > 0 ? { end: recorder.shape.passes.length, color } : undefined);
    }
  }

  /** Called when the frame acquires its resources. */
  bind(history: ViewHistory): void {
    this.history = history;
    this.acquired.clear();
  }

  /** A kept texture starts as zeros: when it is made, and after a cut. */
  clearNewTextures(prologue: () => Prologue): void {
    const { clearedTextures } = this.history as ViewHistory;
    const stale = [...this.acquired].filter((texture) => !clearedTextures.has(texture));
    for (const texture of stale) clearedTextures.add(texture);
    if (stale.length > 0) prologue().addPass(clearPass(stale), 'afterCopies');
  }

  private graphFor({ name, place, scene }: ScenePass): SceneGraph {
    const { recorder, view, tick } = this;
    const { width, height } = view;
    const checkMadeBy = (maker: BuiltInPass, what: string) => {
      if (place >= placeAfter(maker)) return;
      throw new FrameplanError('BAD_ARGUMENT', `pass "${name}" asks for ${what} before there is any`, {
        remedy: `Place it after "${maker}".`,
      });
    };
    const surfaces = (what: string) => {
      checkMadeBy('G-buffer', what);
      this.surfaces ??= this.standInSurfaces();
      return this.surfaces;
    };
    const color = () => {
      checkMadeBy('lighting', 'color');
      const format = place === placeAfter('tone map') ? PICTURE_FORMAT : 'rgba16float';
      this.color ??= recorder.builtInTexture({ name: colorNameAt(place), format, width, height, usage: COMPUTED });
      return this.color;
    };
    const ids = () => {
      checkMadeBy('G-buffer', 'ids');
      if (this.ids?.name !== idsNameAt(place)) this.ids = recorder.builtInTexture(idsDesc(place, width, height));
      return this.ids;
    };
    // Passes after anti-aliasing get the unjittered view, or what they draw would shake.
    const block = viewBlockOf(view.index, place < placeAfter('anti-aliasing') ? 'view' : 'unjitteredView');
    return {
      ...frameGraphOf(recorder),
      viewIndex: view.index,
      camera: view.camera,
      size: [width, height],
      time: tick.time,
      deltaTime: tick.deltaTime,
      view: { view: use.read(block) },
      get gBuffer() {
        return surfaces('gBuffer');
      },
      get depth() {
        return surfaces('depth').gBufferDepth.resource as FrameTexture;
      },
      get ids() {
        return ids();
      },
      idsOf: (identity) => idsOf(scene, identity),
      get color() {
        return color();
      },
      replaceColor: () => this.replaceColor(`${name} color ${this.replacements++}`, color()),
      keepTexture: (desc) => this.keepTexture(desc),
    };
  }

  private standInSurfaces(): GBuffer {
    const { width, height } = this.view;
    const readOf = ([name, format]: [string, Format]) => [
      name,
      use.read(this.recorder.builtInTexture({ name, format, width, height, usage: DRAWN })),
    ];
    return Object.fromEntries(Object.entries(gBufferFormats).map(readOf));
  }

  private replaceColor(name: string, old: FrameTexture): FrameTexture {
    const { recorder, copyColor: pipeline } = this;
    const { width, height } = this.view;
    const usage = ['storage', 'target', 'sampled'] as const;
    this.color = recorder.createTexture({ name, format: 'rgba16float', width, height, usage });
    // The graph drops this copy if the pass overwrites it.
    const uses = { source: use.read(old), result: use.write(this.color) };
    recorder.addPass(computePass({ name: pipeline.name, pipeline, threads: [width, height], uses }));
    return this.color;
  }

  private keepTexture(given: CustomTextureDesc): FrameTexture {
    checkTextureDesc(given);
    if ((given.depth ?? 1) !== 1)
      throw new FrameplanError('BAD_ARGUMENT', `the kept texture "${given.name}" cannot have a depth`);
    // It is cleared as a target.
    const desc: TextureDesc = { ...given, name: `kept ${given.name}`, usage: [...given.usage, 'target'] };
    const known = this.keptTextures.get(desc.name);
    if (known && isDeepStrictEqual(shapeOf(known), shapeOf(desc))) return known;
    if (known) throw new FrameplanError('BAD_ARGUMENT', `two different kept textures are named "${given.name}"`);
    const texture = this.recorder.importTexture(desc, () => {
      const kept = this.history?.kept.texture(desc) as GpuTexture;
      this.acquired.add(kept);
      return kept;
    });
    this.keptTextures.set(desc.name, texture);
    return texture;
  }
}

export type RecordCustomPasses = (
  frame: PendingFrame,
  passes: readonly ScenePass[],
  view: ViewConfig,
  tick: SceneTick,
) => RecordedCustomPasses;

export async function loadCustomRecorder(compile: Compile, loop: FrameLoop): Promise<RecordCustomPasses> {
  const copyColor = await compile(copyColorDesc);
  return (frame, passes, view, tick) => {
    const recorder = new GraphRecorder(loop, frame);
    const recorded = new RecordedCustomPasses(recorder, view, tick, copyColor);
    try {
      recorded.record(passes);
    } finally {
      recorder.close();
    }
    return recorded;
  };
}

// The passes that every source of particles has. They are mesh passes, so they are compiled only for a scene with one.

import { type FrameValue, type ImportedBuffer, use } from '../../../frame/plan/declarations.js';
import type { RasterState } from '../../../gpu/addon.js';
import { beside, type RenderContext, type Uses } from '../../render-context.js';
import { defineMeshPass, type MeshPass } from '../draws/mesh-pass.js';
import { GROUP_PARTICLES, type ParticleParams } from './record-particles.js';

const RECORD = beside(import.meta.url, 'record-particles.js');
/** The sizes of a `Quad`, a sort key and a draw's arguments. */
const [QUAD_BYTES, KEY_BYTES, DRAW_BYTES] = [80, 8, 16];

export function particlePassDefiner(switches?: MeshPass['switches']) {
  const define = (name: string, shaders: MeshPass['shaders']) =>
    defineMeshPass({ name, shaders, features: 0, shades: 'all', switches });
  const shader = (file: string) => beside(import.meta.url, `${file}.glsl`);
  return {
    compute: (name: string, file: string) => define(name, { compute: shader(`${file}.comp`) }),
    draw: (name: string, state: Omit<RasterState, 'streams' | 'topology' | 'cull'>) =>
      define(name, { vertex: shader('quad.vert'), fragment: shader('quad.frag'), ...state }),
  };
}

/** Declares the steps that take one view from a source's records to its draw. */
export class QuadPasses {
  private readonly quads: ImportedBuffer;
  private readonly groupCounts: ImportedBuffer;
  private readonly drawArguments: ImportedBuffer;
  private order: ImportedBuffer;
  private spareOrder: ImportedBuffer;

  constructor(
    private readonly context: RenderContext,
    /** The frame's ParticleValues. */
    private readonly values: FrameValue,
    capacity: number,
    bufferOf: (name: string, size: number) => ImportedBuffer,
    /** Where the quads are made and ordered. */
    private readonly queue: RenderContext['asyncQueue'] = 'graphics',
  ) {
    this.quads = bufferOf('quads', capacity * QUAD_BYTES);
    this.groupCounts = bufferOf('counts', (capacity / GROUP_PARTICLES) * 4);
    this.drawArguments = bufferOf('arguments', DRAW_BYTES);
    [this.order, this.spareOrder] = [0, 1].map((index) => bufferOf(`order ${index}`, capacity * KEY_BYTES));
  }

  /** `sources` are the styles, the runs and the lights. */
  make(meshPass: MeshPass, sources: Uses): void {
    const { quads, order, groupCounts } = this;
    const made = { newQuads: use.write(quads), newOrder: use.write(order), newGroupCounts: use.write(groupCounts) };
    this.add({ step: 'quads', meshPass }, { view: this.context.view, ...sources, ...made });
  }

  reorder(meshPass: MeshPass, constants?: ParticleParams['constants']): void {
    const { order, spareOrder, groupCounts, drawArguments } = this;
    const made = { newOrder: use.write(spareOrder), drawArguments: use.write(drawArguments) };
    this.add(
      { step: 'order', meshPass, constants },
      { order: use.read(order), groupCounts: use.read(groupCounts), ...made },
    );
    [this.order, this.spareOrder] = [spareOrder, order];
  }

  /** A dispatch over the picture, which it writes as `result`. */
  fill(meshPass: MeshPass, uses: Uses, constants?: ParticleParams['constants']): void {
    this.add({ step: 'pixels', meshPass, constants }, uses);
  }

  /** `uses` has the `layer` to draw into. `cover` is the blended objects'. */
  draw(meshPass: MeshPass, uses: Uses, cover: Uses[string] | undefined): void {
    const { view, blank } = this.context;
    const drawn = {
      quads: use.read(this.quads),
      order: use.read(this.order),
      drawArguments: use.indirect(this.drawArguments),
    };
    this.add(
      { step: 'draw', meshPass, constants: { hasCover: cover ? 1 : 0 } },
      { view, ...drawn, ...uses, cover: cover ?? blank },
    );
  }

  private add(params: ParticleParams, uses: Uses): void {
    this.context.plan.addPass({
      name: params.meshPass.name,
      queue: params.step === 'quads' || params.step === 'order' ? this.queue : 'graphics',
      module: RECORD,
      params,
      values: this.values,
      uses,
      // A style may have a texture.
      bindless: params.step === 'draw' && uses.styles ? 'all' : undefined,
    });
  }
}

import { computePass } from '../../../frame/plan/compute-pass.js';
import { type FrameTexture, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { beside, COMPUTED, type Compile, type RenderContext } from '../../render-context.js';
import { readbackFormats } from '../../sensors/readback-kinds.js';
import { addViewReadback } from '../../sensors/view-readbacks.js';
import { defineMeshPass } from '../draws/mesh-pass.js';
import type { LateDispatch } from '../draws/record-dispatch.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';

interface Layers {
  surfaces: GBuffer;
  color: ResourceUse;
  /** Of anti-aliasing/traits.glsl. */
  traits?: ResourceUse;
  bloom?: ResourceUse;
  rain?: ResourceUse;
}

const SHADER = beside(import.meta.url, 'tone-map.comp.glsl');
const CONSTANTS = beside(import.meta.url, 'constants.js');
const RECORD_DISPATCH = beside(import.meta.url, '../draws/record-dispatch.js');

/** As a mesh pass, it is compiled only for a still of 16 bits. */
const preciseToneMap = defineMeshPass({
  name: 'precise tone map',
  shaders: { compute: SHADER },
  features: 0,
  shades: 'none',
  switches: ['PRECISE'],
});

export async function loadToneMap(compile: Compile) {
  const name = 'tone map';
  const pipeline = await compile({ name, compute: SHADER, defines: { PRECISE: 0 } });

  return (
    context: RenderContext,
    { surfaces: { gBufferNormal }, color, traits, bloom, rain }: Layers,
    picture: FrameTexture,
  ): void => {
    const { plan, shape, view, values, width, height } = context;
    const uses = {
      view,
      gBufferNormal,
      color,
      traits: traits ?? color,
      bloom: bloom ?? color,
      rain: rain ?? color,
      picture: use.write(picture),
    };
    const constants = { rainShare: rain ? 1 : 0, hasTraits: traits ? 1 : 0 };
    const dispatch = { pipeline, threads: [width, height], constants } as const;
    plan.addPass(computePass({ name, ...dispatch, imports: CONSTANTS, values, uses, keep: true }));

    if (shape.readbacks.includes('hdr')) addViewReadback(context, 'hdr', color.resource as FrameTexture);
    if (!shape.readbacks.includes('encoded')) return;
    const encoded = plan.createTexture({
      name: preciseToneMap.name,
      format: readbackFormats.encoded,
      width,
      height,
      usage: COMPUTED,
    });
    plan.addPass({
      name: preciseToneMap.name,
      module: RECORD_DISPATCH,
      params: { meshPass: preciseToneMap, threads: [width, height], constants } satisfies LateDispatch,
      imports: CONSTANTS,
      values,
      uses: { ...uses, picture: use.write(encoded) },
    });
    addViewReadback(context, 'encoded', encoded);
  };
}

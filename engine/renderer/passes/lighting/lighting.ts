import type { FrameBufferRange, TaskId } from '../../../frame/plan/declarations.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import { addImagePass, beside, COMPUTED, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import { definePixelPass } from '../draws/mesh-pass.js';
import type { GBuffer } from '../g-buffer/g-buffer.js';
import type { TintedParams } from './record-tinted.js';

const SHADER = beside(import.meta.url, 'lighting.comp.glsl');
const RECORD_TINTED = beside(import.meta.url, 'record-tinted.js');

/** For a view with shadow tints, so that no other pays for them. */
export const tintedLighting = definePixelPass('lighting', SHADER, ['TINTS']);

function addTintedLighting({ plan, values, view, width, height }: RenderContext, uses: Uses, constants: Constants) {
  const { name } = tintedLighting;
  const lit = plan.createTexture({ name, format: 'rgba16float', width, height, usage: COMPUTED });
  const params: TintedParams = { meshPass: tintedLighting, constants };
  plan.addPass({ name, module: RECORD_TINTED, params, values, uses: { ...uses, view, result: use.write(lit) } });
  return lit;
}

/** A view's visible lights, and the task that chooses which of them cast shadows. */
export interface ViewLights {
  lights: ResourceUse;
  task: TaskId;
}

/** What glsl/shading.glsl needs, with `view`. */
export type LightUses = Uses & Record<'shadowMap' | 'sunShadow' | 'lampShadowAtlas' | 'environmentMap', ResourceUse>;

export interface Lit {
  /** Exposed linear colour, with occlusion in alpha. */
  lit: ResourceUse;
  /** The same without highlights, if the view has bounced light. */
  matte: ResourceUse;
}

/** Returns a function that declares deferred lighting. */
export async function loadLighting(compile: Compile) {
  const pipeline = await compile({ name: 'lighting', compute: SHADER, defines: { TINTS: 0 } });

  return (
    context: RenderContext,
    gBuffer: GBuffer,
    lights: LightUses,
    lightsSeen: FrameBufferRange,
    occlusion: ResourceUse | undefined,
  ): Lit => {
    const { width, height } = context.shape.hasBouncedLight ? context : { width: 1, height: 1 };
    const matte = context.plan.createTexture({ name: 'matte', format: 'rg11b10float', width, height, usage: COMPUTED });
    const casters = { objects: context.meshUses.objects, pickMap: use.read(context.pickMap) };
    const uses = {
      ...gBuffer,
      ...lights,
      ...casters,
      occlusion: occlusion ?? context.blank,
      matte: use.write(matte),
      lightsSeen: use.modify(lightsSeen),
    };
    const constants = { hasOcclusion: occlusion ? 1 : 0, hasMatte: context.shape.hasBouncedLight ? 1 : 0 };
    const lit = context.shape.hasShadowTints
      ? addTintedLighting(context, uses, constants)
      : addImagePass(context, { pipeline, uses, constants });
    return { lit: use.read(lit), matte: use.read(matte) };
  };
}

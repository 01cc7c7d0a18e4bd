import { computePass, type DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import { use } from '../../../frame/plan/declarations.js';
import { viewBlockOf } from '../../jobs/view-blocks.js';
import { EXPOSURE_WORDS, exposureOf } from '../../jobs/view-constants.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { beside, type Compile, type RenderContext } from '../../render-context.js';

const BLOCK_BYTES = viewBlockOf(0, 'view').size;
/** The size of `State` in state.glsl. */
const STATE_BYTES = 8;
/** The studio and most images are not in true nits, so their level does not tell night from day. */
const MAP_KEY = 0.2;

type ViewPlace = Pick<RenderContext, 'plan' | 'shape' | 'viewOf' | 'values'> & { block: number };
type Exposure = Pick<RenderContext, 'view' | 'unjitteredView' | 'meter'>;

/** Returns a function that gives a view its `View` blocks. Only an automatic exposure declares any pass. */
export async function loadExposure(compile: Compile) {
  const defines = { BLOCK_VECTORS: BLOCK_BYTES / 16, ...EXPOSURE_WORDS };
  const [expose, meter] = await Promise.all([
    compile({ name: 'expose', compute: beside(import.meta.url, 'expose.comp.glsl'), defines }),
    compile({ name: 'meter', compute: beside(import.meta.url, 'meter.comp.glsl'), defines }),
  ]);

  return ({ plan, shape, viewOf, values, block }: ViewPlace): Exposure => {
    const jittered = use.read(viewBlockOf(block, 'view'));
    const unjittered = use.read(viewBlockOf(block, 'unjitteredView'));
    if (!shape.isAutoExposed) return { view: jittered, unjitteredView: unjittered, meter: undefined };

    const kept = (name: string, size: number) =>
      plan.importBuffer(name, (inputs) => viewOf(inputs).history.kept.buffer(name, size));
    const state = use.modify(kept('exposure', STATE_BYTES));
    const buffer = kept('exposed views', 2 * BLOCK_BYTES);
    const copyAt = (offset: number) => use.read({ buffer, offset, size: BLOCK_BYTES });
    plan.addPass(
      computePass({
        name: expose.name,
        pipeline: expose,
        threads: [1],
        values: plan.addValue((inputs) => {
          const { age, isStill } = viewOf(inputs).values;
          return { constants: { isCut: age === 0 ? 1 : 0, isHeld: isStill && age > 1 ? 1 : 0 } };
        }),
        uses: { jittered, unjittered: shape.custom ? unjittered : jittered, state, blocks: use.write(buffer) },
      }),
    );
    return {
      view: copyAt(0),
      unjitteredView: copyAt(BLOCK_BYTES),
      meter({ gBufferNormal }, color, traits) {
        const uses = { gBufferNormal, color, traits: traits ?? color, state, blocks: use.modify(buffer) };
        plan.addPass(
          computePass({
            name: meter.name,
            pipeline: meter,
            threads: [1],
            constants: { hasTraits: traits ? 1 : 0 },
            imports: import.meta.url,
            values,
            uses,
          }),
        );
      },
    };
  };
}

export default (({ age, isStill, elapsed, pose, surroundings }) => ({
  constants: {
    elapsed,
    isSettled: isStill || age === 0 ? 1 : 0,
    guess: exposureOf(pose.ev100),
    leastKey: surroundings.lighting === 'sky' ? 0 : MAP_KEY,
  },
})) satisfies DispatchUpdate<ViewValues>;

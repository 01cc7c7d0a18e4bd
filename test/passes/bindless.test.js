import { expect, test } from 'vitest';
import { addon } from '../../dist/engine/gpu/addon.js';
import { loadShaderSource } from '../../dist/engine/gpu/shaders/shader-source.js';
import { Op, SpirvModule } from '../../dist/engine/gpu/shaders/spirv-module.js';
import { describeVariant } from '../../dist/engine/renderer/passes/draws/mesh-pass.js';
import { materials } from '../../dist/engine/renderer/passes/g-buffer/g-buffer.js';
import { Feature } from '../../dist/engine/resources/draw-features.js';

const [OP_SAMPLE_EXPLICIT_LOD, NON_UNIFORM] = [88, 5300];

// Vulkan asks it of the operand that is sampled. Neither lavapipe nor the validation layer notices its absence.
test("a material's textures are still marked non-uniform once they are joined to a sampler", () => {
  const desc = describeVariant(materials, undefined, Feature.detailed);
  const { text } = loadShaderSource(desc.compute, desc);
  const module = new SpirvModule(new Uint32Array(addon.compileGlsl('compute', text).buffer));
  const marked = module.all(Op.decorate).flatMap(([id, decoration]) => (decoration === NON_UNIFORM ? id : []));
  expect(module.all(OP_SAMPLE_EXPLICIT_LOD).map(([, , sampled]) => marked.includes(sampled))).toEqual([
    true,
    true,
    true,
  ]);
});

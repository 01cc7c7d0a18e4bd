// Other people's models, which the project may not hold: the Khronos samples and a few more, beside the checkout.
import { existsSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { mat4d } from 'wgpu-matrix';
import { Framing } from '../../../dist/engine/cli/render/framing.js';
import { cornersOf } from '../../../dist/engine/common/bounds.js';
import { failure } from '../../support/common.js';
import { setViewer } from '../viewer.js';

const folder = fileURLToPath(new URL('../../../../shared/gltf/', import.meta.url));
const refusals = {
  'Compatibility_04.gltf': /minVersion/,
  'Compatibility_05.gltf': /requires "/,
};

describe.skipIf(!existsSync(folder))('the models in ../shared/gltf', () => {
  const paths = existsSync(folder)
    ? readdirSync(folder, { recursive: true }).filter((path) => /\.(gltf|glb)$/.test(path))
    : [];

  async function albedoOf(path) {
    const { load, scene, look } = setViewer();
    const model = await load(folder + path);
    expect(model.warnings).toEqual([]);
    model.instantiate(scene).animate(0.1);
    const corners = (visit) => visit(Float64Array.from(cornersOf(model.bounds).flat()), 3, mat4d.identity());
    const lens = { orbit: [30, 20], fov: 35, aspect: 1, turns: false };
    const camera = scene.addCamera(new Framing(corners, model.bounds, lens).cameraAt(0));
    scene.set({ background: 'transparent' });
    return (await look({ camera })).pixels;
  }

  test.each(paths)('%s', async (path) => {
    const refusal = refusals[path.split(/[/\\]/).at(-1)];
    if (refusal) return expect(albedoOf(path)).rejects.toEqual(failure('UNSUPPORTED_MODEL', refusal));
    const covered = (await albedoOf(path)).filter((value, at) => at % 4 === 3 && value > 0);
    expect(covered.length).toBeGreaterThan(10);
  });

  test.each(['Duck-Draco/Duck.gltf', 'Duck-Quantized/Duck.gltf', 'Duck-Meshopt/Duck-vp-12-vt-12-vn-12.glb'])(
    '%s looks like the plain duck',
    async (path) => {
      const [plain, packed] = [await albedoOf('Duck/Duck.glb'), await albedoOf(path)];
      expect(packed.filter((value, at) => Math.abs(value - plain[at]) > 8).length).toBeLessThan(plain.length / 100);
    },
  );
});

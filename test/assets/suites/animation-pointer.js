import { describe, expect, test } from 'vitest';
import { BLACK, GREEN, RED } from '../../support/stage.js';
import { expectNear } from '../expect-near.js';
import { fileOf, paint, redSquare } from '../gltf-file.js';
import { BLUE, setViewer } from '../viewer.js';

const COLOR = '/materials/0/pbrMetallicRoughness/baseColorFactor';
const VISIBLE = '/nodes/0/extensions/KHR_node_visibility/visible';
const LIGHT = '/extensions/KHR_lights_punctual/lights/1';

/** Adds a clip of a second, with the first and the last value for each pointer. */
function point(file, name, keys, interpolation) {
  const channels = Object.values(keys).map((values) => ({ path: 'pointer', times: [0, 1], values, interpolation }));
  const clip = file.animation(name, ...channels);
  for (const [at, pointer] of Object.keys(keys).entries())
    file.json.animations[clip].channels[at].target.extensions = { KHR_animation_pointer: { pointer } };
  file.json.extensionsRequired = ['KHR_animation_pointer'];
  return file;
}
const small = () => redSquare({ name: 'square', scale: [0.4, 0.4, 1] });

describe('KHR_animation_pointer', () => {
  test("each instance's material follows its own clips, and goes with it", async () => {
    const file = point(small(), 'shift', {
      [COLOR]: [
        [0, 1, 0, 1],
        [0, 0, 1, 1],
      ],
      '/nodes/0/translation': [
        [0, 0, 0],
        [0, 1, 0],
      ],
    });
    const { load, scene, look } = setViewer();
    const model = await load(file);
    expect([model.warnings, model.animations]).toEqual([[], [{ name: 'shift', duration: 1 }]]);
    const [still, ended, blended] = [-1, 0, 1].map((x) => model.instantiate(scene, { position: [x, 0, 0] }));
    ended.animate(1);
    blended.animate(0, { animation: { name: 'shift', weight: 0.2 } });
    const at = await look();
    expectNear([...at(-1, 0), ...at(0, 0), ...at(0, 1), ...at(1, 0)], [...RED, ...BLACK, ...BLUE, 231, 124, 0]);

    const [first, second] = [still, ended].map((each) => each.find('square').material);
    still.remove();
    expect([first.isDisposed, second.isDisposed]).toEqual([true, false]);
    ended.play('shift');
    model.dispose();
    expect([second.isDisposed, (await look())(0, 0)]).toEqual([true, BLACK]);
  });

  test('frames play visibility, and stopping gives back the rest', async () => {
    const { engine, load, scene, camera, look } = setViewer();
    const instance = (await load(point(small(), 'hide', { [VISIBLE]: [255, 0] }, 'STEP'))).instantiate(scene);
    const playback = instance.play('hide', { loop: false, mask: 'square' });
    const step = () => engine.frame({ scene, camera, size: [32, 32], view: 'albedo', quality: 'low', deltaTime: 0.6 });
    const seen = [];
    for (const act of [step, step, () => playback.stop()]) {
      await act();
      seen.push((await look())(0, 0));
    }
    expect(seen).toEqual([RED, BLACK, RED]);
  });

  test('a texture slides, and emission is its factor times its strength', async () => {
    const halves = await paint(2, 1, (x) => (x === 0 ? GREEN : BLUE))
      .png()
      .toBuffer();
    const file = fileOf((file) => {
      file.use('KHR_texture_transform');
      const emissiveTexture = { ...file.map(halves), extensions: { KHR_texture_transform: { scale: [0, 0] } } };
      const material = file.material(
        { baseColorFactor: [0, 0, 0, 1] },
        { emissiveTexture, emissiveFactor: [0, 0.5, 0.25] },
      );
      file.root({ mesh: file.square({ material }) });
    });
    point(file, 'glow', {
      '/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset': [
        [0.25, 0],
        [0.75, 0],
      ],
      '/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength': [0.2, 0.4],
    });
    const { load, scene, look } = setViewer();
    const instance = (await load(file)).instantiate(scene);
    const seen = [];
    for (const time of [0, 1]) {
      instance.animate(time);
      seen.push((await look({ view: undefined }))(0.5, 0));
    }
    // Both come to 0.1 nits.
    const [[, level]] = seen;
    expect(level).toBeGreaterThan(50);
    expectNear(seen.flat(), [0, level, 0, 0, 0, level]);
  });

  test('lights and cameras, with clips of one target left out by default', async () => {
    const file = small();
    file.use('KHR_lights_punctual');
    const lights = [{ type: 'point' }, { type: 'spot', intensity: 7, spot: {} }];
    file.json.extensions = { KHR_lights_punctual: { lights } };
    for (const light of [0, 1, 1]) file.root({ extensions: { KHR_lights_punctual: { light } } });
    file.root({ camera: file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 0.5 } }) });
    point(file, 'dim', {
      [`${LIGHT}/intensity`]: [10, -10],
      [`${LIGHT}/spot/outerConeAngle`]: [1, 0],
      [`${LIGHT}/range`]: [4, 0],
    });
    point(file, 'flare', { [`${LIGHT}/intensity`]: [99, 99] });
    point(file, 'zoom', { '/cameras/0/perspective/yfov': [Math.PI / 2, Math.PI / 6] });
    const { load, scene } = setViewer();
    const model = await load(file);
    const [instance, other] = [model.instantiate(scene), model.instantiate(scene)];
    const read = (each) => [...each.lights.map(({ intensity }) => intensity), each.cameraOptions(0).fov];
    instance.animate(0.25);
    expectNear([...read(instance), ...read(other)], [1, 5, 5, 75, 1, 7, 7, 180 / Math.PI], 1e-4);
    instance.animate(1);
    expectNear(read(instance), [1, 0, 0, 30], 1e-4);
  });

  test("a lobe's factor stays within its range", async () => {
    const file = point(small(), 'bend', { '/materials/0/extensions/KHR_materials_ior/ior': [2, 0] });
    file.use('KHR_materials_ior');
    file.json.materials[0].extensions = { KHR_materials_ior: {} };
    const { load, scene } = setViewer();
    const instance = (await load(file)).instantiate(scene);
    const iorAt = (time) => {
      instance.animate(time);
      return instance.find('square').material.values.ior;
    };
    expect([0.125, 0.75].map(iorAt)).toEqual([1.75, 1]);
  });

  test("one end of a film's thickness moves, and the other stays", async () => {
    const name = 'KHR_materials_iridescence';
    const file = point(small(), 'thin', {
      [`/materials/0/extensions/${name}/iridescenceThicknessMaximum`]: [600, 200],
    });
    file.use(name);
    file.json.materials[0].extensions = { [name]: { iridescenceThicknessMinimum: 50 } };
    const { load, scene } = setViewer();
    const instance = (await load(file)).instantiate(scene);
    instance.animate(0.25);
    expect(instance.find('square').material.values.iridescenceThicknessRange).toEqual([50, 500]);
  });

  test('an unknown pointer gives a warning, and a broken one is refused', async () => {
    const { load } = setViewer();
    const loadWith = (pointer) => load(point(small(), '', { [pointer]: [0, 1] }));
    expect((await loadWith('/nodes/0/extras/heat')).warnings).toEqual([
      expect.stringContaining('/nodes/0/extras/heat'),
    ]);
    await expect(loadWith('/materials/1/alphaCutoff')).rejects.toThrow(/BAD_MODEL.*out of range for the 1 materials/);
    await expect(loadWith(COLOR)).rejects.toThrow(/BAD_MODEL.*channels\[0\] has 2 numbers, but its 2 keys need 8/);
  });
});

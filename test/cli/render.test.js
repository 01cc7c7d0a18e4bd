import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { mat4d, vec3d } from 'wgpu-matrix';
import { createModelCommand } from '../../dist/engine/cli/render/flags.js';
import { boundsOf, Framing } from '../../dist/engine/cli/render/framing.js';
import { PictureNames } from '../../dist/engine/cli/render/picture-names.js';
import { expectNear } from '../assets/expect-near.js';
import { CORNERS, fileOf, paint, redSquare } from '../assets/gltf-file.js';
import { scratchFolder } from '../scripts/scratch.js';
import { toSrgb } from '../support/flat-stage.js';

const MAIN = fileURLToPath(new URL('../../dist/engine/cli/main.js', import.meta.url));
const SMALL = ['--size=32x32', '--quality=low', '--workers=1', '--validate'];

/** Runs the command in a new folder that holds `files`. */
function render(files, ...args) {
  const cwd = scratchFolder(files);
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, 'render', ...args], { cwd, encoding: 'utf8' });
  const read = (path) => readFileSync(join(cwd, path));
  const pixelsOf = (path) => sharp(read(path)).ensureAlpha().raw().toBuffer();
  return { status, stdout, stderr, read, pixelsOf, list: (folder) => readdirSync(join(cwd, folder)).sort() };
}

const linesOf = ({ stdout }) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const rgbaAt = (pixels, x, y) => [...pixels.subarray((y * 32 + x) * 4, (y * 32 + x) * 4 + 4)];

test('any size and place of model gives the same good picture, and a bad file stops no other', async () => {
  const metal = (node, vertexOffset = 0) =>
    fileOf((file) => {
      const attributes = { POSITION: file.vectors(CORNERS.map(([x, y]) => [x + vertexOffset, y, 0])) };
      const material = file.material({ baseColorFactor: [1, 0.7, 0.2, 1], metallicFactor: 1, roughnessFactor: 0.5 });
      file.root({ mesh: file.square({ attributes, material }), ...node });
    }).glb();
  const sunlit = redSquare();
  sunlit.use('KHR_lights_punctual', 'EXT_unknown');
  sunlit.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'directional', intensity: 100_000 }] } };
  sunlit.root({ extensions: { KHR_lights_punctual: { light: 0 } } });
  const files = {
    'plain.glb': metal({}),
    'broken.glb': metal({}).subarray(0, 99),
    'millimetre.glb': metal({ scale: [5e-4, 5e-4, 5e-4] }),
    'kilometre.glb': metal({ scale: [500, 500, 500] }),
    'far node.glb': metal({ translation: [1e7 + 0.3, -1e7, 1e7] }),
    'far vertices.glb': metal({}, 1e7),
    'sunlit.glb': sunlit.glb(),
    '._plain.glb': 'attributes',
    'a.gltf/wood.glb': metal({}),
    'pictures/table.glb': fileOf((file) => file.root({ mesh: file.textured(file.map('wood.png')) })).glb(),
    'pictures/wood.png': await paint(1, 1, () => [9, 9, 9])
      .png()
      .toBuffer(),
  };
  const run = render(files, '.', ...SMALL, '--out=pictures/', '--background=transparent', '--json');
  const lines = linesOf(run);
  expect(lines.map(({ error }) => error?.code)).toEqual(['BAD_ARGUMENT', 'BAD_MODEL', ...Array(7).fill(undefined)]);
  expect(lines[1]).toMatchObject({
    file: 'broken.glb',
    pictures: [],
    error: { message: expect.stringContaining('truncated') },
  });
  expect(run.stderr).toMatch(
    /wood.glb: the picture would overwrite .*wood.png.*^BAD_MODEL: broken.glb: it is truncated.*^warning: sunlit.glb: .*EXT_unknown.*^2 of 9 files failed/ms,
  );
  expect(run.status).toBe(1);
  expect(run.list('pictures')).toHaveLength(7 + 2);
  expect(run.read('pictures/wood.png')).toEqual(files['pictures/wood.png']);

  const plain = await run.pixelsOf('pictures/plain.png');
  const [red, green, blue, alpha] = rgbaAt(plain, 16, 16);
  expect([red > 120, red > green, green > blue, alpha]).toEqual([true, true, true, 255]);
  expect([rgbaAt(plain, 0, 0)[3], rgbaAt(plain, 31, 31)[3], rgbaAt(plain, 16, 6)[3]]).toEqual([0, 0, 255]);
  const overBlack = (pixels) => pixels.map((value, at) => (value * pixels[at | 3]) / 255);
  for (const name of ['millimetre', 'kilometre', 'far node', 'far vertices'])
    expectNear(overBlack(await run.pixelsOf(`pictures/${name}.png`)), overBlack(plain), 4);
  expect(
    rgbaAt(await run.pixelsOf('pictures/sunlit.png'), 16, 16)[1],
    'daylight does not burn red to white',
  ).toBeLessThan(128);
});

test('on a ground a model is still large, and its shadow ends inside the picture', async () => {
  const shelter = redSquare();
  shelter.root({ mesh: 0, translation: [0, -0.5, 0], scale: [2, 1, 1], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] });
  const flags = ['--ground', '--orbit=0,20', '--background=transparent', '--samples=1', '--headless'];
  const pixels = await render({ 'a.glb': shelter.glb() }, 'a.glb', ...SMALL, ...flags).pixelsOf('a.png');
  const lineOf = (at) => Array.from({ length: 32 }, (_, along) => at(along));
  const widths = lineOf((y) => lineOf((x) => rgbaAt(pixels, x, y)).filter(([red]) => red > 64).length);
  expect(Math.max(...widths) / 32).toBeCloseTo(0.8, 1);
  for (const edge of [0, 31])
    expect(lineOf((along) => rgbaAt(pixels, edge, along)[3] + rgbaAt(pixels, along, edge)[3])).toEqual(lineOf(() => 0));
  const [red, , , alpha] = rgbaAt(pixels, 16, widths.findLastIndex((width) => width > 0) + 1);
  expect([red < 64, alpha > 10]).toEqual([true, true]);
});

test.each([
  ['WRITE_FAILED', '--out=taken/{name}.png'],
  ['BAD_ARGUMENT', '--environment=taken'],
])('--json has a line for every file when %s ends the run', (code, flag) => {
  const names = Array.from({ length: 8 }, (_, at) => `${at}.glb`);
  const files = Object.fromEntries(names.map((name) => [name, redSquare().glb()]));
  const run = render({ ...files, taken: 'a plain file' }, '.', ...SMALL, '--view=albedo', '--json', flag);
  expect(linesOf(run)).toMatchObject(names.map((file) => ({ file, pictures: [], error: { code } })));
  expect(run.status).toBe(1);
});

test('polished silver stands out from the default background', async () => {
  const silver = { baseColorFactor: [0.9, 0.9, 0.9, 1], metallicFactor: 1, roughnessFactor: 0 };
  const mirror = fileOf((file) => file.root({ mesh: file.square({ material: file.material(silver) }) }));
  const pixels = await render({ 'a.glb': mirror.glb() }, 'a.glb', ...SMALL, '--headless').pixelsOf('a.png');
  expect(rgbaAt(pixels, 16, 16)[0] - rgbaAt(pixels, 0, 16)[0]).toBeGreaterThan(40);
});

test('flags aim and expose a variant, and --json and the exit code tell of what was left out', async () => {
  const file = fileOf((file) => {
    const glow = (emissiveFactor) =>
      file.material({ baseColorFactor: [0, 0, 0, 1], metallicFactor: 1 }, { emissiveFactor });
    const mappings = [{ material: glow([0, 0.6, 0]), variants: [0] }];
    const mesh = file.square({ material: glow([1, 0, 0]), extensions: { KHR_materials_variants: { mappings } } });
    file.use('KHR_materials_variants', 'EXT_unknown');
    file.json.extensions = { KHR_materials_variants: { variants: [{ name: 'Green' }] } };
    file.root({ mesh, rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] });
  });
  const flags = ['--orbit=90,0', '--fov=60', '--exposure=-1', '--tone-map=none', '--samples=1', '--variant=Green'];
  const output = ['--environment=black', '--bit-depth=16', '--json', '--out={name}.png'];
  const run = render({ 'a.glb': file.glb() }, 'a.glb', ...SMALL, ...flags, ...output);
  const warnings = [expect.stringContaining('EXT_unknown')];
  expect(JSON.parse(run.stdout)).toEqual({ file: 'a.glb', pictures: ['a.png'], warnings, error: null });
  expect(run.status).toBe(3);
  expect(await sharp(run.read('a.png')).metadata()).toMatchObject({ depth: 'ushort' });
  const pixels = await run.pixelsOf('a.png');
  for (const corner of [2, 29]) expectNear(rgbaAt(pixels, corner, corner), [0, toSrgb(0.6 / 1.2 / 2), 0, 255], 3);
  expect(rgbaAt(pixels, 0, 16)[1]).toBeLessThan(40);
});

test.for([false, true])('a ball, a needle and a cube span the same share of the picture (turning: %s)', (turns) => {
  const ball = Array.from({ length: 5000 }, (_, at) => {
    const [y, angle] = [at / 2500 - 1, at * 2.39996];
    return [Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)];
  });
  const cube = Array.from({ length: 8 }, (_, corner) => [corner & 1, (corner >> 1) & 1, corner >> 2]);
  for (const shape of [
    ball,
    cube,
    [
      [7, 0, 0],
      [9, 3, -2],
    ],
  ]) {
    const points = (visit) => visit(Float64Array.from(shape.flat()), 3, mat4d.identity());
    const framing = new Framing(points, boundsOf(points), { orbit: [30, 20], fov: 50, aspect: 1, turns });
    const reaches = Array.from({ length: turns ? 90 : 1 }, (_, step) => {
      const { position, lookAt, up } = framing.cameraAt(step / 90);
      const matrix = mat4d.multiply(
        mat4d.perspective((50 * Math.PI) / 180, 1, 0.01, 99),
        mat4d.lookAt(position, lookAt, up),
      );
      return Math.max(...shape.flatMap((point) => [...vec3d.transformMat4(point, matrix).slice(0, 2).map(Math.abs)]));
    });
    expect(Math.max(...reaches)).toBeCloseTo(0.9, 2);
  }
});

test('a turntable writes each side, and counts its frames', async () => {
  const sides = redSquare();
  sides.root({ mesh: sides.colored([0, 1, 0]), rotation: [0, 1, 0, 0] });
  const run = render(
    { 'a.glb': sides.glb() },
    'a.glb',
    ...SMALL,
    '--turntable=2',
    '--view=albedo',
    '--out=turn/%04d.png',
    '--stats=stats.json',
  );
  expect(run.status).toBe(0);
  expect(run.list('turn')).toEqual(['0000.png', '0001.png']);
  expect(rgbaAt(await run.pixelsOf('turn/0000.png'), 16, 16)).toEqual([255, 0, 0, 255]);
  expect(rgbaAt(await run.pixelsOf('turn/0001.png'), 16, 16)).toEqual([0, 255, 0, 255]);
  expect(JSON.parse(run.read('stats.json'))).toMatchObject({ frames: 2, objects: 2, size: [32, 32] });
});

test("a file's camera, a time, an environment and a background", async () => {
  const file = fileOf((file) => {
    const node = file.root({ mesh: file.colored([1, 1, 1]) });
    file.animation('slide', {
      node,
      path: 'translation',
      times: [0, 2],
      values: [
        [-3, 0, 0],
        [3, 0, 0],
      ],
    });
    const orthographic = { xmag: 4, ymag: 4, znear: 1, zfar: 9 };
    file.root({
      camera: file.add('cameras', { name: 'front', type: 'orthographic', orthographic }),
      translation: [0, 0, 5],
    });
  });
  const files = {
    'a.glb': file.glb(),
    'green.png': await paint(8, 4, () => [0, 200, 0])
      .png()
      .toBuffer(),
  };
  const flags = ['--camera=front', '--time=1.5', '--frames=2', '--environment=green.png', '--background=#336699'];
  const run = render(files, 'a.glb', ...SMALL, '--headless', ...flags);
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining('wrote a.png') });
  const pixels = await run.pixelsOf('a.png');
  expectNear(rgbaAt(pixels, 16, 16), [0x33, 0x66, 0x99, 255], 1);
  expectNear(rgbaAt(pixels, 22, 16), [0, 180, 0, 255], 15);
});

test('one path for several files, a colour that is none, a GIF, and a turntable with a camera are bad usage', () => {
  const stderr = expect.stringContaining('folder, or hold');
  expect(render({}, 'a.glb', 'b.glb', '--out=one.png')).toMatchObject({ status: 2, stderr });
  const parse = (...args) =>
    createModelCommand()
      .configureOutput({ writeErr() {} })
      .parse(['a.glb', ...args], { from: 'user' });
  expect(() => parse('--background=pinkish')).toThrow(/transparent/);
  expect(() => parse('--out=a.gif')).toThrow(/\.webp/);
  for (const flag of ['--orbit=0,91', '--orbit=left', '--fov=0', '--exposure=x', '--samples=65', '--bit-depth=12'])
    expect(() => parse(flag)).toThrow(/is invalid\. Give/);
  expect(() => parse('--turntable', '--camera=0')).toThrow(/cannot be used with/);
});

test('no two pictures share a name, and a name is only text', () => {
  const files = ['a/scene.gltf', 'b/Scene.glb', '%04d $&{name}.glb'];
  const paths = (out, isSequence) =>
    files.map((_, file) => new PictureNames(out, files, 10, isSequence).pathOf(file, 3));
  expect(paths(undefined, false)).toEqual(['scene.png', 'Scene-2.png', '%04d $&{name}.png']);
  expect(paths('out/', true)[0]).toBe(join('out', 'scene-0003.png'));
  expect(paths('%03d.png')).toEqual(['003.png', '013.png', '023.png']);
  expect(paths('{name}/%d.png')[1]).toBe('Scene-2/3.png');
});

// Windows allows no such name.
test.skipIf(process.platform === 'win32')("a file's name cannot command the terminal", () => {
  const { stderr } = render({ 'a\u001b[2J.glb': 'glTF' }, '.', ...SMALL, '--out=pictures/');
  expect(stderr).toContain('BAD_MODEL: a\ufffd[2J.glb');
});

import { once } from 'node:events';
import { symlinkSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkDeclaredSizes } from '../../../dist/engine/assets/gltf/declared-sizes.js';
import { scratchFolder } from '../../scripts/scratch.js';
import { failure, seeded } from '../../support/common.js';
import { RED } from '../../support/stage.js';
import { fileOf, floats, paint, redSquare } from '../gltf-file.js';
import { setViewer } from '../viewer.js';

const PNG = await paint(16, 16, (x, y) => [x * 16, y * 16, (x * y) % 256])
  .png()
  .toBuffer();
const withImage = (image) => fileOf((file) => file.root({ mesh: file.textured(file.map(image)) }));

function changed(change) {
  const file = redSquare();
  change(file.json, file);
  return file.glb();
}

/** The error must name the file, and then the cause. */
async function expectRefusal(bytes, code, cause, others = {}) {
  const path = join(scratchFolder({ 'bad model.glb': bytes, ...others }), 'bad model.glb');
  await expect(setViewer().load(path)).rejects.toEqual(failure(code, new RegExp(`bad model\\.glb: .*${cause.source}`)));
}

describe('a broken file', () => {
  test.each([
    ['empty', Buffer.alloc(0), /empty/],
    ['an image', PNG, /neither a GLB nor JSON/],
    ['a truncated GLB', redSquare().glb().subarray(0, -5), /truncated: it needs \d+ bytes/],
    ['truncated JSON', redSquare().gltf().subarray(0, -5), /truncated/],
    ['a truncated image', withImage(PNG.subarray(0, -60)).glb(), /images\[0\] is damaged or truncated/],
    ['an SVG image', withImage(Buffer.from('<svg width="8" height="8"></svg>')).glb(), /images\[0\] is not a PNG/],
    [
      'a vertex index out of range',
      changed((json, file) => {
        json.meshes[0].primitives[0].indices = file.accessor(Uint8Array.of(0, 1, 4), 1);
      }),
      /index 4, out of range for its 4 vertices/,
    ],
    [
      'a sparse index out of range',
      changed((json, file) => {
        const indices = { bufferView: file.view(Uint16Array.of(9, 3, 4)), byteOffset: 2, componentType: 5123 };
        json.accessors[0].sparse = { count: 2, indices, values: { bufferView: 0 } };
      }),
      /accessors\[0\]\.sparse has the index 4, out of range for its 4 elements/,
    ],
    [
      'a Draco attribute with no accessor',
      changed((json) => {
        const draco = { bufferView: 0, attributes: { COLOR_0: 0 } };
        json.meshes[0].primitives[0].extensions = { KHR_draco_mesh_compression: draco };
      }),
      /attributes\["COLOR_0"\] must be .* but is missing/,
    ],
    ['a mesh index out of range', redSquare({ mesh: 3 }).glb(), /nodes\[0\]\.mesh is 3, out of range/],
    [
      'an accessor past its view',
      changed((json) => {
        json.accessors[1].count = 5;
      }),
      /accessors\[1\] ends at byte 60 of the 48/,
    ],
    [
      'a position that is NaN',
      changed((json, file) => {
        json.meshes[0].primitives[0].attributes.POSITION = file.accessor(floats(Array(12).fill(Number.NaN)), 3);
      }),
      /POSITION .* NaN/,
    ],
    ['a field of the wrong type', redSquare({ scale: '2' }).glb(), /nodes\[0\]\.scale must be 3 numbers/],
    ['a node that is its own child', redSquare({ children: [0] }).glb(), /cycle/],
    ['a cycle outside the scene', changed((json) => json.nodes.push({ children: [2] }, { children: [1] })), /cycle/],
    [
      'keys that go backwards',
      changed((_, file) =>
        file.animation('', {
          node: 0,
          path: 'scale',
          times: [1, 0],
          values: [
            [1, 1, 1],
            [2, 2, 2],
          ],
        }),
      ),
      /go backwards/,
    ],
  ])('%s', (_, bytes, cause) => expectRefusal(bytes, 'BAD_MODEL', cause));

  test('a missing or short buffer, a missing image and a missing model', async () => {
    const file = redSquare();
    await expectRefusal(file.gltf('data.bin'), 'READ_FAILED', /buffers\[0\] \("data.bin"\) does not exist/);
    await expectRefusal(file.gltf('data.bin'), 'BAD_MODEL', /"data.bin"\) is truncated/, {
      'data.bin': file.binary.subarray(4),
    });
    await expectRefusal(withImage('wood.png').glb(), 'READ_FAILED', /"wood.png"\) does not exist/);
    await expect(setViewer().load('no such.glb')).rejects.toEqual(failure('READ_FAILED', /no such\.glb/));
  });

  test.each([
    [{ extensionsRequired: ['MSFT_texture_dds'] }, /requires "MSFT_texture_dds"/],
    [{ asset: { version: '1.0' } }, /glTF "1.0"/],
    [{ asset: { version: '2.1', minVersion: '2.1' } }, /minVersion is "2.1"/],
  ])('%j is refused by name', (fields, cause) =>
    expectRefusal(
      changed((json) => Object.assign(json, fields)),
      'UNSUPPORTED_MODEL',
      cause,
    ),
  );

  test('whichever value is spoilt, a file loads and shows or is refused in words of its own', async () => {
    const { load, scene, look } = setViewer();
    const build = () => {
      const file = withImage(PNG);
      file.root({
        camera: file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 1 } }),
        children: [file.add('nodes', { mesh: 0, scale: [1, 2, 3] })],
      });
      file.animation('a', {
        node: 0,
        path: 'translation',
        times: [0, 1],
        values: [
          [0, 0, 0],
          [1, 1, 1],
        ],
      });
      return file;
    };
    const placesIn = (value) =>
      Object.entries(value).flatMap(([key, each]) => [
        [value, key],
        ...(each && typeof each === 'object' ? placesIn(each) : []),
      ]);
    const spoilers = fc.constantFrom(undefined, null, -1, 0, 1, 2, 0.5, 1e30, 'x', [], {}, [[]], true);
    const property = fc.asyncProperty(fc.nat(placesIn(build().json).length - 1), spoilers, async (place, value) => {
      const file = build();
      const [owner, key] = placesIn(file.json)[place];
      owner[key] = value;
      const model = await load(file).catch((error) => {
        expect(error).toEqual(failure(expect.stringMatching(/_MODEL|LIMIT_EXCEEDED/)));
        expect(error.stack).not.toMatch(/TypeError|RangeError/);
      });
      model?.instantiate(scene).animate(0.5);
    });
    await fc.assert(property, { ...seeded, numRuns: 120 });
    await look();
  });
});

describe('past a limit', () => {
  function pngDeclaring(width, height) {
    const bytes = Buffer.from(PNG);
    bytes.writeUInt32BE(width, 16);
    bytes.writeUInt32BE(height, 20);
    bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
    return bytes;
  }
  const chain = (depth) =>
    changed((json) => {
      for (let node = 1; node < depth; node++) json.nodes[node - 1].children = [json.nodes.push({}) - 1];
    });

  test.each([
    ['a texture', withImage(pngDeclaring(60_000, 60_000)).glb(), /60,000 pixels along a side.*limit is 16,384/],
    [
      'all textures',
      fileOf((file) => {
        for (const _ of 'abcde') file.root({ mesh: file.textured(file.map(pngDeclaring(16_384, 16_384))) });
      }).glb(),
      /pixels in all of its textures/,
    ],
    [
      'vertices',
      changed((json) => Object.assign(json.accessors[0], { count: 4e9, bufferView: undefined })),
      /4,000,000,000 vertices.*limit is 25,000,000/,
    ],
    [
      'meshes with few enough vertices and indices, but not both,',
      changed((json) => {
        Object.assign(json.accessors[0], { count: 25e6, bufferView: undefined });
        json.meshes[0].primitives[0].indices =
          json.accessors.push({ type: 'SCALAR', componentType: 5125, count: 150e6 }) - 1;
      }),
      /1,500,000,000 bytes of meshes/,
    ],
    [
      'an accessor that nothing uses',
      changed((json) => json.accessors.push({ type: 'MAT4', componentType: 5126, count: 1e9 })),
      /bytes of accessors/,
    ],
    ['a buffer', changed((json) => Object.assign(json, { buffers: [{ byteLength: 1e12 }] })), /bytes in its files/],
    ['depth', chain(10_001), /levels of nodes, and the limit is 10,000/],
  ])('%s is refused with no large allocation', async (_, bytes, cause) => {
    const before = process.resourceUsage().maxRSS;
    await expectRefusal(bytes, 'LIMIT_EXCEEDED', cause);
    expect(process.resourceUsage().maxRSS - before, 'KiB added to the peak').toBeLessThan(200_000);
  });

  // Windows would write all the zeros.
  test.skipIf(process.platform === 'win32')('a file is refused by its size, unread', async () => {
    const path = join(scratchFolder({ 'huge.glb': '' }), 'huge.glb');
    truncateSync(path, 2_000_000_001);
    await expect(setViewer().load(path)).rejects.toEqual(failure('LIMIT_EXCEEDED', /huge.glb.*limit is 2,000,000,000/));
  });

  test('vertices that many primitives share are not counted for each', () => {
    const accessors = [
      { type: 'VEC3', componentType: 5126, count: 5e6 },
      { type: 'SCALAR', componentType: 5125, count: 3e6 },
    ];
    const primitives = Array(10).fill({ attributes: { POSITION: 0 }, indices: 1 });
    expect(() => checkDeclaredSizes({ accessors, meshes: [{ primitives }] })).not.toThrow();
    primitives.push({ attributes: { POSITION: 0 }, targets: Array(5).fill({ POSITION: 0 }) });
    expect(() => checkDeclaredSizes({ accessors, meshes: [{ primitives }] })).toThrow('33,000,000 vertices');
  });

  test('the deepest hierarchy that is allowed shows', async () => {
    expect((await setViewer().show(chain(10_000)))(0, 0)).toEqual(RED);
  });
});

describe('what a URI may reach', () => {
  const file = redSquare();

  test('nothing is fetched', async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(file.binary, () => requests++)).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    await expectRefusal(
      file.gltf(`http://127.0.0.1:${server.address().port}/data.bin`),
      'FORBIDDEN_URI',
      /nothing is fetched/,
    );
    expect(requests).toBe(0);
  });

  test("a file outside the model's folder is read only if its folder is allowed", async () => {
    const { load } = setViewer();
    const outer = scratchFolder({ 'data.bin': file.binary });
    const path = join(outer, 'data.bin');
    const folder = join(outer, 'model');
    for (const uri of ['../data.bin', '%2E%2E%2Fdata.bin', 'maps/../../data.bin', path, pathToFileURL(path).href]) {
      await expect(load(file.gltf(uri), { folder })).rejects.toEqual(failure('FORBIDDEN_URI', /outside/));
      expect((await load(file.gltf(uri), { folder, allowFolders: [outer] })).parts).toHaveLength(1);
    }
    await expect(load(file.gltf('data.bin'))).rejects.toEqual(failure('FORBIDDEN_URI', /came as bytes/));
  });

  test.skipIf(process.platform === 'win32')('a link does not lead out', async () => {
    const outer = scratchFolder({ 'data.bin': file.binary, 'model/a.gltf': file.gltf('link.bin') });
    symlinkSync('../data.bin', join(outer, 'model/link.bin'));
    await expect(setViewer().load(join(outer, 'model/a.gltf'))).rejects.toEqual(failure('FORBIDDEN_URI', /link/));
  });
});

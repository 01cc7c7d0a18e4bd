import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../scripts/scratch.js';
import { createStage, shareEngine, square } from '../support/flat-stage.js';
import { dot, MATTE, matteResponse, measure, unit, within } from '../support/photometer.js';
import { radianceFile } from '../support/radiance-file.js';

const shared = shareEngine();
const FACING = [0, 0, 1];

async function load(file) {
  const environment = await shared.engine.loadEnvironment(file);
  onTestFinished(() => environment.dispose());
  return environment;
}

const lookAlong = ({ camera }, lookAt, fov) =>
  Object.assign(camera, { position: [0, 0, 0], lookAt, projection: 'perspective', fov });

describe('a sun in an image', () => {
  const [WIDTH, SKY] = [256, 1];
  const TO_SUN = unit([1, 0.2, 1]);
  const SUN_NITS = [4096, 3072, 2048];

  /** An even sky with a disc in it, and the disc's illuminance in red. */
  function skyWith(degrees, nits) {
    let lux = 0;
    const file = radianceFile(WIDTH, WIDTH / 2, (x, y) => {
      const [polar, turn] = [(y + 0.5) / WIDTH, (x + 0.5) / WIDTH - 0.5].map((share) => share * 2 * Math.PI);
      const direction = [Math.sin(polar) * Math.sin(turn), Math.cos(polar), -Math.sin(polar) * Math.cos(turn)];
      if (dot(direction, TO_SUN) < Math.cos((degrees * Math.PI) / 180)) return [SKY, SKY, SKY];
      lux += (nits[0] - SKY) * Math.sin(polar) * ((2 * Math.PI) / WIDTH) ** 2;
      return nits;
    });
    return { file, lux };
  }
  const sunny = skyWith(2, SUN_NITS);
  const sunlight = sunny.lux * matteResponse(FACING, TO_SUN, FACING);

  /** A wall, whose middle is hidden from that sun by a square out of view. */
  function wallUnder(options) {
    const stage = createStage(shared.engine, options);
    stage.add(square(), MATTE);
    stage.add(square(), MATTE, { position: [3, 0.6, 3], scale: [0.4, 0.4, 1] });
    const read = async () => {
      const nits = await measure(shared.engine, stage, { effects: { shadows: { cascades: 1, size: 256 } } });
      return { middle: nits(8, 8), corner: nits(1, 1), blue: nits(1, 1, 2) };
    };
    return { scene: stage.scene, read };
  }

  test('casts a shadow, gives its light once, and follows the intensity and the rotation', async () => {
    const { scene, read } = wallUnder({ environment: await load(sunny.file) });
    const [middle, corner, blue] = [SKY, SKY + sunlight, SKY + sunlight / 2].map((nits) => within(nits, 0.03));
    expect(await read()).toEqual({ middle, corner, blue });
    // It is 45 degrees to the right of the wall's normal, and comes round to it.
    scene.set({ environmentIntensity: 3, environmentRotation: -45 });
    const turned = sunny.lux * matteResponse(FACING, unit([0, 0.2, Math.SQRT2]), FACING);
    expect((await read()).middle).toEqual(within(3 * (SKY + turned), 0.03));
  });

  test("adds to a scene's 16 directional lights, and the brighter sun casts", async () => {
    const { scene, read } = wallUnder({ environment: await load(sunny.file) });
    for (let light = 0; light < 16; light++)
      scene.addLight({ type: 'directional', direction: [0, 0, -1], intensity: 1 });
    const head = matteResponse(FACING, FACING, FACING);
    for (const illuminance of [sunny.lux / 2, sunny.lux * 2]) {
      scene.set({ sun: { direction: FACING, illuminance } });
      const all = SKY + sunlight + (16 + illuminance) * head;
      const middle = within(illuminance < sunny.lux ? all - sunlight : all, 0.03);
      expect(await read()).toMatchObject({ middle, corner: within(all, 0.03) });
    }
  });

  test('shows in the backdrop, and in a mirror only where it is not shadowed', async () => {
    const environment = await load(sunny.file);
    const sky = createStage(shared.engine, { environment });
    lookAlong(sky, TO_SUN, 1);
    const backdrop = await measure(shared.engine, sky, { size: [3, 3] });
    expect([0, 1, 2].map((part) => backdrop(1, 1, part))).toEqual(SUN_NITS.map((nits) => within(nits, 0.02)));

    const stage = createStage(shared.engine, { environment });
    stage.add(square(), { metallic: 1, roughness: 0 });
    stage.camera.position = [-5, -1, 5];
    const glint = async () => (await measure(shared.engine, stage))(8, 8);
    expect(await glint()).toBeGreaterThan(1000);
    stage.add(square(), MATTE, { position: [2, 0.4, 2] });
    expect(await glint()).toBeLessThan(4 * SKY);
  });

  test.each([
    ['wide', 25, [64, 64, 64]],
    ['faint', 2, [64, 64, 64]],
  ])('is not a source that is %s', async (_, degrees, nits) => {
    const { middle, corner } = await wallUnder({ environment: await load(skyWith(degrees, nits).file) }).read();
    expect(middle).toEqual(within(corner, 0.005));
  });
});

test('a backdrop 8,192 texels wide shows single texels in full, and their mean from afar', async () => {
  const file = radianceFile(8192, 2, (x) => (x % 2 ? [40, 40, 40] : [0, 0, 0]));
  const stage = createStage(shared.engine, { environment: await load(file) });
  const rowAt = async (texelsPerPixel) => {
    lookAlong(stage, [0, 0, -1], (16 * texelsPerPixel * 360) / 8192);
    const nits = await measure(shared.engine, stage);
    return Array.from({ length: 16 }, (_, x) => nits(x, 8));
  };
  expect((await rowAt(1)).map((nits) => Math.round(nits / 4))).toEqual(
    Array.from({ length: 16 }, (_, x) => (x % 2) * 10),
  );
  for (const texelsPerPixel of [2, 8]) expect(await rowAt(texelsPerPixel)).toEqual(Array(16).fill(within(20, 0.02)));
});

test('a .hdr file with flat pixels is read, and one whose run leaves its row is refused', async () => {
  const file = (...pixels) => Uint8Array.from([...Buffer.from('#?RADIANCE\n\n-Y 1 +X 2\n'), ...pixels]);
  const stage = createStage(shared.engine, { environment: await load(file(160, 80, 0, 134, 160, 80, 0, 134)) });
  const nits = await measure(shared.engine, stage);
  expect([nits(8, 8), nits(8, 8, 1), nits(8, 8, 2)]).toEqual([within(40), within(20), 0]);
  await expect(shared.engine.loadEnvironment(file(2, 2, 0, 2, 131, 1))).rejects.toThrow(/damaged/);
});

// Windows would write all the zeros.
test.skipIf(process.platform === 'win32')('a file of over 2 GiB is refused only by a limit, and unread', async () => {
  const path = join(scratchFolder({ 'huge.hdr': '#?RADIANCE\n\n-Y 16385 +X 32768\n' }), 'huge.hdr');
  truncateSync(path, 2 ** 32);
  await expect(shared.engine.loadEnvironment(path)).rejects.toThrow('32768x16385, and the limit is 536870912 pixels');
  truncateSync(path, 2 ** 32 + 1);
  await expect(shared.engine.loadEnvironment(path)).rejects.toThrow('4294967297 bytes, and the limit is 4294967296');
});

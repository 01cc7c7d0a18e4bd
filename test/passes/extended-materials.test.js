// Each lobe, against the formulas of its KHR_materials specification, or in a white furnace.
import { describe, expect, test } from 'vitest';
import { describeVariant } from '../../dist/engine/renderer/passes/draws/mesh-pass.js';
import { extendedLighting } from '../../dist/engine/renderer/passes/extended/extended.js';
import { forwardPasses } from '../../dist/engine/renderer/passes/forward/forward.js';
import { Feature } from '../../dist/engine/resources/draw-features.js';
import { GltfFile, paint } from '../assets/gltf-file.js';
import { ktx2Of, texelsOf } from '../assets/ktx2-file.js';
import { failure } from '../support/common.js';
import { createStage, everyCorner, facing, lookAt, shareEngine, square } from '../support/flat-stage.js';
import { measure, unit, WHITE_NITS, within } from '../support/photometer.js';

const shared = shareEngine();
const TO_EYE = [0, 0, 1];
const BLACK = [0, 0, 0];
const FURNACE = { environment: [1, 1, 1] };
const sunFrom = (direction) => ({ sun: { direction, illuminance: 1, castShadow: false } });
const near = (values, tolerance = 0.01) => values.map((value) => expect.closeTo(value, -Math.log10(2 * tolerance)));
const grey = (value, tolerance) => near([value, value, value], tolerance);
const leaning = (cosine) => square({ normals: everyCorner(Math.sqrt(1 - cosine ** 2), 0, cosine) });

/** The colour of a pixel in the middle row, in nits. */
async function nitsOf(stage, x = 8) {
  // A still waits for the textures.
  await stage.look();
  const at = await measure(shared.engine, stage);
  return [0, 1, 2].map((channel) => at(x, 8, channel));
}

/** `material` may be a function of what makes a linear texture of one texel. */
function shade(sceneOptions, material, mesh = square()) {
  const stage = createStage(shared.engine, sceneOptions);
  stage.add(mesh, typeof material === 'function' ? material((texel) => stage.flat(texel, 'linear')) : material);
  return nitsOf(stage);
}

// Its first tests compile the pipelines.
describe('in a white furnace', { timeout: 180_000 }, () => {
  test.each([
    { ior: 2.4 },
    { specularIntensity: 0.3 },
    { clearcoat: 1, clearcoatRoughness: 0.3 },
    { sheenColor: [1, 1, 1], sheenRoughness: 0.6 },
    { anisotropy: 1, metallic: 1 },
    { diffuseTransmission: 0.6 },
    { transmission: 0.7 },
  ])('a white material with %o neither gains nor loses light', async (material) => {
    expect(await shade(FURNACE, { roughness: 0.4, ...material }, leaning(0.4))).toEqual(grey(1, 0.015));
  });

  /** The integral of glTF's specular BRDF, over GGX's distribution of facets. */
  function albedoOf(f0, roughness, NoV) {
    const [alpha, steps] = [roughness ** 2, 200];
    const masking = (cosine) => Math.sqrt(alpha ** 2 + (1 - alpha ** 2) * cosine ** 2);
    let sum = 0;
    for (let at = 0; at < steps ** 2; at++) {
      const [share, turn] = [((at % steps) + 0.5) / steps, (Math.PI * (Math.floor(at / steps) + 0.5)) / steps];
      const NoH = Math.sqrt((1 - share) / (1 - share + share * alpha ** 2));
      const VoH = NoV * NoH + Math.sqrt((1 - NoV ** 2) * (1 - NoH ** 2)) * Math.cos(turn);
      const NoL = Math.max(2 * VoH * NoH - NoV, 0);
      const fresnel = f0 + (1 - f0) * (1 - VoH) ** 5;
      sum += (2 * fresnel * NoL * VoH) / (NoH * (NoL * masking(NoV) + NoV * masking(NoL)));
    }
    return sum / steps ** 2;
  }

  test.each([
    [0.05, 1],
    [0.2, 0.2],
    [0.45, 0.7],
    [0.6, 0.2],
    [1, 0.3],
  ])(
    'at a roughness of %f and a cosine of %f, a black dielectric reflects the integral of its BRDF',
    async (roughness, cosine) => {
      const nits = await shade(FURNACE, { baseColor: BLACK, roughness }, leaning(cosine));
      expect(nits[0]).toEqual(within(albedoOf(0.04, roughness, cosine), 0.08));
    },
  );

  test('a coat reflects by its Fresnel term and its map, and dims the emission by as much', async () => {
    const coat = 0.2 * (0.04 + 0.96 * 0.7 ** 5);
    const base = { baseColor: BLACK, specularIntensity: 0, emissive: [0, 0, WHITE_NITS], clearcoat: 1 };
    const nits = await shade(FURNACE, (flat) => ({ ...base, clearcoatMap: flat([51, 0, 0]) }), leaning(0.3));
    expect(nits).toEqual(near([coat, coat, coat + WHITE_NITS * (1 - coat)], 0.003));
  });

  test('a film a quarter of a green wave thick cancels green, and one twice as thick does not', async () => {
    const iridescenceIor = Math.sqrt(1.5);
    const film = {
      baseColor: BLACK,
      iridescence: 1,
      iridescenceIor,
      iridescenceThicknessRange: [0, 275 / iridescenceIor],
    };
    const quarter = await shade(FURNACE, (flat) => ({ ...film, iridescenceThicknessMap: flat([0, 128, 0]) }));
    expect([quarter[1], (await shade(FURNACE, film))[1]]).toEqual(near([0, 0.04], 0.004));
  });
});

describe('under a light', () => {
  const peakOf = (alphaX, alphaY = alphaX) => 1 / (4 * Math.PI * alphaX * alphaY);

  test('the index, the specular colour and the intensity set the reflectance', async () => {
    const material = (flat) => ({
      baseColor: BLACK,
      roughness: 0.5,
      ior: 2,
      specularColor: [1, 0.5, 18],
      specularIntensityMap: flat([0, 0, 0, 102]),
    });
    const expected = [1 / 9, 1 / 18, 1].map((f0) => within(0.4 * f0 * peakOf(0.25)));
    expect(await shade(sunFrom(TO_EYE), material)).toEqual(expected);
  });

  test('a coat has a highlight of its own, which the base normal map leaves alone', async () => {
    const coat = { baseColor: BLACK, specularIntensity: 0, clearcoat: 1, clearcoatRoughness: 0.5 };
    const bent = (name) => shade(sunFrom(TO_EYE), (flat) => ({ ...coat, [name]: flat([200, 128, 230]) }));
    expect((await bent('normalMap'))[0]).toEqual(within(0.04 * peakOf(0.25)));
    expect((await bent('clearcoatNormalMap'))[0]).toBeLessThan(0.004 * peakOf(0.25));
  });

  test('sheen is the Charlie lobe', async () => {
    const toLight = unit([3, 0, 1]);
    // At a roughness of 1.
    const exponent = (x) => 21.5473 / (1 + 3.82987 * x ** 0.19823) - 1.9776 * x - 4.32054;
    const lambda = (x) => Math.exp(x < 0.5 ? exponent(x) : 2 * exponent(0.5) - exponent(1 - x));
    const distribution = (3 * Math.sqrt((1 - toLight[2]) / 2)) / (2 * Math.PI);
    const cloth = { baseColor: BLACK, specularIntensity: 0, sheenColor: [1, 0.5, 0], sheenRoughness: 1 };
    const expected = distribution / (4 * (1 + lambda(1) + lambda(toLight[2])));
    expect(await shade(sunFrom(toLight), cloth)).toEqual([within(expected), within(expected / 2), 0]);
  });

  test('anisotropy widens the highlight along the direction that its rotation and its map give', async () => {
    const [toLight, along, across] = [unit([1, 1, 2]), 0.25 + 0.75 * 0.8 ** 2, 0.25];
    const halfway = unit(toLight.map((part, axis) => part + TO_EYE[axis]));
    const expected = (alpha) => {
      const spread = (1 - halfway[2] ** 2) / alpha ** 2 + halfway[2] ** 2;
      const masking = toLight[2] + Math.sqrt(alpha ** 2 * (1 - toLight[2] ** 2) + toLight[2] ** 2);
      return within((2 * peakOf(along, across) * toLight[2]) / (spread ** 2 * masking), 0.02);
    };
    const metal = { metallic: 1, roughness: 0.5, anisotropy: 0.8, anisotropyRotation: Math.PI / 4 };
    expect((await shade(sunFrom(toLight), metal))[0]).toEqual(expected(along));
    const turned = (flat) => ({ ...metal, anisotropyMap: flat([128, 255, 255]) });
    expect((await shade(sunFrom(toLight), turned))[0]).toEqual(expected(across));
  });

  test('a lamp behind a leaf shines through it', async () => {
    const stage = createStage(shared.engine);
    const leaf = { specularIntensity: 0, diffuseTransmission: 0.5, diffuseTransmissionColor: [1, 0.5, 0] };
    stage.add(square(), leaf);
    stage.scene.addLight({
      type: 'point',
      position: [1 / 16, -1 / 16, -2],
      intensity: 4,
      range: 50,
      castShadow: false,
    });
    expect(await nitsOf(stage)).toEqual([within(0.5 / Math.PI), within(0.25 / Math.PI), 0]);
  });

  test('a file with specular and glossiness ignores its fallback', async () => {
    const file = new GltfFile();
    const name = 'KHR_materials_pbrSpecularGlossiness';
    const own = { diffuseFactor: [0, 0.5, 0, 1], specularFactor: [0.6, 0, 0.2], glossinessFactor: 0.5 };
    file.use(name);
    const material = file.add('materials', {
      pbrMetallicRoughness: { roughnessFactor: 1 },
      extensions: { [name]: own },
    });
    file.root({ mesh: file.square({ material }) });
    const [stage, model] = [createStage(shared.engine, sunFrom(TO_EYE)), await shared.engine.loadModel(file.glb())];
    model.instantiate(stage.scene);
    expect(model.warnings).toEqual([]);
    expect(await nitsOf(stage)).toEqual(
      [0.6 * peakOf(0.25), 0.2 / Math.PI, 0.2 * peakOf(0.25)].map((each) => within(each)),
    );

    own.diffuseTexture = { index: file.add('textures', {}) };
    expect((await shared.engine.loadModel(file.glb())).warnings).toEqual([expect.stringContaining('left out')]);
    own.glossinessFactor = 'high';
    await expect(shared.engine.loadModel(file.glb())).rejects.toEqual(
      failure('BAD_MODEL', /glossinessFactor must be a number/),
    );
  });

  test('a glossiness map takes from one minus the roughness', async () => {
    const metal = (flat) => ({ metallic: 1, roughness: 0.25, glossinessMap: flat([0, 0, 0, 170]) });
    expect((await shade(sunFrom(TO_EYE), metal))[0]).toEqual(within(peakOf(0.25)));
  });
});

describe('glass', () => {
  const GLASS = { transmission: 1, roughness: 0, specularIntensity: 0 };

  /** A wall behind the glass gives 1 nit to the right of `edge`. */
  function stageWith(edge, ...panes) {
    const stage = createStage(shared.engine);
    stage.add(square(), { baseColor: BLACK, emissive: [1, 1, 1] }, { position: [edge + 2, 0, -2], scale: [2, 2, 2] });
    for (const [z, [mesh, material]] of panes.entries())
      stage.add(mesh, { ...GLASS, ...material }, { position: [0, 0, z] });
    return stage;
  }

  test('tints what is behind it, other glass too, and absorbs by its thickness', async () => {
    const solid = { thickness: 0.5, attenuationDistance: 0.25, attenuationColor: [1, 0.5, 0.9] };
    const stage = stageWith(-1, [square(), { baseColor: [0.5, 1, 1], emissive: [0, 1, 0] }], [square(), solid]);
    expect(await nitsOf(stage)).toEqual(near([0.5, 2 * 0.25, 0.81]));
  });

  test("shifts it by Snell's law, and blue more than red", async () => {
    const [ior, dispersion, incidence] = [1.5, 4, Math.acos(0.6)];
    // In pixels, to the left, for a thickness of 1.
    const shiftFor = (index) => 8 * Math.sin(incidence - Math.asin(Math.sin(incidence) / index));
    const expected = [-1, 0, 1].map((side) => 3 - shiftFor(ior + side * (ior - 1) * 0.025 * dispersion));
    const stage = stageWith(0, [leaning(0.6), { ior, dispersion, thickness: 1 }]);
    expect(await nitsOf(stage, 10)).toEqual(near(expected, 0.03));
  });

  test('blurs it when it is rough, unless its index is 1', async () => {
    const leak = async (ior) => (await nitsOf(stageWith(0, [square(), { roughness: 1, ior }]), 7))[0];
    expect(await leak(1.5)).toEqual(expect.closeTo(0.35, 0.5));
    expect(await leak(1)).toBe(0);
  });

  test.each([
    ['other glass', { ...GLASS, baseColor: BLACK }],
    ['a blended surface', { baseColor: BLACK, specularIntensity: 0, alphaMode: 'blend' }],
  ])('shifts and blurs %s', async (_, dark) => {
    const seenThrough = (pane, x) => {
      const stage = stageWith(-1, pane);
      stage.add(square(), dark, { position: [-1, 0, -1] });
      return nitsOf(stage, x);
    };
    const shift = 8 * Math.sin(Math.acos(0.6) - Math.asin(0.8 / 1.5));
    expect(await seenThrough([leaning(0.6), { thickness: 1 }], 10)).toEqual(grey(3 - shift, 0.03));
    expect(await seenThrough([square(), { roughness: 1 }], 7)).toEqual(grey(0.35, 0.15));
  });

  test.each(['sun', 'spot', 'point'])('tints the light of a %s, and only behind it', async (type) => {
    const stage = createStage(shared.engine, type === 'sun' ? { sun: { direction: [3, 0, 2], illuminance: 1 } } : {});
    const cone = type === 'spot' ? { direction: [-3, 0, -2], cone: [20, 25] } : {};
    if (type !== 'sun') stage.scene.addLight({ type, position: [6, 0, 4], intensity: 50, range: 50, ...cone });
    stage.add(square(), { specularIntensity: 0 });
    const open = await nitsOf(stage);
    if (type === 'sun') expect(open[0]).toEqual(within(unit([3, 0, 2])[2] / Math.PI));
    const sharesOf = async () => (await nitsOf(stage)).map((nits, channel) => nits / open[channel]);
    const absorbing = { thickness: 0.5, attenuationDistance: 0.25, attenuationColor: [1, 0.5, 1] };
    const pane = { ...GLASS, ...absorbing, specularIntensity: 1, baseColor: [1, 1, 0.5] };
    stage.add(square(), pane, { position: [3, 0, 2] });
    // This one is behind the floor.
    stage.add(square(), { ...GLASS, baseColor: BLACK }, { position: [-3, 0, -2], scale: [3, 3, 3] });
    const entering = 0.96 * (1 - (1 - unit([3, 0, 2])[2]) ** 5);
    expect(await sharesOf()).toEqual(near([entering, entering / 4, entering / 2]));
    const veil = stage.add(square(), { alphaMode: 'blend', opacity: 0.6 }, { position: [4.5, 0, 3] });
    expect((await sharesOf())[0]).toEqual(within(0.4 * entering, 0.03));
    veil.set({ castShadow: false });
    expect((await sharesOf())[0]).toEqual(within(entering));
  });

  test('lets a transparent background through, and tints a plain one', async () => {
    const stage = createStage(shared.engine, { background: 'transparent' });
    stage.add(square(), { ...GLASS, baseColor: [0.6, 0.6, 0.6] });
    expect((await stage.look('lit'))(0, 0, 4)).toEqual(near([0, 0, 0, 102], 1.5));
    stage.scene.set({ background: [1, 1, 1] });
    stage.add(square(), { ...GLASS, baseColor: [1, 0, 0] }, { position: [0, 0, 1] });
    expect((await stage.look('lit'))()).toEqual(near([203, 0, 0], 1.5));
  });
});

describe("a file's maps multiply their factors, each by its own channels and in its own colour space", () => {
  const TEXEL = [51, 102, 153, 204];
  const [red, green, blue, alpha] = TEXEL.map((byte) => byte / 255);
  const color = [red, green, blue].map((value) => ((value + 0.055) / 1.055) ** 2.4);
  const LIGHT = { environment: [0.1, 0.1, 0.1], ...sunFrom([1.6, 0.3, 0.1]) };
  const DARK = { baseColor: [0.02, 0.02, 0.02], roughness: 0.5 };
  const glass = { transmission: { transmissionFactor: 1 } };

  // An extension, its factors, its maps, and the options that come to the same.
  test.each([
    ['specular', {}, ['specular', 'specularColor'], { specularIntensity: alpha, specularColor: color }],
    [
      'clearcoat',
      { clearcoatFactor: 1, clearcoatRoughnessFactor: 1 },
      ['clearcoat', 'clearcoatRoughness'],
      { clearcoat: red, clearcoatRoughness: green },
    ],
    [
      'sheen',
      { sheenColorFactor: [1, 1, 1], sheenRoughnessFactor: 0.5 },
      ['sheenColor', 'sheenRoughness'],
      { sheenColor: color, sheenRoughness: 0.5 * alpha },
    ],
    [
      'anisotropy',
      { anisotropyStrength: 1, anisotropyRotation: 1 },
      ['anisotropy'],
      { anisotropy: blue, anisotropyRotation: 1 + Math.atan2(2 * green - 1, 2 * red - 1) },
    ],
    [
      'iridescence',
      { iridescenceFactor: 1, iridescenceIor: 2, iridescenceThicknessMinimum: 200 },
      ['iridescence', 'iridescenceThickness'],
      { iridescence: red, iridescenceIor: 2, iridescenceThicknessRange: [0, 200 + 200 * green] },
    ],
    [
      'diffuse_transmission',
      { diffuseTransmissionFactor: 1 },
      ['diffuseTransmission', 'diffuseTransmissionColor'],
      { diffuseTransmission: alpha, diffuseTransmissionColor: color },
    ],
    ['transmission', glass.transmission, ['transmission'], { transmission: red }],
    [
      'volume',
      { thicknessFactor: 1, attenuationDistance: 0.5, attenuationColor: [0.1, 0.5, 1] },
      ['thickness'],
      { transmission: 1, thickness: green, attenuationDistance: 0.5, attenuationColor: [0.1, 0.5, 1] },
    ],
  ])('%s', async (name, factors, maps, options) => {
    const file = new GltfFile();
    const image = paint(1, 1, () => TEXEL).png();
    const map = file.map(await image.toBuffer());
    const own = { ...factors, ...Object.fromEntries(maps.map((slot) => [`${slot}Texture`, map])) };
    const lobes = Object.entries({ ...(name === 'volume' && glass), [name]: own });
    const extensions = Object.fromEntries(lobes.map(([lobe, fields]) => [`KHR_materials_${lobe}`, fields]));
    file.use(...Object.keys(extensions));
    const base = options.transmission ? { ...DARK, baseColor: [1, 1, 1] } : DARK;
    const pbr = { baseColorFactor: [...base.baseColor, 1], roughnessFactor: base.roughness };
    file.root({ name: 'square', mesh: file.square({ material: file.material(pbr, { extensions }) }) });
    const instance = (await shared.engine.loadModel(file.glb())).instantiate(createStage(shared.engine).scene);
    // The sun's highlight would outshine the sheen.
    const light = name === 'sheen' ? FURNACE : LIGHT;
    const expected = await shade(light, { ...base, ...options }, leaning(0.7));
    expect(await shade(light, instance.find('square').material, leaning(0.7))).toEqual(
      expected.map((nits) => within(nits, 0.02)),
    );
  });
});

test("a still's samples each filter a map over their own share of the pixel", async () => {
  const colors = [
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
  ];
  const mips = colors.map((color, mip) => texelsOf(64 >> mip, 64 >> mip, () => color));
  const stage = createStage(shared.engine);
  const baseColorMap = await shared.engine.loadTexture(ktx2Of('R8G8B8_SRGB', 64, 64, mips));
  stage.add(square(), { baseColorMap, unlit: true });
  for (const [mip, antiAliasing] of [{ frames: 16 }, { frames: 4 }, false].entries()) {
    const at = await stage.look('lit', { effects: { ...stage.shot.effects, antiAliasing } });
    expect(at()).toEqual(near(colors[mip], 20));
  }
});

test('a material can gain and lose lobes, and gives back its rows', async () => {
  const { engine } = shared;
  const rows = engine.library.materials.count;
  const [stage, material] = [createStage(engine, FURNACE), engine.createMaterial({ baseColor: BLACK })];
  stage.add(square(), material);
  const standard = await nitsOf(stage);
  material.set({ specularIntensity: 0 });
  expect(await nitsOf(stage)).toEqual(BLACK);
  material.set({ specularIntensity: 1 });
  expect(await nitsOf(stage)).toEqual(standard);
  material.dispose();
  expect(engine.library.materials.count).toBe(rows);
});

describe("a scene pays for the engine's glass", () => {
  const RED_GLASS = { transmission: 1, roughness: 0, baseColor: [1, 0, 0] };
  const costOf = async ({ shot }) => {
    const { passMs, transientBytes } = await (await shared.engine.frame(shot)).done;
    return { passes: Object.keys(passMs), transientBytes };
  };

  test('not while only another scene has it', async () => {
    const [plain, other] = [createStage(shared.engine, FURNACE), createStage(shared.engine, FURNACE)];
    for (const stage of [plain, other]) stage.add(square());
    for (const material of [RED_GLASS, { clearcoat: 1 }]) other.add(square(), material);
    const [own, others] = [await costOf(plain), await costOf(other)];
    for (const pass of [/forward|blend/, /extended/]) {
      expect(others.passes).toContainEqual(expect.stringMatching(pass));
      expect(own.passes).not.toContainEqual(expect.stringMatching(pass));
    }
    expect(own.transientBytes).toBeLessThan(others.transientBytes);
  });

  const system = new URL('../support/jobs/set-material.js', import.meta.url);
  test.each(
    Object.entries({
      'scene.add': ({ scene, mesh, glass }) => scene.add({ mesh, material: glass }),
      'object.set': ({ scene, mesh, glass }) => {
        const object = scene.add({ mesh, visible: false });
        return () => object.set({ material: glass, visible: true });
      },
      'material.set': ({ scene, mesh }) => {
        const material = shared.engine.createMaterial();
        scene.add({ mesh, material });
        return () => material.set(RED_GLASS);
      },
      'group.spawn': ({ scene, mesh, glass }) => scene.createGroup().spawn({ mesh, material: glass }),
      'group.set': ({ scene, mesh, glass }) => {
        const group = scene.createGroup();
        const row = group.spawn({ mesh });
        return () => group.set(row, { material: glass });
      },
      "a group's part": ({ scene, mesh, glass }) => scene.createGroup({ parts: [{ mesh, material: glass }] }).spawn({}),
      'a system': ({ scene, mesh, glass }) => {
        const group = scene.createGroup();
        group.spawn({ mesh });
        return () => group.addSystem(system, { writes: ['material'], params: glass.index });
      },
    }),
  )('from the first frame after %s', async (_, prepare) => {
    const { engine } = shared;
    const { scene, frame } = createStage(engine, FURNACE);
    const given = { scene, mesh: engine.createMesh(square()), glass: engine.createMaterial(RED_GLASS) };
    await frame({ view: 'lit' });
    const change = prepare(given);
    if (typeof change === 'function') {
      await frame({ view: 'lit' });
      change();
    }
    const [red, green] = (await frame({ view: 'lit' }))();
    expect([red > 200, green < 80]).toEqual([true, true]);
  });
});

test('the pipelines that bind the most, those of posed meshes, are within the limits', async () => {
  const features = Feature.detailed | Feature.wide | Feature.posed;
  const glass = features | Feature.extended | Feature.transmissive | Feature.masked;
  for (const desc of [
    describeVariant(extendedLighting, undefined, features),
    describeVariant(forwardPasses.shading, undefined, glass),
  ])
    shared.engine.loop.destroy(await shared.engine.loop.createPipeline(desc));
});

test.each([
  [{ ior: 0.5 }, /ior must be at least 1/],
  [{ clearcoat: 2 }, /clearcoat must be from 0 to 1/],
  [{ thickness: Number.POSITIVE_INFINITY }, /thickness must be a finite number/],
  [{ iridescenceThicknessRange: 400 }, /iridescenceThicknessRange must be 2 finite numbers/],
  [{ sheenColorMap: 'velvet.png' }, /sheenColorMap must be a texture/],
])('%o is refused', (options, message) => {
  expect(() => shared.engine.createMaterial(options)).toThrow(failure('BAD_ARGUMENT', message));
});

test.each([
  [{ rotation: Math.PI / 2 }, [0.6, 0, 0.8]],
  [{ scale: [1, -1] }, [0, -0.6, 0.8]],
])("a mesh's tangents follow the normal map's %o", async (transform, normal) => {
  const texture = createStage(shared.engine).flat([128, 204, 230], 'linear');
  const mesh = square({ tangents: everyCorner(1, 0, 0, 1) });
  expect((await lookAt(shared.engine, 'normal', mesh, { normalMap: { texture, ...transform } }))()).toEqual(
    facing(...normal),
  );
});

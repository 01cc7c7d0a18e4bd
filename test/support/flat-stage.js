import { createEngine, createImage } from 'frameplan';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { expectValidation } from './validation.js';

export const BLUE = [0, 0, 255];
export const SIZE = 16;

/** Leaves each pixel of a lit picture as the lights alone make it. */
const PLAIN = Object.fromEntries(
  [
    'ambientOcclusion',
    'bouncedLight',
    'reflections',
    'volumetricFog',
    'antiAliasing',
    'bloom',
    'toneMap',
    'dither',
  ].map((name) => [name, false]),
);

/** One validated engine for a whole file, in `.engine`. */
export function shareEngine(options = {}) {
  const shared = {};
  beforeAll(async () => {
    shared.engine = await createEngine({ workers: 2, validate: true, ...options });
    expectValidation(shared.engine.loop.device);
  });
  afterAll(() => shared.engine.dispose());
  return shared;
}

/** A square that faces +z and fills the stage, with the whole of a texture upright on it. */
export const square = (more = {}) => ({
  positions: Float32Array.of(-1, 1, 0, 1, 1, 0, -1, -1, 0, 1, -1, 0),
  normals: everyCorner(0, 0, 1),
  uvs: Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1),
  indices: Uint16Array.of(0, 2, 1, 1, 2, 3),
  ...more,
});

export const everyCorner = (...values) => Float32Array.from([values, values, values, values].flat());

/** `texelAt` gives RGB or RGBA bytes. */
export function paint(width, height, texelAt, colorSpace = undefined) {
  const pixels = new Uint8Array(width * height * 4).fill(255);
  for (let at = 0; at < width * height; at++) pixels.set(texelAt(at % width, Math.floor(at / width)), at * 4);
  return createImage({ width, height, pixels, colorSpace });
}

export const toSrgb = (value) => 255 * (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);

/** Matches bytes that are each within `tolerance` of those given. */
export const near = (bytes, tolerance = 1.5) => bytes.map((byte) => expect.closeTo(byte, -Math.log10(2 * tolerance)));

/** How the `normal` view shows a direction. */
export const facing = (...direction) =>
  near(
    direction.map((part) => (part / Math.hypot(...direction) + 1) * 127.5),
    2.5,
  );

/** A scene seen along -z, with x and y from -1 to 1. A picture is a function from a place to its RGB, or RGBA. */
export function createStage(engine, sceneOptions = {}) {
  const scene = engine.createScene({ environment: [0, 0, 0], ...sceneOptions });
  onTestFinished(() => scene.dispose());
  const camera = scene.addCamera({ position: [0, 0, 5], projection: 'orthographic', height: 2, far: 10, ev100: 0 });
  const shot = { scene, camera, size: [SIZE, SIZE], quality: 'low', effects: PLAIN };
  const sampler = ({ pixels }) => {
    const at = (x = 0, y = 0, channels = 3) => {
      const first = (Math.floor(((1 - y) * SIZE) / 2) * SIZE + Math.floor(((x + 1) * SIZE) / 2)) * 4;
      return [...pixels.subarray(first, first + channels)];
    };
    return Object.assign(at, { pixels });
  };
  return {
    scene,
    camera,
    shot,
    /** Takes a mesh or its data, and a material or its options. Returns the object. */
    add: (mesh, material = {}, values = {}) =>
      scene.add({
        mesh: mesh.positions || mesh.isPrepared ? engine.createMesh(mesh) : mesh,
        material: material.set ? material : engine.createMaterial(material),
        ...values,
      }),
    /** A texture of one texel. */
    flat: (texel, colorSpace) => engine.createTexture(paint(1, 1, () => texel, colorSpace)),
    look: async (view = 'albedo', options = {}) => sampler(await engine.render({ ...shot, view, ...options })),
    frame: async (options = {}) =>
      sampler(await (await engine.frame({ ...shot, view: 'albedo', readback: true, ...options })).picture),
  };
}

/** The picture that one object makes. */
export function lookAt(engine, view, ...object) {
  const stage = createStage(engine);
  stage.add(...object);
  return stage.look(view);
}

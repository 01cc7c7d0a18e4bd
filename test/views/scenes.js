// Scenes and picture helpers for the tests of views.
import { createHash } from 'node:crypto';
import { shapes } from 'frameplan';
import { onTestFinished } from 'vitest';
import { createStage, paint, square } from '../support/flat-stage.js';

export const [CLEAR, BLACK, WHITE, RED, GREEN, BLUE] = [
  [0, 0, 0, 0],
  [0, 0, 0, 255],
  [255, 255, 255, 255],
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
];

export const rgbaAt = ({ pixels, width }, x, y) => [...pixels.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];

export const centreOf = (picture) => rgbaAt(picture, picture.width >> 1, picture.height >> 1);

/** A hash of a picture's bytes, or of a rectangle of them. */
export function digest({ pixels, width, height }, [left, top, across, down] = [0, 0, width, height]) {
  const hash = createHash('sha1');
  for (let y = top; y < top + down; y++)
    hash.update(pixels.subarray((y * width + left) * 4, (y * width + left + across) * 4));
  return hash.digest('hex').slice(0, 12);
}

export const pictureOf = async (engine, options) => (await engine.frame({ ...options, readback: true })).picture;

/** Viewports of one size, from left to right. */
export const inRow = (views, [width, height]) => ({
  size: [width * views.length, height],
  views: views.map((view, index) => ({ ...view, viewport: [index * width, 0, width, height] })),
});

/** A flat stage with booths 10 m apart. Each has an unlit square that fills the picture of its own camera. */
export function createBooths(engine, sceneOptions = {}) {
  const stage = createStage(engine, sceneOptions);
  const { camera: _, ...base } = stage.shot;
  const mesh = engine.createMesh(square());
  let booths = 0;
  return {
    ...stage,
    base,
    mesh,
    /** Takes one of the colours above, or a material's options. */
    booth(look, values = {}) {
      const x = 10 * ++booths;
      const options = Array.isArray(look) ? { baseColor: look.slice(0, 3).map((byte) => byte / 255) } : look;
      const material = engine.createMaterial({ unlit: true, ...options });
      const object = stage.add(mesh, material, { position: [x, 0, 0], ...values });
      const camera = stage.scene.addCamera({ ...stage.camera, position: [x, 0, 5], lookAt: [x, 0, 0] });
      return { camera, object, material, x };
    },
    draw: (options) => pictureOf(engine, { ...base, ...options }),
    /** The middle pixel of each view, drawn side by side in one frame. */
    async centres(views, options = {}) {
      const picture = await pictureOf(engine, { ...base, ...inRow(views, [8, 8]), ...options });
      return views.map((_, index) => rgbaAt(picture, index * 8 + 4, 4));
    },
  };
}

export const EVERY_EFFECT = {
  shadows: { size: 64 },
  spotShadows: { size: 64, count: 1 },
  rain: { distance: 3 },
  antiAliasing: { frames: 3 },
};

export const ANTI_ALIASING_ALONE = {
  shadows: false,
  spotShadows: false,
  pointShadows: false,
  bouncedLight: false,
  ambientOcclusion: false,
  reflections: false,
  volumetricFog: false,
  rain: false,
  bloom: false,
  antiAliasing: { frames: 3 },
};

const props = new WeakMap();

function propsOf(engine) {
  if (!props.has(engine)) {
    const checks = paint(6, 6, (x, y) => ((x + y) % 2 ? [255, 255, 255] : [20, 20, 20]));
    props.set(engine, {
      mesh: engine.createMesh(shapes.box()),
      checked: engine.createMaterial({ baseColorMap: engine.createTexture(checks, { magFilter: 'nearest' }) }),
      shiny: engine.createMaterial({ baseColor: [0.6, 0.5, 0.4], roughness: 0.2 }),
      glass: engine.createMaterial({ baseColor: [0.2, 0.4, 1], opacity: 0.5, alphaMode: 'blend' }),
    });
  }
  return props.get(engine);
}

/** A lit yard in the rain. A system moves its crates, and `move(step)` its box. Every yard starts alike. */
export function createYard(engine, effects = EVERY_EFFECT) {
  const { mesh, checked, shiny, glass } = propsOf(engine);
  const scene = engine.createScene({
    environment: [0.2, 0.2, 0.3],
    sun: { direction: [1, 2, 1], illuminance: 2, shadowDistance: 20 },
    fog: { density: 0.02 },
    rain: { density: 2 },
  });
  onTestFinished(() => scene.dispose());
  scene.add({ mesh, material: shiny, position: [0, -1, 0], scale: [12, 1, 12] });
  scene.add({ mesh, material: glass, position: [-1, 0, 1] });
  const box = scene.add({ mesh, material: checked, rotation: [0.1, 0.2, 0.05, 1] });
  const crates = scene.createGroup({ columns: { velocity: 'vec3' } });
  for (const x of [-2, 2]) crates.spawn({ mesh, material: checked, position: [x, 0, -1], velocity: [0, 3, 6] });
  crates.addSystem(new URL('glide.js', import.meta.url), { reads: ['velocity'], writes: ['position'] });
  scene.addLight({ type: 'point', position: [1, 1, 2], intensity: 4, range: 6, color: [1, 0.3, 0.2] });
  scene.addLight({ type: 'spot', position: [0, 3, 0], intensity: 20, range: 8 });
  return {
    scene,
    box,
    base: { scene, quality: 'low', effects },
    /** Each index gives another place on a circle round the yard. */
    cameraAt: (index) => scene.addCamera({ position: [4 * Math.sin(index), 1.5, 4 * Math.cos(index)], far: 50 }),
    move: (step) => box.set({ position: [step / 8, 0, 0] }),
  };
}

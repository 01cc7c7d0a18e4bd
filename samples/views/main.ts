// Five views of one scene: a split screen with chase cameras, a rear-view mirror for each player, and a minimap.
// With --headless, or with no display, it writes views.png. --frames N writes N pictures instead, a second apart.
import { parseArgs } from 'node:util';
import { createEngine, FrameplanError, type SceneObject, shapes, type Vec3, type ViewOptions } from 'frameplan';
import { openWindow } from 'frameplan/window';
import { addKart, addTrack, onTrack } from './track.js';

const { values: flags } = parseArgs({
  options: { headless: { type: 'boolean' }, frames: { type: 'string', default: '1' } },
});
const frames = Number(flags.frames);
if (!Number.isInteger(frames) || frames < 1) throw new Error('--frames takes a whole number from 1');

/** Objects are on the first layer by default. Each player's mirror has one of its own, above these. */
const [WORLD, MARKERS] = [1, 2];
const MAP_SIDE = 128;

const engine = await createEngine();
const quality = engine.info.adapterKind === 'software' ? 'low' : 'high';
const scene = engine.createScene({
  sky: { zenith: [0.12, 0.3, 0.8], horizon: [0.6, 0.72, 0.9] },
  sun: { direction: [-2, 3, 1], color: [1, 0.93, 0.8], illuminance: 3.5, shadowDistance: 60 },
});
addTrack(engine, scene);
const [plane, ball] = [engine.createMesh(shapes.plane()), engine.createMesh(shapes.sphere({ radius: 3.5 }))];
const black = engine.createMaterial({ baseColor: [0.01, 0.01, 0.01], unlit: true });

/** Returns the mirror's view. The mirror hangs in front of the chase camera, and is visible only on `layers`. */
function addMirror(kart: SceneObject, layers: number): ViewOptions {
  const target = engine.createRenderTarget({ width: 256, height: 80 });
  // The target is already lit and tone mapped. A mirror swaps left and right.
  const baseColorMap = { texture: target, scale: [-1, 1], offset: [1, 0] } as const;
  const glass = engine.createMaterial({ baseColorMap, unlit: true });
  const mount = scene.add({ parent: kart, position: [0, 2.8, 4.9], rotation: [0.6665, 0, 0, 0.7455], layers });
  scene.add({ parent: mount, mesh: plane, material: black, scale: [0.5, 1, 0.17] });
  scene.add({ parent: mount, mesh: plane, material: glass, scale: [0.48, 1, 0.15], position: [0, 0.002, 0] });
  const camera = scene.addCamera({ parent: kart, position: [0, 1.3, 1.2], rotation: [0, 1, 0, 0], fov: 32, far: 400 });
  return { camera, target, layers: WORLD };
}

function addPlayer(color: Vec3, lane: number, ownLayer: number) {
  const kart = addKart(engine, scene, color);
  const marker = engine.createMaterial({ baseColor: color, unlit: true });
  scene.add({ parent: kart, mesh: ball, material: marker, position: [0, 12, 0], layers: MARKERS });
  const camera = scene.addCamera({ parent: kart, position: [0, 2.5, 6], lookAt: [0, 1.4, -4], fov: 55, far: 400 });
  return { kart, lane, chase: { camera, layers: WORLD | ownLayer }, mirror: addMirror(kart, ownLayer) };
}
const players = [addPlayer([0.9, 0.04, 0.03], -1.2, 4), addPlayer([0.03, 0.2, 0.95], 1.2, 8)];

const minimap = {
  camera: scene.addCamera({ projection: 'orthographic', height: 110, position: [0, 50, 0], up: [0, 0, -1], far: 60 }),
  target: engine.createRenderTarget({ width: MAP_SIDE, height: MAP_SIDE }),
  layers: WORLD | MARKERS,
  effects: { shadows: false, ambientOcclusion: false, reflections: false },
};

/** The order does not matter: the engine draws each target before the views that show it. */
function viewsFor([width, height]: readonly [number, number]): ViewOptions[] {
  const half = Math.ceil(width / 2);
  const viewports = [[0, 0, half, height] as const, [width - half, 0, half, height] as const];
  return [...players.flatMap(({ chase, mirror }, at) => [{ ...chase, viewport: viewports[at] }, mirror]), minimap];
}

const overlay = await engine.createOverlay();

/** The karts take turns to lead. */
function update([width, height]: readonly [number, number]): void {
  const lead = 0.1 * Math.cos(scene.time * 0.6);
  for (const { kart, lane } of players) kart.set(onTrack(scene.time * 0.35 - Math.sign(lane) * lead, lane));

  const side = Math.round(height * 0.3);
  const [left, top] = [Math.round((width - side) / 2), height - side - 12];
  overlay.clear();
  overlay.rect(width / 2 - 2, 0, 4, height, { color: [0, 0, 0] });
  overlay.rect(left - 3, top - 3, side + 6, side + 6, { color: [0, 0, 0] });
  overlay.image(minimap.target, left, top, side, side);
  overlay.text(lead > 0 ? '1st' : '2nd', 14, height - 44, { size: 28 });
  overlay.text(lead > 0 ? '2nd' : '1st', width - 14, height - 44, { size: 28, align: 'right' });
}

function goHeadless(error: unknown): undefined {
  if (!(error instanceof FrameplanError) || error.code !== 'NO_WINDOW') throw error;
  console.error(`No window can be opened (${error.detail}), so this renders headless.`);
}

const size = [800, 400] as const;
const shared = { scene, overlay, quality } as const;
const window = flags.headless ? undefined : await openWindow(engine, { title: 'Views', size }).catch(goHeadless);
if (window) {
  await window.run({ ...shared, views: viewsFor }, ({ input }) => {
    if (input.pressed('Escape')) window.close();
    update(window.size);
  });
} else {
  // Each picture is a still, which takes no time, so a frame moves the scene on between two of them.
  const options = { ...shared, size, views: viewsFor(size) };
  for (let number = 0; number < frames; number++) {
    if (number > 0) await engine.frame({ ...options, deltaTime: 1 });
    update(size);
    const file = frames > 1 ? `views-${number}.png` : 'views.png';
    await (await engine.render(options)).save(file);
    console.log(`wrote ${file}`);
  }
}
await engine.dispose();

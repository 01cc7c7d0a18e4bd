// A request such as a server gets: it makes one of everything, draws with it all, and disposes of it.
import assert from 'node:assert/strict';
import { createImage, shapes, use } from 'frameplan';
import { GltfFile } from '../assets/gltf-file.js';
import { ktx2Of } from '../assets/ktx2-file.js';
import { radianceFile } from '../support/radiance-file.js';

const beside = (path) => new URL(path, import.meta.url);
const SKY = radianceFile(64, 32, (x) => [1, x, 1]);
const IMAGE = createImage({ width: 4, height: 4, pixels: new Uint8Array(64).fill(200) });
const BLOCKS = ktx2Of('BC1_RGBA_SRGB_BLOCK', 8, 8, [new Uint8Array(32).fill(99)]);
const TURN = { node: 'sails', property: 'rotation', times: [0, 1], values: [0, 0, 0, 1, 0, 0, 1, 0] };

function squareFile() {
  const file = new GltfFile();
  file.root({ mesh: file.colored([1, 0, 0]) });
  return file.glb();
}

export async function visit(engine) {
  const made = [];
  const own = (part) => made[made.push(part) - 1];
  const scene = own(engine.createScene({ environment: own(await engine.loadEnvironment(SKY)) }));
  const camera = scene.addCamera({ position: [0, 0, 4] });
  const mesh = own(engine.createMesh(shapes.box()));
  const video = own(engine.createTexture(IMAGE));
  const target = own(engine.createRenderTarget({ width: 8, height: 8 }));
  const atlas = own(engine.createAtlas({ width: 4, height: 4, pages: 2 }));
  const surface = own(await engine.loadSurface(beside('../support/shaders/bend.glsl')));
  const overlay = own(await engine.createOverlay());
  const pipeline = await engine.createPipeline({ name: 'add', compute: beside('../support/shaders/add.comp.glsl') });
  const buffer = engine.createBuffer('numbers', new Uint32Array(64));

  video.update(new Uint8Array(64).fill(99));
  atlas.stream(IMAGE).dispose();
  overlay.text('Soak', 0, 0);
  const bent = { surface, uniforms: { height: 0.1 }, textures: { heights: video } };
  const materials = [bent, { baseColorMap: target }, { texture: atlas.stream(IMAGE) }, { baseColorMap: video }];
  for (const options of materials) scene.add({ mesh, material: own(engine.createMaterial(options)) });
  own(engine.createMaterial({ baseColorMap: video, alphaMode: 'mask', clearcoat: 1 }));
  const animations = [{ name: 'Turn', channels: [TURN] }];
  own(engine.createModel({ nodes: [{ name: 'sails', mesh }], animations }))
    .instantiate(scene)
    .play('Turn');
  const loaded = own(await engine.loadModel(squareFile()));
  own(scene.createGroup(loaded)).spawn();
  const box = shapes.box();
  const morphing = own(await engine.loadMesh({ ...box, morphTargets: [{ positions: box.normals }] }));
  mesh.update({ positions: box.positions });
  const posed = own(morphing.createPose());
  posed.setPose({ morphWeights: [0.1] });
  const baseColorMap = own(await engine.loadTexture(BLOCKS));
  scene.add({ mesh: posed, material: own(engine.createMaterial({ baseColorMap })) });
  scene.add({ mesh: own(engine.createSprite()) });
  scene.addEmitter({ texture: video }).burst(10);
  const group = own(scene.createGroup());
  group.spawnMany(10, { mesh });
  group.addSystem(beside('wander.js'), { writes: ['position'], sees: { own: { grid: 1 } } });

  const shot = { scene, size: [16, 16], view: 'albedo', overlay, views: [{ camera, target }, { camera }] };
  await (await engine.frame({ ...shot, outputs: ['depth', 'id'] })).outputs;
  await (await engine.render(shot)).encode('jpeg');
  assert.ok(scene.raycast({ origin: [0, 0, 4], direction: [0, 0, -1] }), 'a ray finds the visitor');
  assert.ok(await engine.pick(8, 8), 'the visitor is drawn');
  // The sky's tables and maps, rain, a ground, glass and what a still's samples share.
  const outdoors = own(
    engine.createScene({ sky: 'daylight', ground: { position: [0, -0.5, 0] }, rain: { density: 0.01 } }),
  );
  outdoors.add({ mesh, material: own(engine.createMaterial({ transmission: 1 })) });
  outdoors.add({ mesh, position: [1, 0, 0] });
  const effects = { antiAliasing: { frames: 2 }, shadows: { size: 128 }, skyOcclusion: { size: 64 } };
  const eye = outdoors.addCamera({ position: [0, 1, 4], ev100: 'auto' });
  await engine.render({ scene: outdoors, camera: eye, size: [16, 16], effects });
  await engine.runPasses((graph) => {
    const uses = { numbers: use.modify(buffer) };
    graph.addDispatch({ name: 'add', pipeline, threads: [64], constants: { amount: 1 }, uses, keep: true });
  });
  for (const part of made.reverse()) part.dispose();
  for (const part of [pipeline, buffer]) engine.destroy(part);
}

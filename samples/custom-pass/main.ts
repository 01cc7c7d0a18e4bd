// Two passes in a scene's frames: a dispatch that inks edges, and a draw that the workers record.
import { createEngine, shapes, use } from 'frameplan';
import type { MoteParams, MoteResources } from './motes.js';

const beside = (file: string) => new URL(file, import.meta.url);

const engine = await createEngine();
const scene = engine.createScene({ environment: 'studio' });
const camera = scene.addCamera({ position: [2, 1.4, 3], lookAt: [0, 0, 0], fov: 35 });
const material = engine.createMaterial({ baseColor: [0.9, 0.35, 0.1], roughness: 0.5 });
scene.add({ mesh: engine.createMesh(shapes.box()), material });

const ink = await engine.createPipeline({ name: 'ink', compute: beside('ink.comp.glsl') });
scene.addPass({
  name: 'ink',
  after: 'lighting',
  declare(graph) {
    const color = use.read(graph.color);
    const uses = { ...graph.view, ...graph.gBuffer, color, result: use.write(graph.replaceColor()) };
    graph.addDispatch({ name: 'ink', pipeline: ink, threads: graph.size, uses });
  },
});

const motes = await engine.createPipeline({
  name: 'motes',
  vertex: beside('mote.vert.glsl'),
  fragment: beside('mote.frag.glsl'),
  colorFormats: ['rgba16float'],
  depthFormat: 'depth32float',
  depthWrite: false,
  blend: 'additive',
  cull: 'none',
});
scene.addPass({
  name: 'motes',
  before: 'anti-aliasing',
  declare(graph) {
    graph.addPass<MoteParams, MoteResources>({
      name: 'motes',
      module: beside('motes.js'),
      params: { pipeline: motes, count: 48 },
      chunks: graph.workers,
      uses: { ...graph.view, color: use.color(graph.replaceColor()), depth: use.depthTest(graph.depth) },
    });
  },
});

const still = await engine.render({ scene, camera, size: [240, 160], quality: 'low' });
await still.save('custom-pass.png');
await engine.dispose();
console.log('wrote custom-pass.png');

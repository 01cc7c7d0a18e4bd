// Runs a split screen whose views come from a function, and prints what its picture, picks and projections gave.
import { createEngine } from 'frameplan';
import { openWindow } from 'frameplan/window';
import { buildQuarters } from './quarters.js';

const engine = await createEngine({ workers: 1, validate: true });
const { scene } = buildQuarters(engine);
const window = await openWindow(engine, { title: 'views', size: [64, 32] });
// They face the red quarter and the green one.
const cameras = [-25, 25].map((x) => scene.addCamera({ position: [x, 25, 5], lookAt: [x, 25, 0] }));
const views = ([width, height]) =>
  cameras.map((camera, index) => ({ camera, viewport: [(index * width) / 2, 0, width / 2, height] }));
const effects = { antiAliasing: false, shadows: false, ambientOcclusion: false, reflections: false, bloom: false };
const options = { scene, views, view: 'lit', quality: 'low', effects, readback: true };

const found = { depths: [] };
options.outputs = ['depth'];
options.onOutputs = async ({ viewOutputs }) =>
  found.depths.push((await viewOutputs).map(({ depth }) => Math.round(depth[0])));
function declare() {
  window.run(options).catch(({ code }) => {
    found.nested = code;
  });
}
scene.addPass({ name: 'nested', after: 'lighting', declare });

const last = await window.run(options, async ({ number }) => {
  if (number === 0) return;
  const hits = await Promise.all([window.pick(8, 8), window.pick(40, 8), window.pick(8, 8, 1)]);
  found.hits = hits.map(({ view, row }) => ({ view, row }));
  found.pixels = [window.project([-25, 25, 0]), window.project([25, 25, 0], 1)].map((pixel) => pixel.map(Math.round));
  options.view = 'albedo';
  window.close();
});
const { pixels } = await last.picture;
found.colors = [31, 32].map((x) => [...pixels.subarray(x * 4, x * 4 + 3)]);
await engine.dispose();
console.log(JSON.stringify(found));

import { use } from 'frameplan';
import { beforeAll, expect, test } from 'vitest';
import { failure, shader } from '../support/common.js';
import { paint, shareEngine } from '../support/flat-stage.js';
import { BLUE, CLEAR, centreOf, createBooths, GREEN, inRow, RED, rgbaAt, WHITE } from './scenes.js';

const shared = shareEngine();
const pipelines = {};

beforeAll(async () => {
  const files = {
    fill: shader('fill.comp'),
    copy: shader('copy.comp'),
    add: new URL('add.comp.glsl', import.meta.url),
  };
  for (const [name, compute] of Object.entries(files))
    pipelines[name] = await shared.engine.createPipeline({ name, compute });
});

function fill(graph, texture, bytes, queue = undefined) {
  const [constants, uses] = [{ color: bytes.map((byte) => byte / 255) }, { picture: use.write(texture) }];
  graph.addDispatch({ name: 'fill', pipeline: pipelines.fill, threads: [8, 8], constants, uses, queue });
}

/** What a shader reads in the texture at this place in the frame. */
function sample(graph, texture, queue = undefined) {
  const { width, height } = texture;
  const picture = graph.createTexture({ name: 'copy', format: 'rgba8unorm', width, height, usage: ['storage'] });
  const uses = { source: use.read(texture), picture: use.write(picture) };
  graph.addDispatch({ name: 'copy', pipeline: pipelines.copy, threads: [width, height], uses, queue });
  return graph.readTexture(picture).then(centreOf);
}

const createTarget = (format) => shared.engine.createRenderTarget({ width: 8, height: 8, format });

test('a pass is declared for each lit view, and is told which', async () => {
  const { scene, booth, draw } = createBooths(shared.engine);
  const cameras = [RED, GREEN, BLUE].map((color) => booth(color).camera);
  const seen = [];
  const declare = ({ viewIndex, camera, size }) => seen.push([viewIndex, cameras.indexOf(camera), size]);
  scene.addPass({ name: 'watch', after: 'lighting', declare });
  const views = [
    { camera: cameras[2], viewport: [0, 0, 5, 6] },
    { camera: cameras[1], view: 'albedo' },
    { camera: cameras[0], target: createTarget() },
  ];
  await draw({ views });
  await draw({ camera: cameras[1] });
  expect(seen).toEqual([
    [0, 2, [5, 6]],
    [2, 0, [8, 8]],
    [0, 1, [16, 16]],
  ]);
});

test("a pass gets each view's own colour", async () => {
  const { scene, booth, centres } = createBooths(shared.engine);
  const colors = [];
  scene.addPass({ name: 'look', after: 'lighting', declare: (graph) => colors.push(sample(graph, graph.color)) });
  await centres([RED, GREEN, BLUE].map((color) => ({ camera: booth(color).camera })));
  expect((await Promise.all(colors)).map((color) => color.slice(0, 3))).toEqual([
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
  ]);
});

/** Adds a pass that counts each view's frames in a kept texture. Returns what gives the counts of the last frame. */
function countFrames(scene, queue = undefined) {
  const counts = [];
  function declare(graph) {
    const sum = graph.keepTexture({ name: 'sum', format: 'r32float', width: 1, height: 1, usage: ['storage'] });
    const uses = { sum: use.modify(sum) };
    graph.addDispatch({ name: 'add', pipeline: pipelines.add, threads: [1], constants: { amount: 1 }, uses, queue });
    counts.push(graph.readTexture(sum).then(({ pixels }) => Buffer.from(pixels).readFloatLE()));
  }
  scene.addPass({ name: 'count', after: 'G-buffer', declare });
  return () => Promise.all(counts.splice(0));
}

test.each(['graphics', 'compute'])(
  'each view keeps its own texture, from zero and after a cut (%s queue)',
  async (queue) => {
    const { scene, booth, centres } = createBooths(shared.engine);
    const counts = countFrames(scene, queue);
    const [a, b] = [RED, GREEN].map((color) => ({ camera: booth(color).camera }));
    const frames = [[a], [a, b], [b, a], [a, { ...b, cut: true }], [a, b]];
    await Promise.all(frames.map((views) => centres(views)));
    expect(await counts()).toEqual([1, 2, 1, 2, 3, 4, 1, 5, 2]);
  },
);

const [PLAIN, SMOOTH] = [{}, { antiAliasing: true }];
const glow = (strength, more) => ({ bloom: { strength }, ...more });
const [DIM, BRIGHT] = [glow(0.1), glow(0.9)];

// The first view is a frame older than the second, so the counts tell their histories apart.
test.each([
  ['change places', [[DIM], [DIM, BRIGHT], [BRIGHT, DIM], [DIM, BRIGHT]], [4, 3]],
  ['change places once', [[DIM], [DIM, BRIGHT], [BRIGHT, DIM]], [2, 3]],
  ['differ in anti-aliasing', [[PLAIN], [PLAIN, SMOOTH], [SMOOTH, PLAIN]], [2, 3]],
  ['change places and settings', [[DIM], [DIM, glow(0.2, SMOOTH)], [glow(0.1, SMOOTH), glow(0.2)]], [2, 3]],
  ['gain one in front', [[DIM], [DIM], [BRIGHT, DIM]], [1, 3]],
  ['lose the first', [[DIM], [DIM, BRIGHT], [BRIGHT]], [2]],
  ['become one, which changes', [[DIM], [DIM, BRIGHT], [DIM], [BRIGHT]], [4]],
  ['become one, which changes back', [[DIM], [DIM, BRIGHT], [BRIGHT], [DIM]], [3]],
  ['are one, which changes', [[DIM], [BRIGHT], [PLAIN], [DIM]], [4]],
  ['become alike', [[DIM], [DIM, BRIGHT], [BRIGHT, BRIGHT]], [3, 2]],
  ['are alike, and one changes', [[DIM], [DIM, DIM], [BRIGHT, DIM]], [3, 2]],
  ['are alike, and another passes them', [[DIM], [BRIGHT, DIM, DIM], [DIM, DIM, BRIGHT]], [3, 2, 2]],
])('views of one camera keep their histories when they %s', async (_, frames, expected) => {
  const { scene, camera, centres } = createBooths(shared.engine);
  const counts = countFrames(scene);
  for (const frame of frames) await centres(frame.map((effects) => ({ camera, effects })));
  expect((await counts()).slice(-expected.length)).toEqual(expected);
});

test("a still's kept texture starts from zero, and leaves the frames' alone", async () => {
  const { scene, camera, draw, look } = createBooths(shared.engine);
  const counts = countFrames(scene);
  const still = () => look('lit', { effects: { antiAliasing: { frames: 2 } } });
  await Promise.all([draw({ camera }), still(), draw({ camera }), still(), draw({ camera })]);
  expect(await counts()).toEqual([1, 1, 2, 2, 1, 2, 3]);
});

test('a kept texture whose size changes starts from zero again', async () => {
  const { scene, camera, draw } = createBooths(shared.engine);
  const seen = [];
  const widths = [4, 4, 8, 8, 4];
  function declare(graph) {
    const width = widths[seen.length];
    const kept = graph.keepTexture({
      name: 'kept',
      format: 'rgba8unorm',
      width,
      height: 4,
      usage: ['storage', 'sampled'],
    });
    seen.push(sample(graph, kept));
    fill(graph, kept, RED);
  }
  scene.addPass({ name: 'keep', after: 'G-buffer', declare });
  await Promise.all(widths.map(() => draw({ camera })));
  expect((await Promise.all(seen)).map(([red]) => red)).toEqual([0, 255, 0, 255, 0]);
});

test("a kept texture's mips start from zero", async () => {
  const { scene, camera, draw } = createBooths(shared.engine);
  const seen = [];
  function declare(graph) {
    const desc = { format: 'rgba8unorm', width: 4, height: 4, usage: ['storage', 'sampled'] };
    const kept = graph.keepTexture({ ...desc, name: 'kept', mips: 2 });
    const picture = graph.createTexture({ ...desc, name: 'copy', width: 2, height: 2 });
    const last = { mip: 1 };
    const uses = { source: use.read(kept, last), picture: use.write(picture) };
    graph.addDispatch({ name: 'copy', pipeline: pipelines.copy, threads: [2, 2], uses });
    seen.push(graph.readTexture(picture).then(centreOf));
    const filled = { constants: { color: [1, 0, 0, 1] }, uses: { picture: use.write(kept, last) } };
    graph.addDispatch({ name: 'fill', pipeline: pipelines.fill, threads: [2, 2], ...filled });
  }
  scene.addPass({ name: 'keep', after: 'G-buffer', declare });
  for (const cut of [false, false, true]) await draw({ camera, cut });
  expect((await Promise.all(seen)).map(([red]) => red)).toEqual([0, 255, 0]);
});

test.each(['graphics', 'compute'])("a pass reads a material's texture, which still shows (%s queue)", async (queue) => {
  const { engine } = shared;
  const { scene, booth, draw } = createBooths(engine);
  const texture = engine.createTexture(paint(4, 4, () => GREEN));
  const { camera } = booth({ baseColorMap: texture });
  const seen = [];
  scene.addPass({ name: 'look', before: 'G-buffer', declare: (graph) => seen.push(sample(graph, texture, queue)) });
  for (let frame = 0; frame < 2; frame++) expect(centreOf(await draw({ camera }))).toEqual(GREEN);
  expect(await Promise.all(seen)).toEqual([GREEN, GREEN]);
});

test.each(['graphics', 'compute'])(
  'a material shows what a pass wrote to a target in that frame (%s queue)',
  async (queue) => {
    const { scene, booth, draw } = createBooths(shared.engine);
    const target = createTarget('rgba8unorm');
    const { camera } = booth({ baseColorMap: target });
    const colors = [RED, GREEN, BLUE];
    const next = colors.values();
    scene.addPass({
      name: 'paint',
      before: 'G-buffer',
      declare: (graph) => fill(graph, target, next.next().value, queue),
    });
    expect((await Promise.all(colors.map(() => draw({ camera })))).map(centreOf)).toEqual(colors);
    expect(centreOf(await target.read())).toEqual(BLUE);
  },
);

test('what runPasses writes to a target lasts into the frames of a scene', async () => {
  const { booth, draw } = createBooths(shared.engine);
  const target = createTarget('rgba8unorm');
  await shared.engine.runPasses((graph) => fill(graph, target, BLUE, 'compute'));
  expect(centreOf(await draw({ camera: booth({ baseColorMap: target }).camera }))).toEqual(BLUE);
});

test('a view whose pass reads a target is drawn after the view that draws it', async () => {
  const { scene, camera, booth, draw } = createBooths(shared.engine);
  const [inner, outer] = [createTarget(), createTarget()];
  const seen = [];
  const declare = (graph) => graph.camera === camera && seen.push(sample(graph, inner));
  scene.addPass({ name: 'look', before: 'G-buffer', declare });
  await draw({
    views: [
      { camera, target: outer },
      { camera: booth(RED).camera, target: inner },
    ],
  });
  await draw({
    views: [
      { camera: booth(GREEN).camera, target: inner },
      { camera, target: outer },
    ],
  });
  expect(await Promise.all(seen)).toEqual([RED, GREEN]);
});

test('a view that shows a target is drawn after the view whose pass writes it', async () => {
  const { scene, camera, booth, draw } = createBooths(shared.engine);
  const [painted, own, result] = [createTarget('rgba8unorm'), createTarget(), createTarget()];
  let color;
  const declare = (graph) => graph.camera === camera && fill(graph, painted, color);
  scene.addPass({ name: 'paint', before: 'G-buffer', declare });
  const views = [
    { camera, target: own },
    { camera: booth({ baseColorMap: painted }).camera, target: result },
  ];
  for (const each of [RED, GREEN]) {
    color = each;
    await draw({ views: views.reverse() });
    expect(centreOf(await result.read())).toEqual(color);
  }
});

/** A booth whose camera's pass paints a target, and the camera of a booth that shows it. */
function createPainter() {
  const booths = createBooths(shared.engine);
  const painted = createTarget('rgba8unorm');
  const painter = { ...booths, painted, color: RED, writer: booths.booth(WHITE).camera };
  const declare = (graph) => graph.camera === painter.writer && fill(graph, painted, painter.color);
  booths.scene.addPass({ name: 'paint', after: 'lighting', declare });
  return Object.assign(painter, { reader: booths.booth({ baseColorMap: painted }).camera });
}

const samples = (frames) => ({ antiAliasing: frames > 1 && { frames } });

test.each(['frame', 'render'])("%s shows at once what a viewport's pass writes, under it or over it", async (call) => {
  const painter = createPainter();
  const draw = call === 'frame' ? painter.draw : (options) => shared.engine.render({ ...painter.base, ...options });
  const result = createTarget();
  const writer = { camera: painter.writer, viewport: [4, 0, 8, 8] };
  const reader = { camera: painter.reader, viewport: [0, 0, 8, 8] };
  const offscreen = { camera: painter.reader, target: result };
  for (const [color, views, overlap] of [
    [RED, [reader, writer], WHITE],
    [GREEN, [writer, reader], GREEN],
    [BLUE, [offscreen, reader, writer], WHITE],
    [RED, [writer, reader, offscreen], RED],
  ]) {
    painter.color = color;
    const picture = await draw({ views });
    expect([2, 6, 10, 14].map((x) => rgbaAt(picture, x, 4))).toEqual([color, overlap, WHITE, CLEAR]);
    if (views.includes(offscreen)) expect(centreOf(await result.read())).toEqual(color);
  }
  painter.color = GREEN;
  expect(centreOf(await draw({ views: [offscreen, { camera: painter.writer }] }))).toEqual(WHITE);
  expect(centreOf(await result.read())).toEqual(GREEN);
});

test.each([
  ['viewport', 1, 'viewport', 4],
  ['viewport', 4, 'viewport', 1],
  ['viewport', 2, 'target', 4],
  ['viewport', 4, 'target', 1],
  ['target', 4, 'target', 2],
])("a still's %s of %i samples writes before every sample of a %s of %i", async (from, writes, to, reads) => {
  const painter = createPainter();
  const seen = [];
  const declare = (graph) => graph.camera === painter.reader && seen.push(sample(graph, painter.painted));
  painter.scene.addPass({ name: 'look', after: 'lighting', declare });
  const result = createTarget();
  const areas = [
    to === 'target' ? { target: result } : { viewport: [0, 0, 8, 8] },
    from === 'target' ? { target: createTarget() } : { viewport: [8, 0, 8, 8] },
  ];
  const views = [
    { camera: painter.reader, effects: samples(reads), ...areas[0] },
    { camera: painter.writer, effects: samples(writes), ...areas[1] },
  ];
  for (const color of [RED, GREEN]) {
    painter.color = color;
    const picture = await shared.engine.render({ ...painter.base, views });
    expect(to === 'target' ? centreOf(await result.read()) : rgbaAt(picture, 4, 4)).toEqual(color);
    expect(await Promise.all(seen.splice(0).slice(-reads))).toEqual(Array(reads).fill(color));
  }
});

test("a still finishes a target before another target's pass reads it", async () => {
  const { scene, camera, booth, base } = createBooths(shared.engine);
  const inner = createTarget();
  const slanted = booth(RED, { rotation: [0, 0, 0.2, 1], position: [11, 0, 0] }).camera;
  const seen = [];
  const declare = (graph) => graph.camera === camera && seen.push(graph.readTexture(inner));
  scene.addPass({ name: 'look', after: 'lighting', declare });
  const views = [
    { camera, target: createTarget() },
    { camera: slanted, target: inner, effects: samples(4) },
  ];
  await shared.engine.render({ ...base, views });
  let finished;
  await shared.engine.runPasses((graph) => {
    finished = graph.readTexture(inner);
  });
  expect((await seen.at(-1)).pixels).toEqual((await finished).pixels);
});

test('a still whose passes share no target takes no more samples for them', async () => {
  const painter = createPainter();
  const seen = [];
  painter.scene.addPass({ name: 'count', after: 'lighting', declare: ({ viewIndex }) => seen.push(viewIndex) });
  const views = [
    { camera: painter.writer, effects: samples(2) },
    { camera: painter.camera, effects: samples(3) },
  ];
  await shared.engine.render({ ...painter.base, views });
  expect(seen).toEqual([1, 0, 1, 0, 1]);
});

test("in a cycle, a view's own target is shown at once, and a pass's a frame late", async () => {
  const painter = createPainter();
  const between = createTarget();
  painter.writer = painter.booth({ baseColorMap: between }).camera;
  const views = [{ camera: painter.writer }, { camera: painter.reader, target: between }];
  await painter.draw({ views });
  painter.color = GREEN;
  expect(centreOf(await painter.draw({ views }))).toEqual(RED);
});

test('a target that several views write is shown as the last of them leaves it', async () => {
  const { scene, booth, centres } = createBooths(shared.engine);
  const [both, second] = [createTarget('rgba8unorm'), createTarget('rgba8unorm')];
  function declare(graph) {
    if (graph.viewIndex === 2) fill(graph, both, RED);
    if (graph.viewIndex === 3) for (const target of [both, second]) fill(graph, target, GREEN);
  }
  scene.addPass({ name: 'paint', after: 'lighting', declare });
  const looks = [{ baseColorMap: second }, { baseColorMap: both }, WHITE, BLUE];
  expect(await centres(looks.map((look) => ({ camera: booth(look).camera })))).toEqual([GREEN, GREEN, WHITE, BLUE]);
});

test("a graph is refused after its declare, and so is another view's texture", async () => {
  const { scene, booth, draw } = createBooths(shared.engine);
  const desc = { name: 'mine', format: 'rgba8unorm', width: 8, height: 8, usage: ['storage', 'sampled'] };
  const row = inRow(
    [RED, GREEN].map((color) => ({ camera: booth(color).camera })),
    [8, 8],
  );
  const target = createTarget('rgba8unorm');
  let graph;
  function keepGraph(given) {
    graph = given;
    graph.keepTexture(desc);
  }
  const first = scene.addPass({ name: 'keep', after: 'lighting', declare: keepGraph });
  await draw(row);
  first.remove();
  const late = [
    () => fill(graph, target, RED),
    () => graph.createTexture(desc),
    () => graph.keepTexture({ ...desc, name: 'new' }),
    () => graph.addConstants(new Uint32Array(4)),
    () => graph.readTexture(target),
    () => graph.replaceColor(),
  ];
  for (const call of late)
    expect(call, String(call)).toThrow(failure('BAD_ARGUMENT', /after its declare has returned/));

  for (const make of [(each) => each.keepTexture(desc), (each) => each.color, (each) => each.createTexture(desc)]) {
    let texture;
    function declare(each) {
      if (texture) return void sample(each, texture).catch(() => {});
      texture = make(each);
      if (texture.name === 'mine') fill(each, texture, RED);
    }
    const pass = scene.addPass({ name: 'borrow', after: 'lighting', declare });
    await expect(draw(row), String(make)).rejects.toEqual(failure(expect.any(String), /mine|color/));
    pass.remove();
  }
  expect(rgbaAt(await draw(row), 12, 4)).toEqual(GREEN);
});

// A pass's `declare` is users' code that runs while a frame is being frozen.
import { shapes, use } from 'frameplan';
import { expect, onTestFinished, test } from 'vitest';
import { failure, shader } from '../support/common.js';
import { paint, shareEngine, square } from '../support/flat-stage.js';
import { BLACK, BLUE, CLEAR, centreOf, createBooths, GREEN, RED, WHITE } from './scenes.js';

const shared = shareEngine();

/** Runs `action` once, in the next lit frame of the scene. Its outcome is in the promise. */
function inDeclare(scene, action) {
  return new Promise((resolve) => {
    function declare(graph) {
      pass.remove();
      resolve(action(graph));
    }
    const pass = scene.addPass({ name: 'meddle', before: 'G-buffer', declare });
  });
}

const nestedCalls = {
  'engine.frame': ({ engine, shot }) => engine.frame(shot),
  'engine.render': ({ engine, shot }) => engine.render(shot),
  'engine.runPasses': ({ engine }) => engine.runPasses(() => {}),
  'engine.dispose': ({ engine }) => engine.dispose(),
  "render target's read": ({ target }) => target.read(),
};

test.each(Object.keys(nestedCalls))('%s is refused by name, and changes nothing', async (name) => {
  const { engine } = shared;
  const [outer, inner] = [createBooths(engine), createBooths(engine)];
  const { camera, object } = outer.booth(RED);
  const target = engine.createRenderTarget({ width: 8, height: 8 });
  const call = () => nestedCalls[name]({ engine, shot: inner.shot, target }).catch((error) => error);
  const refused = failure('NESTED_CALL', RegExp(name));

  let fromPasses;
  await engine.runPasses(() => {
    fromPasses = call();
  });
  expect(await fromPasses).toEqual(refused);
  for (const start of [
    () => outer.draw({ camera }),
    () => outer.look('lit', { camera }).then(() => outer.draw({ camera })),
  ]) {
    const outcome = inDeclare(outer.scene, call);
    expect(centreOf(await start())).toEqual(RED);
    expect(await outcome).toEqual(refused);
  }
  expect(inner.scene.time).toBe(0);
  expect((await engine.pick(8, 8)).object).toBe(object);
});

const many = (count, make) => Array.from({ length: count }, make);

/** Each gives what the frame after shows, where the frame itself shows a red square through a white map. */
const edits = {
  'object.set': [BLACK, ({ object }) => object.set({ visible: false })],
  'object.remove': [BLACK, ({ object }) => object.remove()],
  'material.set': [GREEN, ({ material }) => material.set({ baseColor: [0, 1, 0] })],
  'material.dispose': [BLACK, ({ material }) => material.dispose()],
  'mesh.dispose': [BLACK, ({ mesh }) => mesh.dispose()],
  'texture.dispose': [RED, ({ texture }) => texture.dispose()],
  'scene.set': [BLUE, ({ scene, object }) => [scene.set({ background: [0, 0, 1] }), object.remove()]],
  'a change of camera': [BLACK, ({ camera }) => Object.assign(camera, { lookAt: [0, 0, 100] })],
  'scene.addLight': [RED, ({ scene }) => many(300, () => scene.addLight({ type: 'point', intensity: 1, range: 1 }))],
  'scene.addPass': [RED, ({ scene }) => scene.addPass({ name: 'more', after: 'lighting', declare() {} })],
  'group.spawnMany': [
    BLUE,
    ({ engine, scene, mesh, x }) => {
      const material = engine.createMaterial({ baseColor: [0, 0, 1], unlit: true });
      scene.createGroup().spawnMany(5000, { mesh, material, position: [x, 0, 1], scale: [0.1, 0.1, 1] });
      return scene.objectCount;
    },
  ],
  'engine.createMaterial': [
    GREEN,
    ({ engine, object }) => {
      const materials = many(3000, () =>
        engine.createMaterial({ baseColor: [0, 1, 0], unlit: true, alphaMode: 'mask' }),
      );
      object.set({ material: materials.at(-1) });
    },
  ],
  'engine.createMesh': [
    RED,
    ({ engine, object }) => {
      const large = engine.createMesh({ positions: new Float32Array(9 * 2 ** 16).map((_, at) => at % 7) });
      onTestFinished(() => large.dispose());
      engine.createMesh(shapes.box());
      object.set({ mesh: engine.createMesh(square()) });
    },
  ],
  'engine.createTexture': [
    BLACK,
    ({ engine, material }) => material.set({ baseColorMap: engine.createTexture(paint(2, 2, () => GREEN)) }),
  ],
  'engine.createRenderTarget': [
    BLACK,
    ({ engine, material }) => material.set({ baseColorMap: engine.createRenderTarget({ width: 2, height: 2 }) }),
  ],
  'engine.createOverlay': [RED, ({ engine }) => engine.createOverlay()],
  'engine.setWorkers': [RED, ({ engine }) => engine.setWorkers(engine.workers === 2 ? 1 : 2)],
};

test.each(Object.keys(edits))('%s leaves the frame as it was frozen, and holds from the next', async (name) => {
  const { engine } = shared;
  const booths = createBooths(engine, { background: [0, 0, 0] });
  const texture = booths.flat(WHITE);
  const booth = booths.booth({ baseColor: [1, 0, 0], baseColorMap: texture });
  const { camera } = booth;
  await booths.look('albedo', { camera });
  const [next, edit] = edits[name];
  const outcome = inDeclare(booths.scene, () => edit({ ...booths, ...booth, engine, texture }));
  const frames = [booths.draw({ camera }), booths.draw({ camera })];
  await outcome;
  expect((await Promise.all(frames)).map(centreOf)).toEqual([RED, next]);
});

test('a frame is finished though its scene, target and overlay are disposed of', async () => {
  const { engine } = shared;
  const { scene, booth, draw } = createBooths(engine);
  const [target, overlay] = [engine.createRenderTarget({ width: 8, height: 8 }), await engine.createOverlay()];
  overlay.text('a', 0, 0, { size: 4 });
  overlay.image(target, 4, 4);
  const views = [{ camera: booth(GREEN).camera, target }, { camera: booth(RED).camera }];
  inDeclare(scene, () => {
    for (const each of [scene, target, overlay]) each.dispose();
  });
  expect(centreOf(await draw({ views, overlay }))).toEqual(GREEN);
  await expect(draw({ camera: views[1].camera })).rejects.toEqual(failure('DISPOSED'));
});

test('a still whose scene is disposed of between its frames is refused', async () => {
  const { scene, look } = createBooths(shared.engine);
  inDeclare(scene, () => scene.dispose());
  await expect(look('lit', { effects: { antiAliasing: { frames: 3 } } })).rejects.toEqual(failure('DISPOSED'));
  const next = createBooths(shared.engine);
  expect(centreOf(await next.draw({ camera: next.booth(RED).camera }))).toEqual(RED);
});

test("pick, project and a group's read answer for the frame that is being frozen", async () => {
  const { engine } = shared;
  const { scene, booth, draw } = createBooths(engine);
  const { camera, object, x } = booth(RED);
  const group = scene.createGroup();
  group.spawn({ position: [1, 2, 3] });
  const ask = () => Promise.all([engine.pick(8, 8), engine.project([x, 0, 0]), group.read(['position'])]);
  const answers = inDeclare(scene, ask);
  await draw({ camera });
  const [hit, pixel, { position }] = await answers;
  expect(hit.object).toBe(object);
  expect([pixel, [...position]]).toEqual([
    [expect.closeTo(8), expect.closeTo(8)],
    [1, 2, 3],
  ]);
});

test('a texture or a target that is made there can be used at once', async () => {
  const { engine } = shared;
  const { scene, camera, draw } = createBooths(engine);
  const pipeline = await engine.createPipeline({ name: 'copy', compute: shader('copy.comp') });
  const pictures = inDeclare(scene, (graph) => {
    const made = [engine.createTexture(paint(2, 2, () => BLUE)), engine.createRenderTarget({ width: 2, height: 2 })];
    const copies = made.map((source) => {
      const picture = graph.createTexture({
        name: 'copy',
        format: 'rgba8unorm',
        width: 2,
        height: 2,
        usage: ['storage'],
      });
      const uses = { source: use.read(source), picture: use.write(picture) };
      graph.addDispatch({ name: 'copy', pipeline, threads: [2, 2], uses });
      return graph.readTexture(picture);
    });
    for (const each of made) each.dispose();
    engine.destroy(pipeline);
    return Promise.all(copies);
  });
  await draw({ camera });
  expect((await pictures).map(centreOf)).toEqual([BLUE, CLEAR]);
});

test('a buffer that is made there holds its data at once', async () => {
  const { engine } = shared;
  const { scene, camera, draw } = createBooths(engine);
  const pipeline = await engine.createPipeline({ name: 'show', compute: shader('show-count.comp') });
  const shown = inDeclare(scene, (graph) => {
    const counter = use.read(engine.createBuffer('counter', Uint32Array.of(77)));
    const picture = graph.createTexture({
      name: 'count',
      format: 'rgba8unorm',
      width: 1,
      height: 1,
      usage: ['storage'],
    });
    graph.addDispatch({ name: 'show', pipeline, threads: [1], uses: { counter, picture: use.write(picture) } });
    return graph.readTexture(picture);
  });
  await draw({ camera });
  expect((await shown).pixels[0]).toBe(77);
});

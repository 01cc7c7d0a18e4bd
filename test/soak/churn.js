// A small scene in which everything comes and goes.
import assert from 'node:assert/strict';
import { createImage, shapes, use } from 'frameplan';

const SIZES = [
  [64, 36],
  [33, 57],
  [96, 54],
];
/** The churn repeats after this many frames, so measures that are taken so far apart can be compared. */
export const PERIOD = 60;
const COSTLY_EFFECTS = ['spotShadows', 'ambientOcclusion', 'reflections', 'antiAliasing', 'bloom'];
const PLAIN = { effects: Object.fromEntries(COSTLY_EFFECTS.map((name) => [name, false])) };
/** A frame's cost is in its passes, so only some have them all. */
const passesAt = (step) => (step < 6 ? {} : step < 18 ? PLAIN : { view: 'albedo' });
const WANDER = new URL('wander.js', import.meta.url);
const CLEAR = new URL('clear.js', import.meta.url);
const TURN = { node: 'sails', property: 'rotation', times: [0, 1], values: [0, 0, 0, 1, 0, 0, 1, 0] };
const KEPT = { props: 12, rows: 300 };

export function createChurn(engine) {
  const scene = engine.createScene({ environment: [1, 1, 1], sun: { direction: [1, 2, 3], illuminance: 3 } });
  const camera = scene.addCamera({ position: [0, 0, 8], lookAt: [0, 0, 0] });
  const [mesh, material] = [engine.createMesh(shapes.box()), engine.createMaterial()];
  const sentinel = scene.add({ mesh, material, position: [0, 0, 4] });
  const crowd = scene.createGroup();
  crowd.addSystem(WANDER, { writes: ['position'] });
  const [props, rows] = [[], []];

  function addProp(number) {
    const side = 4 + (number % 29);
    const pixels = new Uint8Array(side * side * 4).fill(number % 256);
    const texture = engine.createTexture(createImage({ width: side, height: side, pixels }));
    const parts = {
      mesh: engine.createMesh(number % 2 ? shapes.box() : shapes.plane()),
      material: engine.createMaterial({ baseColorMap: texture, alphaMode: number % 3 ? 'opaque' : 'blend' }),
    };
    const object = scene.add({ ...parts, position: [(number % 9) - 4, 2, 0] });
    scene.addLight({ type: number % 2 ? 'point' : 'spot', parent: object, position: [0, 1, 1], intensity: 2 });
    return () => {
      object.remove();
      for (const each of [parts.material, parts.mesh, texture]) each.dispose();
    };
  }

  const mill = engine.createModel({
    nodes: [{ name: 'sails', mesh }],
    animations: [{ name: 'Turn', channels: [TURN] }],
  });

  /** What is removed from a scene that lives on, and so is not freed with it. */
  function addGuests() {
    const instance = mill.instantiate(scene, { position: [3, -2, 0] });
    instance.play('Turn');
    scene.addEmitter({ parent: instance.root, rate: 100, prewarm: true });
    scene.addDecal({ parent: instance.root });
    const glass = engine.createMaterial({ transmission: 1 });
    const group = scene.createGroup({ lights: [{ type: 'point', intensity: 1, range: 1 }] });
    group.spawnMany(3, { mesh, material: glass, position: [-3, 0, 0] });
    group.addSystem(WANDER, { writes: ['position'] });
    const system = crowd.addSystem(WANDER, { writes: ['position'] });
    const declare = (graph) => {
      const kept = graph.keepTexture({ name: 'kept', format: 'rgba8unorm', width: 8, height: 8, usage: ['target'] });
      graph.addPass({ name: 'clear', module: CLEAR, uses: { target: use.clearedColor(kept) }, keep: true });
    };
    const pass = scene.addPass({ name: 'guest', after: 'lighting', declare });
    return () => {
      for (const each of [instance, system, pass]) each.remove();
      for (const each of [group, glass]) each.dispose();
    };
  }
  let removeGuests;

  return {
    scene,
    /** Returns the frame's options, and the colour that its middle must have in the albedo view. */
    advance(number) {
      if (number % 5 === 0) props.push(addProp(number / 5));
      if (props.length > KEPT.props) props.shift()();
      if (number % 15 === 0) removeGuests = addGuests();
      if (number % 15 === 10) removeGuests();
      if (number % 7 === 0)
        assert.equal(scene.raycast({ origin: [0, 0, 8], direction: [0, 0, -1] }).object, sentinel, 'what a ray hits');
      for (let each = 0; each < 3; each++)
        rows.push(crowd.spawn({ mesh, material, position: [(number % 11) - 5, 0, -4] }));
      while (rows.length > KEPT.rows) crowd.remove(rows.shift());
      const tint = [1, 2, 4].map((bit) => +Boolean(number & bit));
      sentinel.set({ tint });
      const size = SIZES[Math.floor(number / 20) % SIZES.length];
      const options = { scene, camera, size, quality: 'low', ...passesAt(number % PERIOD) };
      return { options, middle: tint.map((part) => part * 255) };
    },
  };
}

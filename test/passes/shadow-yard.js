import { shapes } from 'frameplan';
import { onTestFinished } from 'vitest';
import { readTable } from '../../dist/engine/renderer/passes/raster/draw-table.js';
import { everyCorner, square } from '../support/flat-stage.js';
import { ANTI_ALIASING_ALONE, digest, pictureOf } from '../views/scenes.js';

const effects = {
  ...ANTI_ALIASING_ALONE,
  antiAliasing: false,
  shadows: { cascades: 2, size: 128 },
  spotShadows: { count: 2, size: 64 },
};
/** Enough for a view to get a cache, for its cells to turn static, and for its entries to be drawn. */
export const FILLING_FRAMES = 11;
const FLAT = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];

/** Balls, a cut-out and posed squares over a floor, under the sun and two spot lights. Each is in a cell of its own. */
export function createYard({ engine }) {
  const scene = engine.createScene({ sun: { direction: [1, 3, 1], illuminance: 2, shadowDistance: 20 } });
  onTestFinished(() => scene.dispose());
  const camera = scene.addCamera({ position: [0, 5, 7], lookAt: [0, 0, 0], ev100: 0 });
  const spawn = (values) => {
    const group = scene.createGroup();
    return Object.assign(group, { row: group.spawn(values) });
  };
  const mesh = engine.createMesh({ ...shapes.sphere({ radius: 0.5, segments: 24 }), lod: false });
  const sliding = engine.createMesh(square({ morphTargets: [{ positions: everyCorner(2, 0, 0) }] }));
  const pose = sliding.createPose();
  const [solid, cutout] = [engine.createMaterial(), engine.createMaterial({ alphaMode: 'mask' })];
  spawn({ mesh: engine.createMesh(square()), rotation: FLAT, scale: [9, 9, 1] });
  spawn({ mesh: pose, position: [-2, 1, 2], rotation: FLAT, scale: [0.4, 0.4, 1] });
  spawn({ mesh, material: cutout, position: [2, 1, 1] });
  const ball = spawn({ mesh, material: solid, position: [0, 1, 0] });
  const channels = [{ node: 0, property: 'weights', times: [0, 1], values: [0, 1] }];
  const nodes = [{ mesh: sliding, rotation: FLAT, scale: [0.3, 0.3, 1] }];
  const model = engine.createModel({ nodes, animations: [{ channels }] });
  const instance = model.instantiate(scene, { position: [1, 1.5, 2.5] });
  const crowd = scene.createGroup(model, { animated: true });
  crowd.spawn({ position: [-2, 1.5, -1] });
  const spots = [-1, 1].map((x) => scene.addLight({ type: 'spot', position: [x, 4, 0], intensity: 30, range: 9 }));
  const shot = { scene, camera, size: [64, 48], quality: 'low', layers: 1, effects };
  const tableOf = (table) => readTable(engine.renderer.scenes.get(scene.core).lists[0].tables[table]);
  const castersOf = (table) => tableOf(table).instanceCount;
  return {
    ...{ engine, scene, camera, spawn, mesh, pose, solid, cutout, ball, spots, instance, crowd, effects },
    draw: async (options) => digest(await pictureOf(engine, { ...shot, ...options })),
    still: async (options) => digest(await engine.render({ ...shot, ...options })),
    casters: (...tables) => (tables.length > 0 ? tables : ['sun', 'lamps']).map(castersOf),
    viewportsDrawn: (table) => new Set(tableOf(table).batches.map(({ viewport }) => viewport)).size,
  };
}

export async function filledYard(shared) {
  const yard = createYard(shared);
  for (let frame = 0; frame < FILLING_FRAMES; frame++) await yard.draw();
  return yard;
}

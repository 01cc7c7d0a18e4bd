import type { Engine, Scene, Texture } from 'frameplan';
import { GROUND } from '../common/layers.js';
import { buildCamp } from './camp.js';
import { buildCottage } from './cottage.js';
import { sunAt } from './day.js';
import { fenceMesh } from './fence.js';
import { type Finishes, loadFinishes } from './finishes.js';
import { type Flame, paintPuff } from './flame.js';
import { loadGround } from './ground.js';
import { terrainMesh } from './terrain.js';
import { plantUndergrowth } from './undergrowth.js';
import { Wind } from './wind.js';
import { plantWoods } from './woods.js';

export interface Meadow {
  scene: Scene;
  finishes: Finishes;
  puff: Texture;
  wind: Wind;
  fire: Flame;
  update(time: number, hour: number): void;
}

/** `plants` is the share of the grass and of the far trees that grow, from 0 to 1. */
export async function buildMeadow(engine: Engine, plants: number): Promise<Meadow> {
  const scene = engine.createScene({ sky: 'daylight' });
  const [finishes, ground, wind] = await Promise.all([loadFinishes(engine), loadGround(engine), Wind.load(engine)]);
  scene.add({ mesh: engine.createMesh(terrainMesh()), material: ground, layers: GROUND });
  scene.add({ mesh: engine.createMesh(fenceMesh()), material: finishes.wood });
  buildCottage(engine, scene, finishes);
  plantWoods(engine, scene, finishes.wood, wind, plants);
  plantUndergrowth(engine, scene, finishes.mottled, wind, plants);
  const puff = paintPuff(engine);
  const fire = buildCamp(engine, scene, finishes, puff);

  function update(time: number, hour: number): void {
    scene.set({ sun: { direction: sunAt(hour) } });
    fire.flicker(time);
  }
  return { scene, finishes, puff, wind, fire, update };
}

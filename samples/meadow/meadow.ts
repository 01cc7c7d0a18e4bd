import type { Engine, Scene } from 'frameplan';
import { buildCottage } from './cottage.js';
import { fenceMesh } from './fence.js';
import { loadFinishes } from './finishes.js';
import { terrainMesh } from './terrain.js';
import { plantUndergrowth } from './undergrowth.js';
import { plantWoods } from './woods.js';

export async function buildMeadow(engine: Engine): Promise<Scene> {
  const scene = engine.createScene({ sky: 'daylight' });
  const finishes = await loadFinishes(engine);
  scene.add({ mesh: engine.createMesh(terrainMesh()), material: finishes.ground });
  scene.add({ mesh: engine.createMesh(fenceMesh()), material: finishes.wood });
  buildCottage(engine, scene, finishes);
  plantWoods(engine, scene, finishes.wood);
  plantUndergrowth(engine, scene, finishes.mottled);
  return scene;
}

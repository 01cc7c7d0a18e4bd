import type { Engine, Material } from 'frameplan';

const NAMES = ['masonry', 'mottled', 'tiles', 'wood'] as const;

/** A material for each surface function. Vertices give their colours. */
export type Finishes = Record<(typeof NAMES)[number], Material>;

export async function loadFinishes(engine: Engine): Promise<Finishes> {
  const entries = NAMES.map(async (name) => {
    const surface = await engine.loadSurface(new URL(`surfaces/${name}.glsl`, import.meta.url));
    return [name, engine.createMaterial({ surface })];
  });
  return Object.fromEntries(await Promise.all(entries));
}

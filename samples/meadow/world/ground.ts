// The terrain's material: three layers that repeat, and a splat map that says where each lies.
import type { Engine, Material, Vec3, Vec4 } from 'frameplan';
import { CLAMPED, paint } from '../common/paint.js';
import { noise, tiledNoise } from '../common/random.js';
import { smoothstep, times } from '../common/vectors.js';
import { CAMP, pathX } from './terrain.js';

/** The splat map's side, about the cottage. */
const SPLAT_METRES = 100;

/** How much of the ground is trodden bare, and how much of that is gravel, each from 0 to 1. */
export function wearAt(x: number, z: number): { bare: number; gravel: number } {
  const fromPath = Math.hypot(x - pathX(z), Math.min(z - 2.7, 0));
  const path = smoothstep(1.25, 0.3, fromPath) * smoothstep(49, 42, z);
  const camp = smoothstep(3.6, 1.6, Math.hypot(x - CAMP[0], z - CAMP[2]) + noise(x, z, 1.3) - 0.5);
  return { bare: Math.max(path, camp), gravel: path * (0.15 + 0.6 * noise(x, z, 1.7)) + 0.3 * camp };
}

/** A layer's alpha is its height, so that what stands proud shows first where layers meet. */
const layer = (color: Vec3, contrast: number, heightAt: (u: number, v: number) => number) =>
  function colorAt(u: number, v: number): Vec4 {
    const height = heightAt(u, v);
    return [...times(color, 1 + contrast * (2 * height - 1)), height];
  };
const rough = (u: number, v: number) =>
  0.25 * tiledNoise(u, v, 7) + 0.3 * tiledNoise(u, v, 23) + 0.45 * tiledNoise(u, v, 97);
const stony = (u: number, v: number) => smoothstep(0.3, 0.9, 0.65 * tiledNoise(u, v, 47) + 0.35 * tiledNoise(u, v, 83));

export async function loadGround(engine: Engine): Promise<Material> {
  function weightsAt(u: number, v: number): Vec4 {
    const { bare, gravel } = wearAt((u - 0.5) * SPLAT_METRES, (v - 0.5) * SPLAT_METRES);
    return [1 - bare, bare * (1 - gravel), bare * gravel, 1];
  }
  return engine.createMaterial({
    surface: await engine.loadSurface(new URL('surfaces/ground.glsl', import.meta.url)),
    uniforms: { splatMetres: SPLAT_METRES },
    textures: {
      splat: paint(engine, [320, 320], weightsAt, { ...CLAMPED, colorSpace: 'linear' }),
      turf: paint(engine, [256, 256], layer([0.5, 0.5, 0.5], 0.9, rough)),
      earth: paint(engine, [256, 256], layer([0.24, 0.175, 0.11], 0.55, rough)),
      gravel: paint(engine, [256, 256], layer([0.24, 0.195, 0.135], 0.4, stony)),
    },
  });
}

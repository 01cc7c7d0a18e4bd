import type { Engine, Material, Surface, Texture, Vec3 } from 'frameplan';

/** It blows from the west. */
export const BREEZE: Vec3 = [0.9, 0, 0.35];

/** Makes the materials of plants, which sway. */
export class Wind {
  readonly #grasses: Material[] = [];

  static async load(engine: Engine): Promise<Wind> {
    return new Wind(engine, await engine.loadSurface(new URL('surfaces/wind.glsl', import.meta.url)));
  }

  private constructor(
    private readonly engine: Engine,
    private readonly surface: Surface,
  ) {}

  /** Boughs swing about a trunk that stands firm. */
  leaves(picture: Texture): Material {
    return this.#cutOut(picture, [0.004, 0.05]);
  }

  grass(picture: Texture): Material {
    const material = this.#cutOut(picture, [0.35, 0]);
    this.#grasses.push(material);
    return material;
  }

  partGrassAround(walker: Vec3): void {
    for (const material of this.#grasses) material.set({ uniforms: { walker: [...walker, 0.9] } });
  }

  #cutOut(baseColorMap: Texture, give: number[]): Material {
    const { engine, surface } = this;
    const uniforms = { wind: BREEZE, give };
    return engine.createMaterial({ baseColorMap, alphaMode: 'mask', surface, uniforms, maxDisplacement: 0.5 });
  }
}

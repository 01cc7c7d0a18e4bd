// A view from above into a render target, which the overlay shows with markers on it.
import type { Engine, Overlay, RenderTarget, Scene, Texture, Vec3, ViewOptions } from 'frameplan';
import { GROUND, SOLID, TREES } from '../common/layers.js';
import { add, ahead, UP } from '../common/vectors.js';

const [METRES, TEXELS] = [36, 256];

export class Minimap {
  readonly view: ViewOptions & { target: RenderTarget };

  constructor(
    private readonly engine: Engine,
    scene: Scene,
  ) {
    this.view = {
      camera: scene.addCamera({ projection: 'orthographic', height: METRES, far: 80 }),
      target: engine.createRenderTarget({ width: TEXELS, height: TEXELS }),
      layers: SOLID | GROUND | TREES,
      // With no lighting it is cheap, and as clear by night as by day.
      view: 'albedo',
    };
  }

  /** What lies ahead is up. */
  centreOn(place: Vec3, yaw: number): void {
    Object.assign(this.view.camera, { position: add(place, UP, 50), lookAt: place, up: ahead(yaw) });
  }

  /** A marker that is off the map stays at its edge. */
  draw(overlay: Overlay, left: number, top: number, side: number, markers: [Texture, Vec3][]): void {
    const { camera, target } = this.view;
    const [rim, half] = [Math.ceil(side / 70), side / 16];
    overlay.rect(left - rim, top - rim, side + 2 * rim, side + 2 * rim, { color: [0.75, 0.68, 0.5] });
    overlay.image(target, left, top, side, side);
    for (const [icon, place] of markers) {
      const at = this.engine.project(place, { camera, size: [TEXELS, TEXELS] }) ?? [0, 0];
      const [x, y] = at.map((texels) => Math.min(Math.max((texels / TEXELS) * side, half), side - half));
      overlay.image(icon, left + x - half, top + y - half, 2 * half, 2 * half);
    }
  }
}

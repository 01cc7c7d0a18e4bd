import { vec3d } from 'wgpu-matrix';
import { asArgument, toVec3 } from '../../common/values.js';
import { upFor } from '../camera-view.js';
import { type Placement, SceneObject } from '../scene-object.js';
import { changeDecal, type DecalValues, defaultDecal } from './decal-options.js';
import { copyValues, splitOptions } from './own-options.js';

/** The box's edges in the decal's own frame: the picture's right, its up, and back towards the projector. */
function edgesOf({ size, direction, angle }: Required<DecalValues>): number[] {
  const forward = vec3d.divScalar(Array.from(direction), Math.hypot(...toVec3(direction)));
  const right = vec3d.normalize(vec3d.cross(forward, asArgument(upFor(toVec3(forward)))));
  const up = vec3d.cross(right, forward);
  const turned = (cos: number, sin: number, length: number) =>
    vec3d.addScaled(vec3d.scale(right, cos * length), up, sin * length);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [...turned(cos, sin, size[0]), ...turned(-sin, cos, size[1]), ...vec3d.scale(forward, -size[2])];
}

/**
 * A picture that is projected onto the opaque surfaces in a box, from `scene.addDecal`. It marks the objects that share
 * a layer with it, and is lit as they are. A later decal lies over an earlier one.
 *
 * @example
 * const scorch = scene.addDecal({ position: [2, 0, 1], size: [1.5, 1.5, 0.4], baseColorMap: texture, roughness: 1 });
 */
export class Decal extends SceneObject {
  /** @internal */
  style = defaultDecal;
  /** @internal */
  edges = edgesOf(defaultDecal);

  /** A copy of every option but those of its placement. */
  get values(): Required<DecalValues> {
    return copyValues(this.style);
  }

  /**
   * Changes what is given, from the next frame on.
   *
   * @example
   * decal.set({ opacity: 0.5 });
   */
  override set(options: DecalValues & Placement): void {
    this.checkUsable();
    const [placement, changes] = splitOptions('a decal', options, defaultDecal);
    const values = changeDecal(this.style, changes, this.tree.scene.library);
    changes.baseColorMap?.heedAlpha();
    super.set(placement);
    this.style = values;
    this.edges = edgesOf(values);
  }
}

// Finds which of a frame's views use the render targets that others write.

import type { LastingTexture } from '../../frame/plan/declarations.js';
import { cameraViewOf } from '../../scene/camera-view.js';
import { MaterialVisibility } from '../../scene/material-visibility.js';
import type { Scene } from '../../scene/scene.js';
import type { RenderTarget } from '../render-target.js';
import type { ViewSetup } from './view-setup.js';

/** The render targets that users' passes use in one view. */
export interface TargetUses {
  targets: ReadonlySet<LastingTexture>;
  writtenTargets: ReadonlySet<LastingTexture>;
}

export interface DeclaredView {
  setup: ViewSetup;
  custom: TargetUses | undefined;
}

const FLOAT_EPSILON = 2 ** -23;

/** Floats are coarse far from zero, so the planes are made about the camera, moved to it, and rounded outwards. */
function worldPlanesOf({ pose, config }: ViewSetup): Float32Array {
  const planes = cameraViewOf(pose, config.width, config.height, pose.position).planes.slice();
  const [x, y, z] = pose.position;
  for (let at = 0; at < planes.length; at += 4) {
    const distance = planes[at + 3] - (planes[at] * x + planes[at + 1] * y + planes[at + 2] * z);
    planes[at + 3] = distance + Math.abs(distance) * FLOAT_EPSILON;
  }
  return planes;
}

const writes = ({ setup, custom }: DeclaredView, target: LastingTexture) =>
  setup.config.target === target || Boolean(custom?.writtenTargets.has(target));

/** For one freeze. Frustums and materials are looked at only when they are asked about, since most frames never ask. */
export class ViewDependences {
  private readonly planes = new Map<ViewSetup, Float32Array>();
  private readonly materials = new Map<RenderTarget, MaterialVisibility>();

  constructor(private readonly scene: Scene) {}

  /** Whether the view may show the target that the writer draws to. */
  showsDrawn(view: DeclaredView, writer: DeclaredView): boolean {
    const { target } = writer.setup.config;
    return target !== undefined && this.mayShow(view, target);
  }

  /** Whether the view may show a target that the writer's passes write, and that it does not write itself. */
  showsWritten(view: DeclaredView, writer: DeclaredView): boolean {
    for (const target of writer.custom?.writtenTargets ?? [])
      if (!writes(view, target) && this.mayShow(view, target as RenderTarget)) return true;
    return false;
  }

  shows(view: DeclaredView, writer: DeclaredView): boolean {
    return this.showsDrawn(view, writer) || this.showsWritten(view, writer);
  }

  /** Whether the passes of both views write one target. */
  writeTheSame(a: DeclaredView, b: DeclaredView): boolean {
    for (const target of a.custom?.writtenTargets ?? []) if (b.custom?.writtenTargets.has(target)) return true;
    return false;
  }

  /** Whether it matters which of the two is drawn first. */
  areLinked(a: DeclaredView, b: DeclaredView): boolean {
    return this.shows(a, b) || this.shows(b, a) || this.writeTheSame(a, b);
  }

  /** Through its overlay, a pass, or a material that it sees. */
  mayShow({ setup, custom }: DeclaredView, target: RenderTarget): boolean {
    if (setup.overlay?.textures.includes(target) || custom?.targets.has(target)) return true;
    if (target.users.size === 0) return false;
    const { tree, groups } = this.scene;
    const materials = this.materials.get(target) ?? new MaterialVisibility(tree, groups, target.users);
    const planes = this.planes.get(setup) ?? worldPlanesOf(setup);
    this.materials.set(target, materials);
    this.planes.set(setup, planes);
    return materials.mayBeSeen(setup.config.layers, planes);
  }
}

import { mat4d, vec3d, vec4d } from 'wgpu-matrix';
import { vec3Of } from '../../../common/bounds.js';
import { toVec3, type Vec2, type Vec3 } from '../../../common/values.js';
import type { CameraPose, CameraView } from '../../../scene/camera-view.js';
import { cameraViewOf } from '../../../scene/camera-view.js';

/** Lines are cut this many pixels outside the picture, where even the widest no longer shows. */
const MARGIN = 1024;
/** Scratch, since a frame may have many thousands of lines. */
const [start, end, cut] = [0, 1, 2].map(() => vec4d.create());

/** A line of sight. It starts at the eye, or in the eye's plane if the camera is orthographic. */
export interface ViewRay {
  origin: Vec3;
  /** A unit vector. */
  direction: Vec3;
}

/** Between the world and a picture's pixels, in doubles. A point on the screen is its x, its y and its depth. */
export class ScreenSpace {
  private readonly camera: CameraView;
  /** The clip planes, made on first use, since only lines need them. */
  private planes: Float64Array[] | undefined;

  constructor(
    pose: CameraPose,
    readonly width: number,
    readonly height: number,
  ) {
    this.camera = cameraViewOf(pose, width, height);
  }

  /** The planes in clip space at which lines are cut. */
  private get bounds(): Float64Array[] {
    if (this.planes) return this.planes;
    const [wide, tall] = [1 + (2 * MARGIN) / this.width, 1 + (2 * MARGIN) / this.height];
    const sides = [-1, 1].flatMap((side) => [vec4d.create(side, 0, 0, wide), vec4d.create(0, side, 0, tall)]);
    this.planes = [vec4d.create(0, 0, -1, 1), vec4d.create(0, 0, 1, 0), ...sides];
    return this.planes;
  }

  pixelOf(point: Vec3): Vec2 | undefined {
    if (vec3d.transformMat4([...point], this.camera.view, start)[2] >= 0) return undefined;
    const [x, y] = this.toScreen(this.toClip(point, start));
    return [x, y];
  }

  /** Clips a line to the view (Liang-Barsky), and returns its ends in screen space. */
  segmentOf(from: Vec3, to: Vec3): [Vec3, Vec3] | undefined {
    this.toClip(from, start);
    this.toClip(to, end);
    let first = 0;
    let last = 1;
    for (const plane of this.bounds) {
      const atStart = vec4d.dot(plane, start);
      const atEnd = vec4d.dot(plane, end);
      if (atStart < 0 && atEnd < 0) return undefined;
      if (atStart < 0) first = Math.max(first, atStart / (atStart - atEnd));
      if (atEnd < 0) last = Math.min(last, atStart / (atStart - atEnd));
    }
    if (first > last) return undefined;
    return [this.toScreen(vec4d.lerp(start, end, first, cut)), this.toScreen(vec4d.lerp(start, end, last, cut))];
  }

  toWorld([x, y, depth]: Vec3): Vec3 {
    const clip = [(2 * x) / this.width - 1, 1 - (2 * y) / this.height, depth];
    const seen = vec3d.transformMat4(clip, mat4d.inverse(this.camera.projection));
    return toVec3(vec3d.transformMat4(seen, mat4d.inverse(this.camera.view)));
  }

  rayThrough(x: number, y: number): ViewRay {
    const { projection, view, position, forward, isOrthographic } = this.camera;
    const right = ((2 * x) / this.width - 1 + projection[8]) / projection[0];
    const up = (1 - (2 * y) / this.height + projection[9]) / projection[5];
    const aside = vec3Of((axis) => right * view[axis * 4] + up * view[axis * 4 + 1]);
    if (isOrthographic) return { origin: vec3Of((axis) => position[axis] + aside[axis]), direction: toVec3(forward) };
    return { origin: toVec3(position), direction: toVec3(vec3d.normalize(vec3d.add([...forward], [...aside]))) };
  }

  private toClip(point: Vec3, result: Float64Array): Float64Array {
    vec4d.set(point[0], point[1], point[2], 1, result);
    return vec4d.transformMat4(result, this.camera.viewProjection, result);
  }

  private toScreen(clip: Float64Array): Vec3 {
    const w = clip[3];
    return [((clip[0] / w + 1) / 2) * this.width, ((1 - clip[1] / w) / 2) * this.height, clip[2] / w];
  }
}

import { vec3d } from 'wgpu-matrix';
import { asArgument } from '../common/values.js';
import type { FrameBuilder } from '../frame/app/frame-builder.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { Camera, CameraView } from '../scene/camera.js';
import type { Scene } from '../scene/scene.js';
import { KeptResources } from './kept-resources.js';

/** The views that were shown longest ago give up their memory beyond this. */
const MOST_VIEWS = 8;
/** A camera that turns by 30 degrees, or moves by this share of its far distance, in one frame has made a cut. */
const [CUT_COSINE, CUT_DISTANCE] = [Math.cos(Math.PI / 6), 0.02];

/** Where a frame stands in the run of frames that one camera has taken of one scene. */
export interface TemporalState {
  /** How many frames of the run came before. At 0, `kept` holds nothing that can be read. */
  age: number;
  previousCamera: CameraView;
  kept: KeptResources;
  /** The frame is one of those that a still is averaged from. */
  isStill: boolean;
}

interface ViewSetup {
  scene: Scene;
  camera: Camera;
  cameraView: CameraView;
  /** Whatever decides the shape of what is kept. A run ends when it changes. */
  setup: readonly unknown[];
  cut: boolean;
}

interface HistoryEntry {
  shot: ViewSetup;
  age: number;
  kept: KeptResources;
  failed: boolean;
}

const isCut = (before: CameraView, after: CameraView): boolean =>
  vec3d.dot(asArgument(before.forward), asArgument(after.forward)) < CUT_COSINE ||
  vec3d.distance(asArgument(before.position), asArgument(after.position)) > CUT_DISTANCE * after.far;

const follows = (shot: ViewSetup, last: ViewSetup): boolean =>
  !shot.cut &&
  shot.setup.every((each, index) => each === last.setup[index]) &&
  !isCut(last.cameraView, shot.cameraView);

export class ViewHistory {
  /** The latest comes last. */
  private readonly runs: HistoryEntry[] = [];

  /** The frames of one still are frozen together, so all stills can take turns with these. */
  private readonly keptForStills: KeptResources;

  constructor(private readonly loop: FrameLoop) {
    this.keptForStills = new KeptResources(loop);
  }

  advance(frame: FrameBuilder, shot: ViewSetup): TemporalState {
    const position = this.runs.findIndex((run) => run.shot.scene === shot.scene && run.shot.camera === shot.camera);
    const last = position < 0 ? undefined : this.runs.splice(position, 1)[0];
    if (this.runs.length === MOST_VIEWS) this.runs.shift()?.kept.destroy();

    const goesOn = last !== undefined && !last.failed && follows(shot, last.shot);
    const kept = last?.kept ?? new KeptResources(this.loop);
    const age = goesOn ? last.age + 1 : 0;
    const previousCamera = (goesOn ? last.shot : shot).cameraView;
    this.runs.push({ shot, age, kept, failed: false });
    frame.whenRecorded.push((_, failed) => {
      // Later frames may have been frozen since, so it is the latest of them that is marked.
      if (failed) for (const run of this.runs) run.failed ||= run.kept === kept;
    });
    return { age, previousCamera, kept, isStill: false };
  }

  /** It leaves every run as it is. */
  still(cameraView: CameraView, age: number): TemporalState {
    return { age, previousCamera: cameraView, kept: this.keptForStills, isStill: true };
  }
}

// The two halves of a scene's frame. The shape decides its plan, and the inputs fill that plan in.

import type { PoseParams } from '../animation/jobs/pose-job.js';
import type { GraphInputs, GraphShape } from '../frame/app/graph-recorder.js';
import type { Readback } from '../frame/app/readback.js';
import type { SwapChain } from '../frame/app/swap-chain.js';
import type { GpuBuffer, GpuTexture } from '../gpu/resources.js';
import type { LibraryFrame } from '../resources/library.js';
import type { SampledImage } from '../resources/textures/sampled-image.js';
import type { ParticleCapacity } from '../scene/effects/emitters.js';
import type { SceneInputs } from '../scene/gpu-scene.js';
import type { SystemShape } from '../scene/scene-ticker.js';
import type { Quality } from './effects.js';
import type { ViewValues } from './jobs/view-values.js';
import type { KeptResources } from './kept-resources.js';
import type { LampAtlas } from './passes/lamp-shadows/lamp-atlas.js';
import type { OverlayDrawing } from './passes/overlay/overlay-drawing.js';
import type { ShadowCacheState, ShadowTable } from './passes/shadow-cache/cache-state.js';
import type { ReadbackKind, ViewReadbacks } from './sensors/readback-kinds.js';
import type { ViewConfig } from './views/frame-config.js';
import type { TemporalState, ViewHistory } from './views/view-history.js';
import type { ViewSetup } from './views/view-setup.js';

/** Where users' passes go, and what they leave there. */
export interface CustomShape {
  graph: GraphShape;
  /**
   * For each insertion point: the number of passes recorded so far, and the recorded resource that holds the colour.
   */
  places: ({ end: number; color: number | undefined } | undefined)[];
}

/** Everything about a view that decides its passes. A count or size is 0 where its effect is off. */
export interface ViewShape {
  /** Its position in the caller's list. Sensor views come after those. */
  index: number;
  width: number;
  height: number;
  shading: ViewConfig['shading'];
  /** `picture` is a viewport that is the whole picture, and is drawn straight to it. A draft or a sensor view has `none`. */
  output: 'picture' | 'viewport' | 'target' | 'none';
  /** The index of the view's origin among the frame's origins. */
  origin: number;
  cascades: number;
  shadowSize: number;
  lampAtlas: LampAtlas;
  skyMapSize: number;
  reflectionSpacing: number;
  rainCapacity: number;
  hasShadowTints: boolean;
  hasAmbientOcclusion: boolean;
  /** At most one of these two, since they use the same maps. */
  hasSkyOcclusion: boolean;
  hasGround: boolean;
  hasGroundTints: boolean;
  hasBouncedLight: boolean;
  isAutoExposed: boolean;
  hasDaylight: boolean;
  hasFog: boolean;
  quality: Quality;
  hasAntiAliasing: boolean;
  isStill: boolean;
  /** See stills/shared-traces.ts. */
  sharesTraces: boolean;
  hasBloom: boolean;
  /** What is read back of it, beside the picture. */
  readbacks: readonly ReadbackKind[];
  hasOverlay: boolean;
  custom: CustomShape | undefined;
}

export interface PictureShape {
  width: number;
  height: number;
  isPresented: boolean;
  isReadBack: boolean;
  hasOverlay: boolean;
}

export interface FrameShape {
  workers: number;
  systems: readonly SystemShape[];
  /** The number of partitions in each draw list. */
  partitions: number;
  hasLights: boolean;
  lightBlocks: number;
  hasBlended: boolean;
  hasTransmissive: boolean;
  hasExtended: boolean;
  displacement: LibraryFrame['displacement'];
  hasCharacters: boolean;
  hasDecals: boolean;
  particles: ParticleCapacity | undefined;
  environmentMips: number;
  /** How many render targets its materials and overlays sample. */
  shownTargets: number;
  /** How many times each view is drawn, with a new jitter. It is 1 except in a still. */
  samples: number;
  picture: PictureShape | undefined;
  /** In the order that they are drawn. */
  views: ViewShape[];
}

export interface ViewInputs {
  setup: ViewSetup;
  values: ViewValues;
  history: ViewHistory;
  /** The view's previous frame, or undefined after a cut. */
  previous: TemporalState | undefined;
  /** Resources whose contents do not last from one frame to the next. */
  scratch: KeptResources;
  shadowCache: { bufferOf(shape: ViewShape, table: ShadowTable, state: ShadowCacheState | undefined): GpuBuffer };
  pickMap: GpuTexture;
  custom: GraphInputs | undefined;
  readbacks: ViewReadbacks | undefined;
  /** The view's next sample in this frame. */
  next: ViewInputs | undefined;
}

export interface FrameInputs {
  /** The slot of the frame's bucket. */
  slot: number;
  scene: SceneInputs;
  posing: PoseParams | undefined;
  /** In the order of `FrameShape.views`. */
  views: ViewInputs[];
  /** A 1x1 texture to bind for disabled effects. It has a depth format, since it also replaces shadow maps. */
  blank: GpuTexture;
  environmentMap: GpuTexture | undefined;
  shownTargets: readonly SampledImage[];
  overlay: OverlayDrawing | undefined;
  swapChain: SwapChain | undefined;
  readback: Readback | undefined;
}

// Gathers what one call reads back of its views, from however many frames it takes. App thread.

import type { Vec3 } from '../../common/values.js';
import type { PendingFrame } from '../../frame/app/pending-frame.js';
import type { Device } from '../../gpu/device.js';
import { type Identify, identifierOf } from '../../scene/queries/object-ids.js';
import type { ViewConfig } from '../views/frame-config.js';
import type { FrameSetup } from '../views/view-setup.js';
import { decodeLinear } from './linear-light.js';
import { createOutputs, type FrameOutputs, type Outputs, refuseOutput } from './outputs.js';
import type { ReadbackKind, ViewReadbacks } from './readback-kinds.js';
import { startReadbacks } from './view-readbacks.js';

export type ViewTexels = Partial<Record<ReadbackKind, ArrayBufferLike>>;

function withoutFourth(vectors: Float32Array): Float32Array {
  const packed = new Float32Array((vectors.length / 4) * 3);
  for (let from = 0, to = 0; from < vectors.length; from += 4)
    for (let part = 0; part < 3; part++) packed[to++] = vectors[from + part];
  return packed;
}

export class ViewResults {
  /** If the scene's background is a colour. */
  readonly background: Vec3 | undefined;
  identify: Identify = () => refuseOutput('id');
  private readonly readbacks = new Map<ViewConfig, ViewReadbacks>();

  /** `ofViewports` is read back of every lit viewport, whatever its `outputs` are. */
  constructor(
    private readonly setup: FrameSetup,
    private readonly ofViewports: readonly ReadbackKind[] = [],
  ) {
    const { background } = setup.environment;
    this.background = typeof background === 'string' ? undefined : background;
  }

  /** Call at a freeze, straight after the tick, if the frame reads these views back. */
  noteIds(views: readonly { config: ViewConfig }[]): void {
    const { tree, allGroups } = this.setup.config.scene;
    if (views.some(({ config }) => config.outputs.includes('id'))) this.identify = identifierOf(tree, allGroups);
  }

  /** Call at a freeze. These readbacks take the place of any that an earlier frame made of the view. */
  start(device: Device, frame: PendingFrame, view: ViewConfig): ViewReadbacks {
    const more = view.shading === 'lit' && !view.target ? this.ofViewports : [];
    const started = startReadbacks(device, frame, view, [...new Set([...view.outputs, ...more])]);
    this.readbacks.set(view, started);
    return started;
  }

  /** For each of the caller's views, with its sensor view's. */
  texels(): Promise<ViewTexels[]> {
    const texelsOf = async (view: ViewConfig) => {
      const all = { ...this.readbacks.get(view), ...(view.sensor && this.readbacks.get(view.sensor)) };
      const read = Object.entries(all).map(async ([kind, { picture }]) => [kind, (await picture).pixels.buffer]);
      return Object.fromEntries(await Promise.all(read));
    };
    return Promise.all(this.setup.config.views.map(texelsOf));
  }

  outputsOf(texels: readonly ViewTexels[]): Outputs[] {
    const { background } = this;
    return this.setup.config.views.map(({ width, height }, index) => {
      const { depth, normal, id, motion, hdr } = texels[index];
      return createOutputs(width, height, {
        depth: depth && (() => new Float32Array(depth)),
        normal: normal && (() => withoutFourth(new Float32Array(normal))),
        id: id && (() => new Uint32Array(id)),
        motion: motion && (() => new Float32Array(motion)),
        hdr: hdr && (() => decodeLinear(new Uint16Array(hdr), background, new Float32Array(width * height * 4))),
      });
    });
  }

  /** Call once the frame is frozen. Nobody has to await the promises, since `done` carries the frame's error too. */
  frameOutputs(): FrameOutputs {
    const viewOutputs = this.texels().then((texels) => this.outputsOf(texels));
    const outputs = viewOutputs.then(([first]) => first);
    outputs.catch(() => {});
    return { outputs, viewOutputs, identify: this.identify };
  }
}

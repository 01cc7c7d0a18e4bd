// Users' passes are declared in every frame. The declarations are split into a shape, which is the key of a cached
// plan, and the inputs that fill the plan in.

import { FrameplanError } from '../../common/errors.js';
import type { TextureDesc } from '../../gpu/addon.js';
import type { MemoryKind } from '../../gpu/protocol.js';
import { limits } from '../../gpu/protocol.js';
import { alignUp } from '../../gpu/range-allocator.js';
import type { GpuResource, GpuTexture, TextureShape } from '../../gpu/resources.js';
import { shapeOf } from '../../gpu/resources.js';
import { copyPlainData } from '../../jobs/plain-data.js';
import { CONSTANT_BYTES_PER_BUCKET } from '../plan/bucket.js';
import type {
  FrameBufferRange,
  FrameResource,
  FrameTexture,
  ImportedBuffer,
  ImportedTexture,
  LastingTexture,
  PassDeclaration,
  ResourceUse,
  TransientTexture,
} from '../plan/declarations.js';
import { FRAME_CONSTANTS, use } from '../plan/declarations.js';
import type { SlotUse } from '../plan/plan-outline.js';
import type { FrameLoop } from './frame-loop.js';
import type { PendingFrame } from './pending-frame.js';
import type { Picture } from './readback.js';
import { Readback, readbackPass } from './readback.js';

/** The first half of a bucket's constants is for the renderer's own blocks. */
export const FIRST_CUSTOM_CONSTANT = CONSTANT_BYTES_PER_BUCKET / 2;

/** What a recorded use refers to. The fields that its source does not need are undefined. */
interface RecordedResource {
  source: 'transient' | 'import' | 'built-in' | 'constants';
  name: string;
  texture: TextureShape | undefined;
  memory: MemoryKind | undefined;
}

interface RecordedPass extends Required<Pick<PassDeclaration, 'name' | 'queue' | 'chunks' | 'keep'>> {
  module: string | undefined;
  names: string[];
  /** A slot is a position among the recorded resources. */
  uses: SlotUse[];
}

export interface GraphShape {
  resources: RecordedResource[];
  passes: RecordedPass[];
}

export interface GraphInputs {
  /** By pass. */
  params: unknown[];
  /** Indexed by recorded resource, for imports. They are called when the frame is prepared. */
  acquirers: (() => GpuResource)[];
}

const refusal = (detail: string, remedy?: string) => new FrameplanError('BAD_ARGUMENT', detail, { remedy });

/** Records the passes of one view, or of a frame with no scene. */
export class GraphRecorder {
  readonly shape: GraphShape = { resources: [], passes: [] };
  readonly inputs: GraphInputs = { params: [], acquirers: [] };
  /** The render targets that its passes use. */
  readonly targets = new Set<LastingTexture>();
  readonly writtenTargets = new Set<LastingTexture>();
  private readonly slots = new Map<FrameResource, number>();
  private isOpen = true;

  constructor(
    private readonly loop: FrameLoop,
    readonly frame: PendingFrame,
  ) {}

  /** Users' code may have kept the graph, and must not add to a frame that is frozen. */
  close(): void {
    this.isOpen = false;
  }

  addPass({ name, queue = 'graphics', module, params, chunks = 1, keep = false, uses }: PassDeclaration): void {
    this.checkOpen();
    const user = `pass "${name}"`;
    const named = Object.values(uses);
    const pass = {
      name,
      queue,
      chunks,
      keep,
      module,
      names: Object.keys(uses),
      uses: named.map((each) => this.record(user, each)),
    };
    this.loop.objects.checkWithin(user, params);
    const { reloader } = this.loop;
    const copy = copyPlainData(params);
    this.inputs.params.push(reloader ? reloader.currentParams(user, module, copy) : copy);
    this.shape.passes.push(pass);
    this.noteDependences(named);

    // Materials sample their textures with no barrier, so transition those textures straight back to shader read.
    const isMoved = ({ owner, purpose }: ResourceUse) =>
      owner && !owner.isRenderTarget && (queue !== 'graphics' || purpose !== 'sampled');
    const moved = named.filter(isMoved).map(({ resource }, index) => [`texture ${index}`, use.read(resource)]);
    if (moved.length > 0) this.addPass({ name: 'hand-over', uses: Object.fromEntries(moved), keep: true });
  }

  /** As `addPass`, for a module that the user wrote. */
  addUsersPass(pass: PassDeclaration, module: string): void {
    this.addPass({ ...pass, module: this.loop.reloader?.currentModule(module) ?? module });
  }

  createTexture(desc: TextureDesc): TransientTexture {
    this.checkOpen();
    return { ...shapeOf(desc), transient: true };
  }

  /** A placeholder for the plan's texture of the same name, resolved when the passes are replayed. */
  builtInTexture(desc: TextureDesc): TransientTexture {
    const texture = this.createTexture(desc);
    this.add(texture, 'built-in');
    return texture;
  }

  importTexture(desc: TextureDesc, acquire: () => GpuTexture): ImportedTexture {
    this.checkOpen();
    const texture: ImportedTexture = { ...shapeOf(desc), imported: true };
    this.add(texture, 'import', acquire);
    return texture;
  }

  addConstants(data: NodeJS.TypedArray): FrameBufferRange {
    this.checkOpen();
    this.frame.constantBlocks ??= [];
    const { constantBlocks } = this.frame;
    const last = constantBlocks.at(-1);
    const padded = (bytes: number) => alignUp(bytes, limits.bufferBindingAlignment);
    const offset = last ? last.offset + padded(last.bytes.length) : FIRST_CUSTOM_CONSTANT;
    const size = padded(data.byteLength);
    if (offset + size > CONSTANT_BYTES_PER_BUCKET) {
      const most = CONSTANT_BYTES_PER_BUCKET - FIRST_CUSTOM_CONSTANT;
      throw new FrameplanError('LIMIT_EXCEEDED', `a frame has at most ${most} bytes of constants`);
    }
    constantBlocks.push({ offset, bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice() });
    return { buffer: FRAME_CONSTANTS, offset, size };
  }

  readTexture(texture: FrameTexture | LastingTexture): Promise<Picture> {
    this.checkOpen();
    const { resource } = use.copySource(texture);
    if (resource.kind !== 'texture') throw refusal('readTexture takes a texture, not a buffer');
    const readback = new Readback(this.loop.device, this.frame, resource);
    const buffer: ImportedBuffer = { kind: 'buffer', name: 'readback', size: 0, memory: 'readback', imported: true };
    this.add(buffer, 'import', () => readback.acquire());
    this.addPass(readbackPass(texture, buffer));
    return readback.picture;
  }

  /** The resource's index among the recorded resources. */
  slotOf(user: string, resource: FrameResource): number {
    const known = this.slots.get(resource);
    if (known !== undefined) return known;
    if (resource === FRAME_CONSTANTS) return this.add(resource, 'constants');
    if ('transient' in resource) return this.add(resource, 'transient');
    if ('imported' in resource) throw refusal(`${user} uses "${resource.name}" of another frame or view`);
    this.loop.objects.check(user, resource);
    // A resource that a pass names must be fully uploaded in this frame, even if it was just created.
    this.loop.uploads.expedite(resource);
    return this.add(resource, 'import', () => resource);
  }

  private noteDependences(uses: readonly ResourceUse[]): void {
    const { dependences } = this.loop;
    for (const { resource, reads } of uses)
      if (reads && 'handle' in resource) dependences.noteRead(this.frame, resource);
    for (const { resource, writes } of uses)
      if (writes && 'handle' in resource) dependences.noteWrite(this.frame, resource);
  }

  private record(user: string, given: ResourceUse): SlotUse {
    const { resource, owner, purpose, reads, writes, mip, mipCount, layer, layerCount } = given;
    if (owner && writes && !owner.isRenderTarget)
      throw refusal(`${user} writes a material's texture`, 'Write a render target, which materials can show too.');
    const slot = this.slotOf(user, resource);
    if (owner?.isRenderTarget) this.targets.add(owner);
    if (owner && writes) this.writtenTargets.add(owner);
    const range = given.range && { offset: given.range.offset, size: given.range.size };
    return { slot, purpose, reads, writes, mip, mipCount, layer, layerCount, range };
  }

  private add(resource: FrameResource, source: RecordedResource['source'], acquire?: () => GpuResource): number {
    const isTexture = resource.kind === 'texture';
    const texture = isTexture ? shapeOf({ ...resource, usage: [...resource.usage] }) : undefined;
    const memory = isTexture ? undefined : resource.memory;
    const slot = this.shape.resources.push({ source, name: resource.name, texture, memory }) - 1;
    this.slots.set(resource, slot);
    if (acquire) this.inputs.acquirers[slot] = acquire;
    return slot;
  }

  private checkOpen(): void {
    if (!this.isOpen)
      throw refusal('a graph is used after its declare has returned', 'Declare passes before you await.');
  }
}

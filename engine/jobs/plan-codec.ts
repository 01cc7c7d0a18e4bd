// A plan is written once, as numbers in shared memory, where posting it would clone it once for every worker.
// Strings, shared arrays and pinned objects are sent to each worker once, and the plan buffer holds only their numbers.
import { sharedArray } from '../common/shared-array.js';
import { pinOf } from '../gpu/pin.js';
import { typedArrays } from './plain-data.js';
import { noteSharedBytes } from './shared-garbage.js';

const Tag = {
  number: 0,
  undefined: 1,
  null: 2,
  false: 3,
  true: 4,
  sent: 5,
  array: 6,
  object: 7,
  typedArray: 8,
} as const;
/** Short, so that a large upload's memory is soon released. */
const ARRAY_LIFETIME_FRAMES = 8;
/** Longer than any cycle of frame slots and rotating buffers. */
const OBJECT_LIFETIME_FRAMES = 24;
const FRAMES_BETWEEN_SWEEPS = 16;

/** Brings a worker's dictionary from version `since` to `version`. */
export interface DictionaryUpdate {
  since: number;
  version: number;
  added: [number, unknown][];
  /** Absent if nothing changed. */
  live?: Float64Array;
  /** The size of all the shared buffers that have ever been sent, each once. */
  sharedBytes: number;
}

const NOT_SENT = 0;

interface Entry {
  /** The dictionary version that added the entry, or NOT_SENT while only one frame has used it. */
  id: number;
  lastUsed: number;
}

/** The keys of an object, in order. They are sent once for all objects that have them. */
interface Shape {
  keys: readonly string[];
  entry: Entry;
}

/**
 * The app thread's end. It writes a frame when that frame is prepared, after all threads have read the previous one.
 */
export class PlanWriter {
  /** Shared with every thread. It is replaced when it grows. */
  buffer = sharedArray(Float64Array, 4096);
  /** The dictionary's version. */
  version = 0;
  private readonly entries = new Map<unknown, Entry>();
  private readonly sentBuffers = new WeakSet<SharedArrayBuffer>();
  private sharedBytes = 0;
  private readonly shapes = new Map<string, Shape>();
  /** The shapes of the last frame's objects, in order. Most frames repeat them. */
  private readonly expectedShapes: Shape[] = [];
  private objects = 0;
  private frame = 0;
  private length = 0;

  begin(frame: number): void {
    this.frame = frame;
    this.objects = 0;
    this.length = 0;
  }

  putNumber(value: number): void {
    if (this.length === this.buffer.length) this.reserve(1);
    this.buffer[this.length++] = value;
  }

  /** A reader can skip what comes before `closeSection`, and return to it later. */
  openSection(): number {
    this.putNumber(0);
    return this.length - 1;
  }

  closeSection(section: number): void {
    this.buffer[section] = this.length;
  }

  /** Plain data, as `copyPlainData` accepts it. */
  put(value: unknown): void {
    if (typeof value === 'number') this.pair(Tag.number, value);
    else if (typeof value === 'string') this.pair(Tag.sent, this.entryOf(value).id);
    else if (typeof value === 'boolean') this.pair(value ? Tag.true : Tag.false, 0);
    else if (value === undefined) this.pair(Tag.undefined, 0);
    else if (value === null) this.pair(Tag.null, 0);
    else this.putObject(value as object);
  }

  /** Forgets what only older frames used. */
  end(): void {
    if (this.frame % FRAMES_BETWEEN_SWEEPS !== 0) return;
    let hasChanged = false;
    for (const [value, { id, lastUsed }] of this.entries) {
      if (this.frame - lastUsed <= (ArrayBuffer.isView(value) ? ARRAY_LIFETIME_FRAMES : OBJECT_LIFETIME_FRAMES))
        continue;
      this.entries.delete(value);
      hasChanged ||= id !== NOT_SENT;
    }
    for (const [name, { keys }] of this.shapes) if (!this.entries.has(keys)) this.shapes.delete(name);
    // Shapes beyond this frame's objects may have just been deleted.
    this.expectedShapes.length = this.objects;
    if (hasChanged) this.version++;
  }

  updateFor(since: number): DictionaryUpdate {
    const { version, sharedBytes } = this;
    if (since === version) return { since, version, added: [], sharedBytes };
    const added: DictionaryUpdate['added'] = [];
    const live: number[] = [];
    this.entries.forEach(({ id }, value) => {
      if (id !== NOT_SENT) live.push(id);
      if (id > since) added.push([id, value]);
    });
    return { since, version, added, sharedBytes, live: new Float64Array(live) };
  }

  private entryOf(value: unknown): Entry {
    let entry = this.entries.get(value);
    if (!entry || entry.id === NOT_SENT) {
      entry = { id: ++this.version, lastUsed: 0 };
      this.entries.set(value, entry);
      this.countWithin(value);
    }
    entry.lastUsed = this.frame;
    return entry;
  }

  /** Most shared arrays travel inside pinned objects. */
  private countWithin(value: unknown): void {
    if (typeof value !== 'object' || value === null) return;
    if (!ArrayBuffer.isView(value)) for (const field of Object.values(value)) this.countWithin(field);
    else if (value.buffer instanceof SharedArrayBuffer) this.count(value.buffer);
  }

  private count(buffer: SharedArrayBuffer): void {
    if (this.sentBuffers.has(buffer)) return;
    this.sentBuffers.add(buffer);
    this.sharedBytes += buffer.byteLength;
    noteSharedBytes(buffer.byteLength);
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = sharedArray(Float64Array, (this.length + count) * 2);
    larger.set(this.buffer);
    this.buffer = larger;
  }

  private pair(tag: number, payload: number): void {
    if (this.length + 2 > this.buffer.length) this.reserve(2);
    this.buffer[this.length++] = tag;
    this.buffer[this.length++] = payload;
  }

  private putObject(value: object): void {
    const entry = this.entries.get(value);
    if (entry && entry.id !== NOT_SENT) {
      entry.lastUsed = this.frame;
      this.pair(Tag.sent, entry.id);
      return;
    }
    const pin = entry ? undefined : pinOf(value);
    if (entry ? entry.lastUsed !== this.frame : pin === 'always') {
      this.pair(Tag.sent, this.entryOf(value).id);
      return;
    }
    if (pin) this.entries.set(value, { id: NOT_SENT, lastUsed: this.frame });
    if (Array.isArray(value)) {
      this.pair(Tag.array, value.length);
      for (let index = 0; index < value.length; index++) this.put(value[index]);
    } else if (value.constructor === Object) {
      this.putFields(value as Record<string, unknown>);
    } else {
      this.putTypedArray(value);
    }
  }

  private putFields(object: Record<string, unknown>): void {
    this.pair(Tag.object, 0);
    const shapeAt = this.length - 1;
    const position = this.objects++;
    const expected: Shape | undefined = this.expectedShapes[position];
    let isExpected = expected !== undefined;
    let count = 0;
    for (const key in object) {
      isExpected &&= expected.keys[count++] === key;
      this.put(object[key]);
    }
    const shape = isExpected && count === expected.keys.length ? expected : this.shapeOf(object);
    this.expectedShapes[position] = shape;
    shape.entry.lastUsed = this.frame;
    this.buffer[shapeAt] = shape.entry.id;
  }

  private shapeOf(object: object): Shape {
    const keys = Object.keys(object);
    const name = JSON.stringify(keys);
    const shape = this.shapes.get(name) ?? { keys, entry: this.entryOf(keys) };
    this.shapes.set(name, shape);
    return shape;
  }

  private putTypedArray(value: object): void {
    const type = typedArrays.indexOf(value.constructor as Float32ArrayConstructor);
    const elements = value as Float64Array;
    if (elements.buffer instanceof SharedArrayBuffer) {
      this.pair(Tag.sent, this.entryOf(value).id);
      return;
    }
    this.pair(Tag.typedArray + type, elements.length);
    this.reserve(elements.length);
    this.buffer.set(elements, this.length);
    this.length += elements.length;
  }
}

/** A worker's end. */
export class PlanReader {
  private readonly dictionary = new Map<number, unknown>();
  private version = 0;
  private sharedBytes = 0;
  private buffer: Float64Array = new Float64Array(0);
  private at = 0;

  /** False if this worker missed an earlier update, and needs one that starts from 0. */
  apply({ since, version, added, live, sharedBytes }: DictionaryUpdate): boolean {
    if (since > this.version) return false;
    if (live && version !== this.version) {
      for (const [id, value] of added) if (!this.dictionary.has(id)) this.dictionary.set(id, value);
      if (this.dictionary.size > live.length) this.keepOnly(new Set(live));
    }
    this.version = version;
    noteSharedBytes(sharedBytes - this.sharedBytes);
    this.sharedBytes = sharedBytes;
    return true;
  }

  begin(planBuffer: Float64Array): this {
    this.buffer = planBuffer;
    return this.seek(0);
  }

  seek(section: number): this {
    this.at = section;
    return this;
  }

  /** Returns the offset to pass to `seek` to read the section. */
  skipSection(): number {
    const section = this.at + 1;
    this.at = this.buffer[this.at] | 0;
    return section;
  }

  takeNumber(): number {
    return this.buffer[this.at++];
  }

  take<Value>(): Value {
    return this.takeAny() as Value;
  }

  private keepOnly(live: ReadonlySet<number>): void {
    for (const id of this.dictionary.keys()) if (!live.has(id)) this.dictionary.delete(id);
  }

  private takeAny(): unknown {
    const tag = this.buffer[this.at++];
    const payload = this.buffer[this.at++];
    switch (tag) {
      case Tag.number:
        return payload;
      case Tag.sent:
        return this.dictionary.get(payload);
      case Tag.undefined:
        return undefined;
      case Tag.null:
        return null;
      case Tag.false:
      case Tag.true:
        return tag === Tag.true;
      case Tag.array: {
        const array: unknown[] = [];
        for (let index = 0; index < payload; index++) array.push(this.takeAny());
        return array;
      }
      case Tag.object: {
        const object: Record<string, unknown> = {};
        for (const key of this.dictionary.get(payload) as string[]) object[key] = this.takeAny();
        return object;
      }
      default: {
        const elements = new typedArrays[tag - Tag.typedArray](payload);
        elements.set(this.buffer.subarray(this.at, this.at + payload));
        this.at += payload;
        return elements;
      }
    }
  }
}

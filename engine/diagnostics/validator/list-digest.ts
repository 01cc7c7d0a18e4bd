// Decodes a list's packets as the addon will, and keeps those that affect synchronization.
import { type Access, barrierFlags } from '../../gpu/command-encoder.js';
import { enumerations, opcodes, packets, type ResourceState, tableRanges } from '../../gpu/protocol.js';
import type { Part } from '../../graph/declarations.js';

export interface Transition {
  resource: number;
  part: Part;
  before: ResourceState;
  after: ResourceState;
  discard: boolean;
  aliasing: boolean;
  /** Direct3D 12 gets no barrier for it, and must promote the buffer by itself. */
  implicit: boolean;
}

/** A resource access by a draw, dispatch or copy. */
export interface Touch {
  resource: number;
  part: Part;
  access: Access;
  /** The byte range, for a buffer. */
  bytes: { start: number; end: number } | undefined;
  /** The table that it is bound through, if any. */
  descriptor: number | 'bindless' | undefined;
}

export interface ListDigest {
  name: string;
  /** Shared by all lists of one pass. Hazards within a pass are not checked. */
  pass: number;
  commands: (Transition | Touch)[];
  tables: number[];
  pipelines: number[];
}

type PacketName = keyof typeof packets;
type Fields<Name extends PacketName> = Record<(typeof packets)[Name][number], number>;
type Readers = { [Name in PacketName]?: (fields: Fields<Name>) => void };

const names = Object.keys(packets) as PacketName[];
const fieldNames: readonly (readonly string[])[] = Object.values(packets);
const WHOLE_BUFFER: Part = { mip: 0, mipCount: 1, layer: 0, layerCount: 1 };

/** One reused object for each packet type, to avoid an allocation per packet. */
const scratchFields = fieldNames.map((fields) => Object.fromEntries(fields.map((field) => [field, 0])));

function fieldsAt(words: Uint32Array, at: number): Record<string, number> {
  const [keys, fields] = [fieldNames[words[at]], scratchFields[words[at]]];
  for (let index = 0; index < keys.length; index++) fields[keys[index]] = words[at + 1 + index];
  return fields;
}

const accessAt = (binding: number): Access => (binding >= tableRanges.storageTextures[0] ? 'storage' : 'sampled');
export const partOf = ({
  mip,
  mipCount = 1,
  layer,
  layerCount = 1,
}: Partial<Part> & Pick<Part, 'mip' | 'layer'>): Part => ({
  mip,
  mipCount,
  layer,
  layerCount,
});
const touchBytes = (resource: number, access: Access, start: number, size: number): Touch => ({
  resource,
  part: WHOLE_BUFFER,
  access,
  bytes: { start, end: start + size },
  descriptor: undefined,
});
const touchPart = (resource: number, access: Access, part: Part): Touch => ({
  resource,
  part,
  access,
  bytes: undefined,
  descriptor: undefined,
});

export class ListDecoder {
  readonly digest: ListDigest;
  private entries: Touch[] = [];
  private table: Touch[] = [];
  private readonly geometry = new Map<number | 'indices', Touch>();
  /** Bound resources that a draw or dispatch has touched since the last barrier. */
  private readonly noted = new Set<Touch>();
  private drawIsNoted = false;

  /** `bindless` lists the textures that the pass's shaders may sample, which no packet names. */
  constructor(
    name: string,
    pass: number,
    private readonly bindless: readonly Touch[] = [],
  ) {
    this.digest = { name, pass, commands: [], tables: [], pipelines: [] };
  }

  /** Stops at an unknown opcode, which the addon then rejects. */
  decode(words: Uint32Array): void {
    for (let at = 0; at < words.length && words[at] < names.length; at += 1 + fieldNames[words[at]].length) {
      const opcode = words[at];
      if (opcode === opcodes.constant) continue;
      if (opcode === opcodes.draw || opcode === opcodes.drawIndexed) {
        this.noteDraw();
        continue;
      }
      const read = this.readers[names[opcode]] as ((fields: Record<string, number>) => void) | undefined;
      read?.(fieldsAt(words, at));
      this.drawIsNoted = false;
    }
  }

  private readonly readers: Readers = {
    barrier: (packet) => {
      this.noted.clear();
      this.digest.commands.push({
        resource: packet.resource,
        part: partOf(packet),
        before: enumerations.ResourceState[packet.before],
        after: enumerations.ResourceState[packet.after],
        discard: (packet.flags & barrierFlags.discard) !== 0,
        aliasing: (packet.flags & barrierFlags.aliasing) !== 0,
        implicit: (packet.flags & barrierFlags.implicit) !== 0,
      });
    },
    colorTarget: (packet) => this.touchTexture(packet, 'colorTarget'),
    depthTarget: (packet) => this.touchTexture(packet, packet.readOnly ? 'depthTest' : 'depthTarget'),
    pipeline: ({ pipeline }) => {
      if (!this.digest.pipelines.includes(pipeline)) this.digest.pipelines.push(pipeline);
    },
    tableTexture: (packet) => {
      this.entries.push(touchPart(packet.texture, accessAt(packet.binding), partOf(packet)));
    },
    tableBuffer: ({ binding, buffer, offset, size }) => {
      this.entries.push(touchBytes(buffer, accessAt(binding), offset, size));
    },
    bindTable: ({ table }) => {
      this.digest.tables.push(table);
      for (const entry of this.entries) entry.descriptor = table;
      this.table = this.entries;
      this.entries = [];
    },
    vertexBuffer: ({ stream, buffer, offset, size }) => {
      this.geometry.set(stream, touchBytes(buffer, 'geometry', offset, size));
    },
    indexBuffer: ({ buffer, offset, size }) => {
      this.geometry.set('indices', touchBytes(buffer, 'geometry', offset, size));
    },
    drawIndirect: ({ buffer, offset }) => {
      this.digest.commands.push(touchBytes(buffer, 'indirect', offset, packets.draw.length * 4));
      this.noteDraw();
    },
    dispatch: () => this.note([...this.table, ...this.bindless]),
    dispatchIndirect: ({ buffer, offset }) => {
      this.digest.commands.push(touchBytes(buffer, 'indirect', offset, packets.dispatch.length * 4));
      this.note([...this.table, ...this.bindless]);
    },
    copyBuffer: ({ source, sourceOffset, destination, destinationOffset, size }) => {
      this.digest.commands.push(
        touchBytes(source, 'copySource', sourceOffset, size),
        touchBytes(destination, 'copyDest', destinationOffset, size),
      );
    },
    copyToTexture: (packet) => this.copyRows(packet, 'copySource', 'copyDest'),
    copyFromTexture: (packet) => this.copyRows(packet, 'copyDest', 'copySource'),
  };

  private touchTexture(packet: Record<'texture' | 'mip' | 'layer', number>, access: Access): void {
    this.digest.commands.push(touchPart(packet.texture, access, partOf(packet)));
  }

  private copyRows(packet: Fields<'copyToTexture'>, ofBuffer: Access, ofTexture: Access): void {
    this.digest.commands.push(touchBytes(packet.buffer, ofBuffer, packet.offset, packet.rowPitch * packet.rowCount));
    this.touchTexture(packet, ofTexture);
  }

  private noteDraw(): void {
    if (!this.drawIsNoted) this.note([...this.geometry.values(), ...this.table, ...this.bindless]);
    this.drawIsNoted = true;
  }

  private note(bound: readonly Touch[]): void {
    for (const touch of bound) {
      if (!this.noted.has(touch)) this.digest.commands.push(touch);
      this.noted.add(touch);
    }
  }
}

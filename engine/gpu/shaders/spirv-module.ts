// Just enough of the SPIR-V specification to see a shader's resources and to renumber them.
const HEADER_WORDS = 5;

export const Op = {
  name: 5,
  memberName: 6,
  executionMode: 16,
  typeVoid: 19,
  typeInt: 21,
  typeFloat: 22,
  typeVector: 23,
  typeMatrix: 24,
  typeImage: 25,
  typeStruct: 30,
  typePointer: 32,
  functionCall: 57,
  variable: 59,
  imageTexelPointer: 60,
  load: 61,
  accessChain: 65,
  inBoundsAccessChain: 66,
  arrayLength: 68,
  decorate: 71,
  memberDecorate: 72,
} as const;

export const Decoration = { nonWritable: 24, binding: 33, descriptorSet: 34, offset: 35, noContraction: 42 } as const;
export const StorageClass = { uniformConstant: 0, uniform: 2, pushConstant: 9, storageBuffer: 12 } as const;
const LOCAL_SIZE = 17;

const dereferences: number[] = [Op.imageTexelPointer, Op.load, Op.accessChain, Op.inBoundsAccessChain, Op.arrayLength];

/** OpFAdd, OpFSub, OpFMul, OpFDiv and OpFMod, and the products from OpVectorTimesScalar to OpDot. */
const floatArithmetic = [129, 131, 133, 136, 141, 142, 143, 144, 145, 146, 147, 148];

/** Makes all arithmetic `precise`, which in GLSL does not reach into the functions that a shader calls. */
export function withoutContraction(words: Uint32Array): Uint32Array {
  const results = new Set<number>();
  const marked: number[] = [];
  let firstType = 0;
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    const opcode = words[at] & 0xffff;
    if (opcode >= Op.typeVoid && opcode <= Op.typePointer) firstType ||= at;
    if (opcode === Op.decorate && words[at + 2] === Decoration.noContraction) marked.push(words[at + 1]);
    if (floatArithmetic.includes(opcode)) results.add(words[at + 2]);
  }
  for (const id of marked) results.delete(id);
  const added = [...results].flatMap((id) => [(3 << 16) | Op.decorate, id, Decoration.noContraction]);
  return Uint32Array.from([...words.subarray(0, firstType), ...added, ...words.subarray(firstType)]);
}

export interface Instruction {
  opcode: number;
  /** A view of the module, so writing to it changes the shader. */
  operands: Uint32Array;
}

export interface Variable {
  id: number;
  storageClass: number;
  /** The type that it points to. */
  type: Instruction;
}

function textOf(words: Uint32Array): string {
  return Buffer.from(words.buffer, words.byteOffset, words.byteLength).toString().split('\0')[0];
}

export class SpirvModule {
  private readonly byOpcode = new Map<number, Uint32Array[]>();
  private readonly types = new Map<number, Instruction>();
  private readonly used = new Set<number>();

  constructor(readonly words: Uint32Array) {
    for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
      const opcode = words[at] & 0xffff;
      const operands = words.subarray(at + 1, at + (words[at] >>> 16));
      if (!this.byOpcode.get(opcode)?.push(operands)) this.byOpcode.set(opcode, [operands]);
      if (opcode >= Op.typeVoid && opcode <= Op.typePointer) this.types.set(operands[0], { opcode, operands });
      if (dereferences.includes(opcode)) this.used.add(operands[2]);
      if (opcode === Op.functionCall) for (const argument of operands.subarray(3)) this.used.add(argument);
    }
  }

  get variables(): Variable[] {
    return this.all(Op.variable).map(([pointer, id, storageClass]) => ({
      id,
      storageClass,
      type: this.type(this.type(pointer).operands[2]),
    }));
  }

  get groupSize(): number[] | undefined {
    const mode = this.all(Op.executionMode).find((operands) => operands[1] === LOCAL_SIZE);
    return mode && [...mode.subarray(2)];
  }

  isUsed(id: number): boolean {
    return this.used.has(id);
  }

  type(id: number): Instruction {
    return this.types.get(id) ?? { opcode: 0, operands: Uint32Array.of(id) };
  }

  name(id: number): string {
    const operands = this.all(Op.name).find(([target]) => target === id);
    return operands ? textOf(operands.subarray(1)) : '';
  }

  memberName(struct: number, member: number): string {
    const operands = this.all(Op.memberName).find(([target, index]) => target === struct && index === member);
    return operands ? textOf(operands.subarray(2)) : '';
  }

  /** The decoration's arguments, or `undefined` if the member does not have it. */
  memberDecoration(struct: number, member: number, decoration: number): Uint32Array | undefined {
    const matches = ([target, index, kind]: Uint32Array) =>
      target === struct && index === member && kind === decoration;
    return this.all(Op.memberDecorate).find(matches)?.subarray(3);
  }

  /** The compiler gives every resource both decorations, so there is always one to overwrite. */
  setBinding(id: number, set: number, binding: number): void {
    for (const operands of this.all(Op.decorate).filter(([target]) => target === id)) {
      if (operands[1] === Decoration.descriptorSet) operands[2] = set;
      if (operands[1] === Decoration.binding) operands[2] = binding;
    }
  }

  private all(opcode: number): Uint32Array[] {
    return this.byOpcode.get(opcode) ?? [];
  }
}

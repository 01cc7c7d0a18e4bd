import { FrameplanError } from '../../common/errors.js';
import { limits, tableRanges, type ViewDimension } from '../protocol.js';
import { globalBindings } from './shader-source.js';
import { Decoration, type Instruction, Op, type SpirvModule, StorageClass, type Variable } from './spirv-module.js';

const TABLE_SET = 1;
/** Resources that a shader declares and never uses go in this set, which no pipeline layout has. */
const UNUSED_SET = 2;
const [IMAGE_2D, IMAGE_3D] = [1, 2];
const STORAGE_IMAGE = 2;

export interface ShaderBinding {
  name: string;
  binding: number;
  /** Absent for a buffer. */
  dimension?: ViewDimension;
  writable: boolean;
}

export interface ShaderConstant {
  name: string;
  word: number;
  count: number;
  isFloat: boolean;
}

export interface ShaderLayout {
  bindings: ShaderBinding[];
  constants: ShaderConstant[];
  groupSize: number[];
}

type TableRange = keyof typeof tableRanges;

const refusal = (detail: string) => new FrameplanError('SHADER_FAILED', detail);

/** A block without an instance name uses its block name, with a lower-case first letter. */
function nameOf(module: SpirvModule, { id, type }: Variable): string {
  return module.name(id) || module.name(type.operands[0]).replace(/^./, (first) => first.toLowerCase());
}

function classify(module: SpirvModule, variable: Variable): { range: TableRange; dimension?: ViewDimension } {
  const { opcode, operands } = variable.type;
  if (opcode === Op.typeStruct) {
    if (variable.storageClass === StorageClass.uniform) return { range: 'constantBuffers' };
    const members = [...operands.subarray(1).keys()];
    const readOnly = members.every((member) => module.memberDecoration(operands[0], member, Decoration.nonWritable));
    return { range: readOnly ? 'readBuffers' : 'storageBuffers' };
  }
  const [, , shape, , arrayed, multisampled, use] = operands;
  if (opcode !== Op.typeImage || multisampled || (shape !== IMAGE_2D && shape !== IMAGE_3D)) {
    throw refusal(`"${nameOf(module, variable)}" must be a block, or a 2D, 2D array or 3D texture or image`);
  }
  const dimension = shape === IMAGE_3D ? 'volume' : arrayed ? 'array' : 'plane';
  return { range: use === STORAGE_IMAGE ? 'storageTextures' : 'textures', dimension };
}

function assignBinding(module: SpirvModule, variable: Variable, bindings: ShaderBinding[]): number {
  const name = nameOf(module, variable);
  const { range, dimension } = classify(module, variable);
  const [first, count] = tableRanges[range];
  const inRange = bindings.filter(({ binding }) => binding >= first && binding < first + count);
  const known = bindings.find((each) => each.name === name);
  if (known && (!inRange.includes(known) || known.dimension !== dimension)) {
    throw refusal(`the stages give "${name}" different types`);
  }
  if (known) return known.binding;
  if (inRange.length === count) throw refusal(`"${name}" is one too many: a pipeline has at most ${count} ${range}`);
  bindings.push({ name, binding: first + inRange.length, dimension, writable: range.startsWith('storage') });
  return first + inRange.length;
}

function shapeOf(
  module: SpirvModule,
  { opcode, operands }: Instruction,
): { count: number; isFloat: boolean } | undefined {
  if (opcode === Op.typeInt || opcode === Op.typeFloat) return { count: 1, isFloat: opcode === Op.typeFloat };
  const part =
    opcode === Op.typeVector || opcode === Op.typeMatrix ? shapeOf(module, module.type(operands[1])) : undefined;
  const padded = opcode === Op.typeMatrix && part?.count === 3;
  return part && !padded ? { count: part.count * operands[2], isFloat: part.isFloat } : undefined;
}

function constantsOf(module: SpirvModule, { operands }: Instruction): ShaderConstant[] {
  return [...operands.subarray(1)].map((type, member) => {
    const name = module.memberName(operands[0], member);
    const word = (module.memberDecoration(operands[0], member, Decoration.offset)?.[0] ?? 0) / 4;
    const shape = shapeOf(module, module.type(type));
    if (!shape) throw refusal(`push constant "${name}" must be a scalar, a vector or a mat4`);
    if (word + shape.count > limits.constantWords) {
      throw refusal(`push constant "${name}" ends past the limit of ${limits.constantWords * 4} bytes`);
    }
    return { name, word, ...shape };
  });
}

/** Assigns each resource of a pipeline's stages a binding in the table, and patches the modules to match. */
export function linkStages(modules: readonly SpirvModule[]): ShaderLayout {
  const layout: ShaderLayout = { bindings: [], constants: [], groupSize: modules[0].groupSize ?? [1, 1, 1] };
  const resourceClasses: number[] = [StorageClass.uniformConstant, StorageClass.uniform, StorageClass.storageBuffer];
  for (const module of modules) {
    for (const variable of module.variables) {
      if (variable.storageClass === StorageClass.pushConstant)
        layout.constants.push(...constantsOf(module, variable.type));
      if (!resourceClasses.includes(variable.storageClass) || globalBindings.includes(module.name(variable.id)))
        continue;
      if (module.isUsed(variable.id)) {
        module.setBinding(variable.id, TABLE_SET, assignBinding(module, variable, layout.bindings));
      } else {
        module.setBinding(variable.id, UNUSED_SET, variable.id);
      }
    }
  }
  return layout;
}

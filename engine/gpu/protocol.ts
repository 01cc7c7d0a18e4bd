// The one table that TypeScript and C++ share. The build turns it into protocol.h.

export const enumerations = {
  AdapterKind: ['discrete', 'integrated', 'software'],
  QueueType: ['graphics', 'compute', 'copy'],
  MemoryKind: ['device', 'upload', 'readback'],
  /** Resource heap tier 1 needs a separate heap for each of these. */
  HeapContents: ['buffers', 'targets', 'textures'],
  ResourceState: [
    'common',
    'renderTarget',
    'depthWrite',
    'depthRead',
    'shaderRead',
    'computeRead',
    'storage',
    'copySource',
    'copyDest',
    'geometry',
    'indirect',
  ],
  ViewDimension: ['plane', 'array', 'volume'],
  ShaderStage: ['vertex', 'fragment', 'compute'],
  VertexFormat: ['float32', 'float32x2', 'float32x3', 'float32x4', 'uint32', 'unorm8x4'],
  Topology: ['triangles', 'lines', 'points'],
  CullMode: ['none', 'back', 'front'],
  Compare: ['always', 'equal', 'greater', 'greaterOrEqual', 'less', 'lessOrEqual'],
  Blend: ['opaque', 'premultiplied', 'additive'],
  Filter: ['nearest', 'linear'],
  Wrap: ['repeat', 'clamp', 'mirror'],
  ErrorCode: [
    'ALLOCATOR_IN_FLIGHT',
    'BACKEND_UNAVAILABLE',
    'BAD_ARGUMENT',
    'BAD_PACKET',
    'DESCRIPTOR_IN_FLIGHT',
    'DEVICE_LOST',
    'DRIVER_FAILED',
    'LIST_NOT_CLOSED',
    'NO_WINDOW',
    'OUT_OF_MEMORY',
    'RESOURCE_IN_FLIGHT',
    'SHADER_FAILED',
    'STALE_HANDLE',
    'WRONG_THREAD',
  ],
} as const;

export type Enumeration<Name extends keyof typeof enumerations> = (typeof enumerations)[Name][number];

/** Bytes per block. A block is one texel, or 4x4 in the block-compressed formats, whose names start with `bc`. */
export const formats = {
  r8unorm: 1,
  rg8unorm: 2,
  rgba8unorm: 4,
  rgba8srgb: 4,
  bgra8unorm: 4,
  rgb10a2unorm: 4,
  rg11b10float: 4,
  r16float: 2,
  rg16float: 4,
  rgba16float: 8,
  r32uint: 4,
  r32float: 4,
  rg32float: 8,
  rgba32float: 16,
  depth16: 2,
  depth32float: 4,
  bc1unorm: 8,
  bc1srgb: 8,
  bc2unorm: 16,
  bc2srgb: 16,
  bc3unorm: 16,
  bc3srgb: 16,
  bc4unorm: 8,
  bc5unorm: 16,
  bc7unorm: 16,
  bc7srgb: 16,
} as const;

export const flagSets = {
  TextureUsage: ['sampled', 'storage', 'target'],
  /** As in `Barrier`, of command-encoder.ts. */
  BarrierFlag: ['discard', 'aliasing', 'implicit'],
} as const;

export const limits = {
  textureSize: 16384,
  volumeSize: 2048,
  textureLayers: 2048,
  colorTargets: 8,
  vertexStreams: 4,
  vertexAttributes: 16,
  constantWords: 32,
  constantBufferBytes: 65536,
  dispatchGroups: 65535,
  bindlessTextures: 16384,
  samplers: 64,
  /** With the bindless textures, they nearly fill the largest descriptor heap that D3D12 promises. */
  tables: 28672,
  timestamps: 65536,
  bufferBindingAlignment: 256,
  rowPitchAlignment: 256,
  texturePlacementAlignment: 512,
  /** A copy that covers part of a texture starts on a multiple of this many rows of blocks, for transfer queues. */
  copyRowGranularity: 16,
} as const;

/** The sizes of the scene's tables, for native/kernels. Their fields are described where the tables are declared. */
export const sceneLayout = {
  cellRows: 256,
  objectWords: 16,
  compactWords: 14,
  spanWords: 5,
  lightWords: 16,
  partWords: 14,
  drawWords: 3,
  rowBits: 20,
  channelWords: 6,
  entryWords: 6,
} as const;

/**
 * The layout of a descriptor table, which holds the resources of one draw or dispatch, as [first binding, count].
 * It is descriptor set 1 in Vulkan, and a range of the shader-visible heap in D3D12.
 */
export const tableRanges = {
  constantBuffers: [0, 2],
  textures: [2, 14],
  readBuffers: [16, 10],
  storageTextures: [26, 4],
  storageBuffers: [30, 4],
} as const;

/** A packet is its opcode, which is its position here, then one 32-bit word a field. `:f32` marks a float. */
export const packets = {
  barrier: ['resource', 'before', 'after', 'flags', 'mip', 'mipCount', 'layer', 'layerCount'],
  colorTarget: ['texture', 'mip', 'layer', 'clear', 'red:f32', 'green:f32', 'blue:f32', 'alpha:f32'],
  depthTarget: ['texture', 'mip', 'layer', 'clear', 'readOnly', 'depth:f32'],
  beginRendering: [],
  endRendering: [],
  viewport: ['x', 'y', 'width', 'height'],
  pipeline: ['pipeline'],
  tableTexture: ['binding', 'texture', 'dimension', 'mip', 'mipCount', 'layer', 'layerCount'],
  tableBuffer: ['binding', 'buffer', 'offset', 'size'],
  bindTable: ['table'],
  constant: ['word', 'value'],
  vertexBuffer: ['stream', 'buffer', 'offset', 'size'],
  indexBuffer: ['buffer', 'offset', 'size'],
  draw: ['vertexCount', 'instanceCount', 'firstVertex', 'firstInstance'],
  drawIndexed: ['indexCount', 'instanceCount', 'firstIndex', 'baseVertex', 'firstInstance'],
  drawIndirect: ['buffer', 'offset'],
  dispatch: ['x', 'y', 'z'],
  dispatchIndirect: ['buffer', 'offset'],
  copyBuffer: ['source', 'sourceOffset', 'destination', 'destinationOffset', 'size'],
  copyToTexture: ['buffer', 'offset', 'rowPitch', 'texture', 'mip', 'layer', 'firstRow', 'rowCount'],
  copyFromTexture: ['buffer', 'offset', 'rowPitch', 'texture', 'mip', 'layer', 'firstRow', 'rowCount'],
  timestamp: ['index'],
} as const;

function positionsOf<Name extends string>(names: readonly Name[]): Readonly<Record<Name, number>> {
  return Object.fromEntries(names.map((name, position) => [name, position])) as Record<Name, number>;
}

export const opcodes = positionsOf(Object.keys(packets) as (keyof typeof packets)[]);
export const stateCodes = positionsOf(enumerations.ResourceState);
export const dimensionCodes = positionsOf(enumerations.ViewDimension);

export type QueueType = Enumeration<'QueueType'>;
export type MemoryKind = Enumeration<'MemoryKind'>;
export type ResourceState = Enumeration<'ResourceState'>;
export type ViewDimension = Enumeration<'ViewDimension'>;
export type ShaderStage = Enumeration<'ShaderStage'>;
export type Format = keyof typeof formats;
export type TextureUsage = (typeof flagSets.TextureUsage)[number];

/** The texels along a side of a format's block. */
export const blockSideOf = (format: Format): number => (format.startsWith('bc') ? 4 : 1);

export const queueTypes = enumerations.QueueType;

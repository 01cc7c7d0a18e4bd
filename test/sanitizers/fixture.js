// What the fuzzers share: a device with one object of each kind, and valid packets that use them.
import { FrameplanError } from '../../dist/engine/common/errors.js';
import { Device } from '../../dist/engine/gpu/device.js';
import { createPipeline } from '../../dist/engine/gpu/pipelines.js';
import { dimensionCodes, opcodes, stateCodes } from '../../dist/engine/gpu/protocol.js';
import { writeBuffer } from '../../dist/engine/gpu/resources.js';
import { quadDesc } from '../support/shapes.js';

const SIZE = 32;
const BUFFER_BYTES = 16384;
const FLOAT_ONE = 0x3f800000;

/** Runs an action, and returns the code that it was refused with, if it was. Any other failure is a finding. */
export function refusalOf(action, { isLost = false } = {}) {
  try {
    action();
    return undefined;
  } catch (error) {
    const isFinding = error.code === 'DRIVER_FAILED' || (error.code === 'DEVICE_LOST' && !isLost);
    if (error instanceof FrameplanError && !isFinding) return error.code;
    throw error;
  }
}

/** The validation layer is off: it would keep bad commands from the driver, and users run without it. */
export function createFixture() {
  const device = new Device();
  const buffer = (memory) => device.createBuffer({ name: memory, size: BUFFER_BYTES, memory });
  const texture = (usage, more) =>
    device.createTexture({ name: 'texture', format: 'rgba8unorm', width: SIZE, height: SIZE, usage, ...more });
  const pipeline = (desc) => createPipeline({ device: device.handle, backend: device.adapter.backend }, desc);
  const compute = (name) =>
    pipeline({ name, compute: new URL(`../support/shaders/${name}.comp.glsl`, import.meta.url).href });
  const objects = {
    upload: buffer('upload'),
    indirect: buffer('upload'),
    storage: buffer('device'),
    readback: buffer('readback'),
    color: texture(['target', 'sampled']),
    depth: texture(['target', 'sampled'], { format: 'depth32float' }),
    image: texture(['storage', 'sampled']),
    layered: texture(['target', 'sampled', 'storage'], { format: 'rgba16float', width: 37, layers: 3, mips: 4 }),
    volume: texture(['sampled', 'storage'], { depth: 4 }),
    // Its mips have sides that are no multiple of a block's, down to less than one block.
    blocks: texture(['sampled'], { format: 'bc7srgb', width: 36, height: 68, layers: 2, mips: 7 }),
    halfBlocks: texture(['sampled'], { format: 'bc1unorm', mips: 2 }),
    exclusive: texture(['target', 'sampled'], { graphicsQueueOnly: true }),
    quad: pipeline({ ...quadDesc, depthFormat: 'depth32float' }),
    copy: compute('copy'),
    scale: compute('scale'),
  };
  writeBuffer(objects.upload, 0, Float32Array.of(-1, -1, 3, -1, -1, 3));
  writeBuffer(objects.indirect, 0, new Uint32Array(BUFFER_BYTES / 4).fill(1));
  return { device, objects };
}

/** Runs of valid packets, which between them use every opcode. A packet is an array of words. */
export function validRuns(objects, table) {
  const { upload, indirect, storage, readback, color, depth, image, layered, quad, copy, scale } = objects;
  const { blocks, halfBlocks, exclusive } = objects;
  const binding = ({ bindings }, wanted) => bindings.find(({ name }) => name === wanted).binding;
  const enter = (resource, state) => ['barrier', resource, stateCodes.common, stateCodes[state], 1, 0, 1, 0, 1];
  const runs = [
    [
      enter(color, 'renderTarget'),
      enter(depth, 'depthWrite'),
      ['colorTarget', color, 0, 0, 1, 0, 0, 0, FLOAT_ONE],
      ['depthTarget', depth, 0, 0, 1, 0, 0],
      ['beginRendering'],
      ['viewport', 0, 0, SIZE / 2, SIZE],
      ['pipeline', quad],
      ['constant', 4, FLOAT_ONE],
      ['vertexBuffer', 0, upload, 0, 24],
      ['vertexBuffer', 1, upload, 256, 8],
      ['indexBuffer', upload, 0, 12],
      ['draw', 3, 2, 0, 0],
      ['drawIndexed', 3, 1, 0, 0, 1],
      ['drawIndirect', indirect, 0],
      ['endRendering'],
    ],
    [
      enter(image, 'storage'),
      ['pipeline', copy],
      ['tableTexture', binding(copy, 'source'), layered, dimensionCodes.plane, 1, 2, 0, 1],
      ['tableTexture', binding(copy, 'picture'), image, dimensionCodes.plane, 0, 1, 0, 1],
      ['bindTable', table],
      ['dispatch', 4, 4, 1],
    ],
    [
      enter(storage, 'storage'),
      ['pipeline', scale],
      ['tableBuffer', binding(scale, 'settings'), upload, 0, 256],
      ['tableBuffer', binding(scale, 'source'), upload, 256, 256],
      ['tableBuffer', binding(scale, 'result'), storage, 0, 256],
      ['bindTable', table + 1],
      ['dispatch', 1, 1, 1],
      ['dispatchIndirect', indirect, 0],
    ],
    [
      ['timestamp', table % 4096],
      ['copyBuffer', upload, 0, storage, 0, BUFFER_BYTES],
      ['copyToTexture', upload, 0, 512, layered, 0, 2, 0, SIZE],
      ['copyToTexture', upload, 0, 256, depth, 0, 0, 0, SIZE],
      ['copyFromTexture', readback, 512, 256, color, 0, 0, 16, 16],
      ['copyFromTexture', readback, 8192, 256, exclusive, 0, 0, 0, SIZE],
    ],
    [
      // Rows are those of blocks.
      ['copyToTexture', upload, 0, 256, blocks, 0, 1, 0, 16],
      ['copyToTexture', upload, 512, 256, blocks, 0, 1, 16, 1],
      ['copyToTexture', upload, 0, 256, blocks, 6, 0, 0, 1],
      ['copyToTexture', upload, 0, 256, halfBlocks, 1, 0, 0, 4],
      ['copyFromTexture', readback, 0, 256, blocks, 2, 0, 0, 5],
      enter(image, 'storage'),
      ['pipeline', copy],
      ['tableTexture', binding(copy, 'source'), blocks, dimensionCodes.plane, 3, 4, 0, 1],
      ['tableTexture', binding(copy, 'picture'), image, dimensionCodes.plane, 0, 1, 0, 1],
      ['bindTable', table + 2],
      ['dispatch', 4, 4, 1],
    ],
  ];
  return runs.map((run) => run.map(([name, ...fields]) => [opcodes[name], ...fields.map((it) => it.handle ?? it)]));
}

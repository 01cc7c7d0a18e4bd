// Drives the validator's judge with real packets and no device.
import { ListDecoder } from '../../dist/engine/diagnostics/validator/list-digest.js';
import { QueueJudge } from '../../dist/engine/diagnostics/validator/queue-judge.js';
import { addLayer } from '../../dist/engine/gpu/addon.js';
import { CommandEncoder, packBarrier } from '../../dist/engine/gpu/command-encoder.js';
import { tableRanges } from '../../dist/engine/gpu/protocol.js';

const encoder = new CommandEncoder({ nextTable: () => 0 });
const mapped = { buffer: { handle: 999 }, offset: 0, size: 256 };
let passes = 0;

export function* cellsOf({ mip, mipCount, layer, layerCount }) {
  for (let index = 0; index < mipCount * layerCount; index++) {
    yield { mip: mip + (index % mipCount), mipCount: 1, layer: layer + Math.floor(index / mipCount), layerCount: 1 };
  }
}

function bindAndDispatch(target, [binding], writable) {
  const dimension = 'texture' in target ? 'array' : undefined;
  encoder.setPipeline({ handle: 998, bindings: [{ name: 'target', binding, dimension, writable }] });
  encoder.bind({ target });
  encoder.dispatch(1);
}

const recorders = {
  sampled: (target) => bindAndDispatch(target, target.texture ? tableRanges.textures : tableRanges.readBuffers, false),
  storage: (target) =>
    bindAndDispatch(target, target.texture ? tableRanges.storageTextures : tableRanges.storageBuffers, true),
  colorTarget: (view) => encoder.beginRendering({ colors: [{ view }] }),
  depthTarget: (view) => encoder.beginRendering({ depth: { view } }),
  depthTest: (view) => encoder.beginRendering({ depth: { view, readOnly: true } }),
  copySource: (target) =>
    target.texture ? encoder.copyFromTexture(target, mapped, 256) : encoder.copyBuffer(target, mapped),
  copyDest: (target) =>
    target.texture ? encoder.copyToTexture(mapped, 256, target) : encoder.copyBuffer(mapped, target),
  indirect: (range) => encoder.drawIndirect(range),
  dispatchArguments: (range) => encoder.dispatchIndirect(range),
  geometry(range) {
    encoder.setIndexBuffer(range);
    encoder.drawIndexed(3);
  },
  idle() {},
};

/** The list of a pass that records its barriers, then one command for each subresource that it uses. */
export function listOf(name, barriers, uses = []) {
  const decoder = new ListDecoder(name, passes++);
  const removeLayer = addLayer(() => ({ record: (_, packets) => decoder.decode(packets) }));
  const words = [];
  for (const barrier of barriers) packBarrier(words, barrier.resource, barrier);
  encoder.barriers(words);
  for (const { resource, purpose, ...part } of uses) {
    if (resource.kind === 'buffer') recorders[purpose]({ buffer: resource, offset: 0, size: 256 });
    else for (const cell of cellsOf(part)) recorders[purpose]({ texture: resource, ...cell });
  }
  encoder.flush();
  removeLayer();
  return { handle: 0, digest: decoder.digest };
}

export function judgeOf(resources) {
  const judge = new QueueJudge();
  for (const resource of resources) judge.resources.add(resource);
  return judge;
}

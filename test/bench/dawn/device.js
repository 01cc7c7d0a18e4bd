import { create, globals } from 'webgpu';

/** Opens the named adapter as a browser would offer it, but with Dawn's checks off, which is its fastest. */
export async function openDawn(adapterName) {
  // The process dies if what `create` returns is collected.
  const gpu = create([
    `adapter=${adapterName}`,
    'enable-dawn-features=skip_validation,disable_robustness',
    'disable-dawn-features=timestamp_quantization',
  ]);
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu }, configurable: true });
  const adapter = await gpu.requestAdapter();
  if (!adapter) throw new Error(`Dawn cannot use ${adapterName}`);
  const requiredFeatures = [...adapter.features].filter(
    (name) => name.startsWith('core') || name === 'timestamp-query',
  );
  return { adapter, device: await adapter.requestDevice({ requiredFeatures }) };
}

/** For a texture of four bytes a texel, red first. */
export async function readPicture(device, texture) {
  const { width, height } = texture;
  const bytesPerRow = Math.ceil(width / 64) * 256;
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const [padded, pixels] = [new Uint8Array(buffer.getMappedRange()), new Uint8Array(width * height * 4)];
  for (let row = 0; row < height; row++) {
    pixels.set(padded.subarray(row * bytesPerRow, row * bytesPerRow + width * 4), row * width * 4);
  }
  return { width, height, pixels };
}

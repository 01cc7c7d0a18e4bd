/** A Radiance file, with each row run-length encoded: a run where 127 bytes agree, or literals. `nitsAt` gives RGB. */
export function radianceFile(width, height, nitsAt, header = 'FORMAT=32-bit_rle_rgbe') {
  const bytes = [...Buffer.from(`#?RADIANCE\n${header}\n\n-Y ${height} +X ${width}\n`)];
  for (let y = 0; y < height; y++) {
    const texels = Array.from({ length: width }, (_, x) => {
      const color = nitsAt(x, y);
      const exponent = Math.floor(Math.log2(Math.max(...color, 1e-9))) + 1;
      return [...color.map((nits) => Math.floor(nits * 2 ** (8 - exponent))), exponent + 128];
    });
    bytes.push(2, 2, width >> 8, width & 255);
    for (let part = 0; part < 4; part++) {
      for (let x = 0; x < width; x += 127) {
        const span = texels.slice(x, x + 127).map((texel) => texel[part]);
        bytes.push(...(span.every((byte) => byte === span[0]) ? [128 + span.length, span[0]] : [span.length, ...span]));
      }
    }
  }
  return Uint8Array.from(bytes);
}

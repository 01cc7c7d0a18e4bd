// Small product models, each different: a turned and fluted body with a texture, on a metal foot.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { fileOf } from '../../assets/gltf-file.js';

const [RINGS, SEGMENTS, TEXELS] = [32, 64, 256];

/** About 4,000 triangles. `radiusAt` takes the height and the angle, each from 0 to 1. */
function lathe(file, material, radiusAt, height) {
  const pointAt = (v, u) => {
    const radius = radiusAt(v, u);
    return [radius * Math.sin(2 * Math.PI * u), v * height, radius * Math.cos(2 * Math.PI * u)];
  };
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (let ring = 0; ring <= RINGS; ring++) {
    for (let segment = 0; segment <= SEGMENTS; segment++) {
      const [v, u] = [ring / RINGS, segment / SEGMENTS];
      const point = pointAt(v, u);
      const [a, b] = [pointAt(v, u + 1e-3), pointAt(v + 1e-3, u)].map((to) =>
        to.map((each, axis) => each - point[axis]),
      );
      const normal = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
      const at = positions.push(point) - 1;
      normals.push(normal.map((each) => each / Math.hypot(...normal)));
      uvs.push([u, 1 - v]);
      const above = at + SEGMENTS + 1;
      if (ring < RINGS && segment < SEGMENTS) indices.push(at, at + 1, above + 1, at, above + 1, above);
    }
  }
  const attributes = {
    POSITION: file.vectors(positions),
    NORMAL: file.vectors(normals),
    TEXCOORD_0: file.vectors(uvs),
  };
  const primitive = { attributes, indices: file.accessor(Uint16Array.from(indices), 1), material };
  return file.add('meshes', { primitives: [primitive] });
}

/** Stripes of the file's own colour, which is mostly red, green or blue by its number. */
function textureOf(number) {
  const pixels = Uint8Array.from({ length: TEXELS * TEXELS * 3 }, (_, at) => {
    const [x, y] = [Math.floor(at / 3) % TEXELS, Math.floor(at / 3 / TEXELS)];
    const stripe = Math.sin((x * (2 + (number % 5)) + y * (1 + (number % 7))) * (Math.PI / 32));
    return (at % 3 === number % 3 ? 200 : 60) + 40 * stripe;
  });
  return sharp(pixels, { raw: { width: TEXELS, height: TEXELS, channels: 3 } })
    .png()
    .toBuffer();
}

/** Returns their paths. */
export async function writeModels(folder, count) {
  const paths = [];
  for (let number = 0; number < count; number++) {
    const texture = await textureOf(number);
    const file = fileOf((file) => {
      const glaze = { baseColorTexture: file.map(texture, {}), roughnessFactor: 0.2 + (number % 6) / 10 };
      const radiusAt = (v, u) =>
        0.45 + 0.2 * Math.sin(5 * v + number) + 0.02 * Math.sin(2 * Math.PI * u * (4 + (number % 5)));
      file.root({
        mesh: lathe(file, file.material(glaze, { doubleSided: true }), radiusAt, 1.4),
        translation: [0, 0.15, 0],
      });
      const brass = file.material({ baseColorFactor: [0.9, 0.7, 0.4, 1], metallicFactor: 1, roughnessFactor: 0.3 });
      file.root({ mesh: lathe(file, brass, (v) => 0.7 * (1 - v * v) + 0.01, 0.25) });
    });
    paths.push(join(folder, `${number}.glb`));
    writeFileSync(paths[number], file.glb());
  }
  return paths;
}

/** The last file's picture has its colour in the middle, and the grey background in a corner. */
export function checkThumbnail({ width, height, pixels }, { count }) {
  const rgbAt = (x, y) => [...pixels.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
  const [middle, corner] = [rgbAt(width / 2, height / 2), rgbAt(0, 0)];
  const [own] = middle.splice((count - 1) % 3, 1);
  if (own < Math.max(...middle) + 20 || new Set(corner).size > 1)
    throw new Error('the last picture does not show its model');
}

import { checkInteger, FrameplanError } from '../../common/errors.js';
import { checkKeys } from '../../common/options.js';
import { checkNumbers, toVec3, type Vec2Like, type Vec3, type Vec3Like } from '../../common/values.js';
import type { VertexData } from './mesh-data.js';

export type ShapeData = Required<Pick<VertexData, 'positions' | 'normals' | 'uvs' | 'indices'>>;

/** A grid of quads. Seen from the front, u runs to the right and v down. */
interface Patch {
  columns: number;
  rows: number;
  at(u: number, v: number): { position: readonly number[]; normal: readonly number[] };
}

function tessellate(patches: Patch[]): ShapeData {
  const [positions, normals, uvs, indices]: number[][] = [[], [], [], []];
  for (const { columns, rows, at } of patches) {
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const [corner, below] = [uvs.length / 2, uvs.length / 2 + columns + 1];
        if (row < rows && column < columns) indices.push(corner, below, corner + 1, corner + 1, below, below + 1);
        const { position, normal } = at(column / columns, row / rows);
        positions.push(...position);
        normals.push(...normal);
        uvs.push(column / columns, row / rows);
      }
    }
  }
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  };
}

function checkSize(name: string, size: number | ArrayLike<number>, width: number): void {
  checkNumbers(name, size, width);
  if (Array.from(typeof size === 'number' ? [size] : size).some((length) => length < 0))
    throw new FrameplanError('BAD_ARGUMENT', `${name} must not be negative, as ${size} is`);
}

/** One side of a box of that size. */
const face = (size: Vec3Like, normal: Vec3, right: Vec3, up: Vec3): Patch => ({
  columns: 1,
  rows: 1,
  at: (u, v) => ({
    position: toVec3(size).map(
      (length, axis) => length * (normal[axis] / 2 + (u - 0.5) * right[axis] + (0.5 - v) * up[axis]),
    ),
    normal,
  }),
});

/**
 * Data for `engine.createMesh`, centred on the origin, with normals and UVs.
 *
 * @example
 * const ball = engine.createMesh(shapes.sphere({ radius: 2 }));
 */
export const shapes = {
  /**
   * Each face shows the whole of a texture. The default is a cube of 1 m.
   *
   * @example
   * const crate = engine.createMesh(shapes.box({ size: [2, 1, 1] }));
   */
  box(options: { size?: Vec3Like } = {}): ShapeData {
    checkKeys('shapes.box', options, { size: 0 });
    const { size = [1, 1, 1] } = options;
    checkSize("a box's size", size, 3);
    return tessellate([
      face(size, [0, 0, 1], [1, 0, 0], [0, 1, 0]),
      face(size, [0, 0, -1], [-1, 0, 0], [0, 1, 0]),
      face(size, [1, 0, 0], [0, 0, -1], [0, 1, 0]),
      face(size, [-1, 0, 0], [0, 0, 1], [0, 1, 0]),
      face(size, [0, 1, 0], [1, 0, 0], [0, 0, -1]),
      face(size, [0, -1, 0], [1, 0, 0], [0, 0, 1]),
    ]);
  },

  /**
   * `segments` go round the equator. The default is 1 m across.
   *
   * @example
   * const ball = engine.createMesh(shapes.sphere({ radius: 0.1, segments: 16 }));
   */
  sphere(options: { radius?: number; segments?: number } = {}): ShapeData {
    checkKeys('shapes.sphere', options, { radius: 0, segments: 0 });
    const { radius = 0.5, segments = 48 } = options;
    checkSize("a sphere's radius", radius, 1);
    checkInteger("a sphere's segments", segments, 3, 1024);
    const at = (u: number, v: number) => {
      const [ring, turn] = [Math.sin(v * Math.PI), u * 2 * Math.PI];
      const normal = [-ring * Math.sin(turn), Math.cos(v * Math.PI), -ring * Math.cos(turn)];
      return { position: normal.map((part) => part * radius), normal };
    };
    return tessellate([{ columns: segments, rows: Math.ceil(segments / 2), at }]);
  },

  /**
   * Level and facing up, with `size` along x and z. The default is 1 m square.
   *
   * @example
   * const floor = engine.createMesh(shapes.plane({ size: [20, 20] }));
   */
  plane(options: { size?: Vec2Like } = {}): ShapeData {
    checkKeys('shapes.plane', options, { size: 0 });
    const { size = [1, 1] } = options;
    checkSize("a plane's size", size, 2);
    return tessellate([face([size[0], 0, size[1]], [0, 1, 0], [1, 0, 0], [0, 0, -1])]);
  },
};

import type { MeshData, Vec2, Vec3 } from 'frameplan';
import { add, ahead, cross, dot, times, unit } from './vectors.js';

/** Gathers shapes into one mesh. Those of solids have UVs in metres, with u along their length. */
export class MeshBuilder {
  /** Of the vertices that come next. */
  color: Vec3 = [1, 1, 1];
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #uvs: number[] = [];
  readonly #colors: number[] = [];
  readonly #indices: number[] = [];

  vertex(position: Vec3, normal: Vec3, uv: Vec2): number {
    this.#normals.push(...normal);
    this.#uvs.push(...uv);
    this.#colors.push(...this.color);
    return this.#positions.push(...position) / 3 - 1;
  }

  /** A convex polygon of vertices, counter-clockwise. */
  polygon(corners: number[]): void {
    for (let at = 2; at < corners.length; at++) this.#indices.push(corners[0], corners[at - 1], corners[at]);
  }

  /** Quads between the vertices that `vertexAt` makes. From the front, columns run right and rows up. */
  grid(columns: number, rows: number, vertexAt: (column: number, row: number) => number): void {
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const at = vertexAt(column, row);
        if (row && column) this.polygon([at - columns - 2, at - columns - 1, at, at - 1]);
      }
    }
  }

  /** A picture that stands on `foot`. Both sides share their normals, which `doubleSided` would turn over. */
  card(foot: Vec3, up: Vec3, halfWidth: Vec3, normalAt: (corner: Vec3) => Vec3): void {
    const corners = [0, 1, 2, 3].map((index) => {
      const [u, rise] = [index % 3 ? 1 : 0, index >> 1];
      const corner = add(add(foot, halfWidth, 2 * u - 1), up, rise);
      return this.vertex(corner, normalAt(corner), [u, 1 - rise]);
    });
    this.polygon(corners);
    this.polygon(corners.toReversed());
  }

  /** A convex outline, swept along a vector. */
  prism(outline: Vec3[], along: Vec3): void {
    const normalOf = ([a, b, c]: Vec3[]) => unit(cross(add(b, a, -1), add(c, a, -1)));
    const face = (points: Vec3[], grain: Vec3) => {
      const [normal, u] = [normalOf(points), unit(grain)];
      this.polygon(points.map((point) => this.vertex(point, normal, [dot(point, u), dot(point, cross(normal, u))])));
    };
    const start = dot(normalOf(outline), along) > 0 ? outline : outline.toReversed();
    const end = start.map((point) => add(point, along));
    for (const cap of [end, start.toReversed()]) face(cap, add(cap[1], cap[0], -1));
    for (let at = 0, before = start.length - 1; at < start.length; before = at++)
      face([start[before], start[at], end[at], end[before]], along);
  }

  /** Between two opposite corners. */
  box(from: Vec3, to: Vec3): void {
    const size = add(to, from, -1);
    const edges: Vec3[] = [
      [size[0], 0, 0],
      [0, size[1], 0],
      [0, 0, size[2]],
    ];
    const [a, b, longest] = edges.sort((one, other) => dot(one, one) - dot(other, other));
    this.prism([from, add(from, a), add(add(from, a), b), add(from, b)], longest);
  }

  /** A round limb through points, with a radius at each. Its ends are open. */
  tube(points: Vec3[], radii: number[], sides: number): void {
    const whole = add(points[points.length - 1], points[0], -1);
    const right = unit(cross(whole, [0.31, 0.02, 0.95]));
    const ahead = cross(unit(whole), right);
    this.grid(sides, points.length - 1, (side, at) => {
      const turn = (side / sides) * 2 * Math.PI;
      const normal = add(times(right, Math.cos(turn)), ahead, Math.sin(turn));
      return this.vertex(add(points[at], normal, radii[at]), normal, [dot(points[at], unit(whole)), turn * radii[0]]);
    });
  }

  /** A smooth upright solid, from rings of `[y, radius]` that rise. `depth` squashes it along z. */
  lathe([x, y, z]: Vec3, rings: Vec2[], depth = 1): void {
    const sides = 14;
    this.grid(sides, rings.length - 1, (side, at) => {
      const [below, [rise, radius], above] = [rings[at - 1] ?? rings[at], rings[at], rings[at + 1] ?? rings[at]];
      const [sin, , cos] = ahead((side / sides) * 2 * Math.PI);
      const outward = above[0] - below[0];
      const normal = unit([sin * outward, below[1] - above[1], (cos * outward) / depth]);
      return this.vertex([x + sin * radius, y + rise, z + cos * radius * depth], normal, [rise, side * radius]);
    });
  }

  ellipsoid(centre: Vec3, [width, height, depth]: Vec3): void {
    const turns = Array.from({ length: 9 }, (_, ring) => (ring / 8) * Math.PI);
    const rings = turns.map((turn): Vec2 => [-height * Math.cos(turn), width * Math.sin(turn)]);
    this.lathe(centre, rings, depth / width);
  }

  data(): MeshData {
    return {
      positions: new Float32Array(this.#positions),
      normals: new Float32Array(this.#normals),
      uvs: new Float32Array(this.#uvs),
      // Bytes halve a vertex, and its shaders compile several times as fast.
      colors: Uint8Array.from(this.#colors, (part) => Math.round(255 * part)),
      indices: new Uint32Array(this.#indices),
      lod: false,
    };
  }
}

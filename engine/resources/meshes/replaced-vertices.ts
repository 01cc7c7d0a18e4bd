import { type Bounds, boundsOfPoints, centreOf, radiusOf } from '../../common/bounds.js';
import type { Vec4 } from '../../common/values.js';
import { Feature } from '../draw-features.js';
import { MIN_RADIUS } from './mesh-bounds.js';
import type { VertexAttributes } from './mesh-data.js';
import { gatherPositions } from './mesh-geometry.js';
import { HEADER_ROWS, POSE_ROW_WORDS, PoseKind, type PoseTable } from './poses.js';
import { type PreparedMesh, scatter, vertexCountOf, whiteOf } from './prepare-mesh.js';
import { strideOf, vertexWords } from './vertex-layouts.js';

/** In the header's order: each attribute's first word in a vertex, and its width. */
const attributes = {
  positions: [vertexWords.position, 3],
  uvs: [vertexWords.uv, 2],
  normals: [vertexWords.normal, 3],
  tangents: [vertexWords.tangent, 4],
  colors: [vertexWords.color, 4],
  uvs1: [vertexWords.uv1, 2],
} as const;
type Name = keyof typeof attributes;
const names = Object.keys(attributes) as Name[];

/** Bounds are kept for blocks of this many vertices, so that a small update does not read the whole mesh. */
const BLOCK = 1024;

/**
 * The attributes that `mesh.update` has replaced, each as a row of the pose table for every vertex. That table has a copy
 * for each frame in flight and one for motion vectors, so an update never waits for the GPU.
 */
export class ReplacedVertices {
  readonly first: number;
  private readonly count: number;
  private readonly rows = new Map<Name, number>();
  private serial: number | undefined;
  /** For each block, the lower and the upper corner of its box. */
  private readonly boxes: Float32Array;

  constructor(
    private readonly poses: PoseTable,
    private readonly shape: PreparedMesh,
  ) {
    this.first = poses.add(HEADER_ROWS);
    this.count = vertexCountOf(shape);
    this.boxes = new Float32Array(Math.ceil(this.count / BLOCK) * 6);
    this.writeHeader();
  }

  /** The rows that these values would add to the table. */
  static rowsFor(values: VertexAttributes, shape: PreparedMesh, replaced: ReplacedVertices | undefined): number {
    return names.filter((name) => values[name] && !replaced?.rows.has(name)).length * vertexCountOf(shape);
  }

  set(values: VertexAttributes, first: number, count: number): void {
    for (const name of names) {
      const given = values[name];
      if (!given) continue;
      const words = this.poses.edit((this.rows.get(name) ?? this.addRows(name)) + first, count);
      scatter(words, count, 0, given, 1 / whiteOf(given));
    }
    if (values.positions) this.boundBlocks(first, first + count);
  }

  /** Undefined unless the positions have been replaced. */
  get bounds(): Bounds | undefined {
    return this.rows.has('positions') ? boundsOfPoints(this.boxes) : undefined;
  }

  get sphere(): Vec4 {
    const { bounds } = this;
    return bounds ? [...centreOf(bounds), Math.max(radiusOf(bounds), MIN_RADIUS)] : this.shape.sphere;
  }

  /** Undefined unless they have been replaced. */
  readPositions(): Float32Array | undefined {
    const first = this.rows.get('positions');
    if (first === undefined) return undefined;
    return gatherPositions(
      this.poses.table.staging.record.subarray(first * POSE_ROW_WORDS),
      POSE_ROW_WORDS,
      this.count,
    );
  }

  dispose(): void {
    for (const first of [this.first, ...this.rows.values()]) this.poses.remove(first);
  }

  /** They start with the values that the mesh was made with. */
  private addRows(name: Name): number {
    const { count, poses } = this;
    const { vertices, features } = this.shape;
    const first = poses.add(count);
    const [words, stride, [word, width]] = [poses.edit(first, count), strideOf(features), attributes[name]];
    const bytes = new Uint8Array(vertices.buffer, vertices.byteOffset, vertices.byteLength);
    const isPacked = name === 'colors' && !(features & Feature.wide);
    for (let vertex = 0, at = word; vertex < count; vertex++, at += stride) {
      for (let part = 0; part < width; part++)
        words[vertex * POSE_ROW_WORDS + part] = isPacked ? bytes[at * 4 + part] / 255 : vertices[at + part];
    }
    this.rows.set(name, first);
    this.writeHeader();
    if (name === 'positions') this.boundBlocks(0, count);
    return first;
  }

  private writeHeader(): void {
    const words = names.map((name) => this.rows.get(name) ?? 0);
    this.serial = this.poses.writeHeader(this.first, PoseKind.replaced, words, this.serial);
  }

  private boundBlocks(first: number, end: number): void {
    const words = this.poses.table.staging.record.subarray((this.rows.get('positions') as number) * POSE_ROW_WORDS);
    for (let block = Math.floor(first / BLOCK); block * BLOCK < end; block++) {
      const blockEnd = Math.min((block + 1) * BLOCK, this.count) * POSE_ROW_WORDS;
      for (let axis = 0; axis < 3; axis++) {
        let low = Number.POSITIVE_INFINITY;
        let high = Number.NEGATIVE_INFINITY;
        for (let at = block * BLOCK * POSE_ROW_WORDS + axis; at < blockEnd; at += POSE_ROW_WORDS) {
          if (words[at] < low) low = words[at];
          if (words[at] > high) high = words[at];
        }
        this.boxes[block * 6 + axis] = low;
        this.boxes[block * 6 + 3 + axis] = high;
      }
    }
  }
}

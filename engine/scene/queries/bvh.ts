// A dynamic bounding-volume hierarchy, split at medians. A few changes are inserted where they add the least surface
// area, and a subtree that grows lopsided is built again, as in a scapegoat tree (Galperin and Rivest, 1993). Many
// changes are refitted, until that has doubled the tree's surface area.

import { grown } from '../storage/columns.js';
import type { Ray } from './ray.js';

const NONE = -1;
/** A box is its lower corner, and then its upper one. */
export const BOX_WORDS = 6;
/** Boxes are padded by this share of their coordinates, so that rounding to single precision never shrinks one. */
const PADDING = 2 ** -22;
/** Above these shares of the items, building or refitting all of them is cheaper than inserting each. */
const [REBUILD_SHARE, REFIT_SHARE] = [1 / 4, 1 / 16];

/** An item's leaf is node `2 * item`. The odd nodes are branches. */
const isLeaf = (node: number) => (node & 1) === 0;

export interface RayVisitor {
  /** The ray enters the item's box. Shorten it to what it hits. */
  visit(item: number, ray: Ray): void;
}

/** Holds items, which are small whole numbers. Call `commit` after changes, and before `trace`. */
export class Bvh {
  private boxes = new Float32Array(0);
  /** Of branch `node`, at `node - 1` and `node`. */
  private children = new Int32Array(0);
  private parents = new Int32Array(0);
  /** The leaves under each node. It is 0 for a leaf that is not in the tree. */
  private sizes = new Uint32Array(0);
  private root = NONE;
  private nextBranch = 1;
  private readonly freeBranches: number[] = [];
  private added: number[] = [];
  private moved: number[] = [];
  /** The least summed area of the branches since the tree was built. */
  private leastArea = 0;

  reserve(items: number): void {
    if (this.sizes.length >= 2 * items) return;
    const nodes = 2 * Math.max(items, this.sizes.length);
    this.boxes = grown(this.boxes, nodes * BOX_WORDS);
    this.children = grown(this.children, nodes);
    this.parents = grown(this.parents, nodes);
    this.sizes = grown(this.sizes, nodes);
  }

  /** Adds or moves an item, once between two commits. An empty box, or one that is not finite, removes it. */
  place(item: number, box: Float64Array): void {
    const { boxes } = this;
    const leaf = item * 2;
    let isValid = true;
    for (let axis = 0, at = leaf * BOX_WORDS; axis < 3; axis++, at++) {
      const padding = (Math.abs(box[axis]) + Math.abs(box[axis + 3])) * PADDING + 1e-30;
      boxes[at] = box[axis] - padding;
      boxes[at + 3] = box[axis + 3] + padding;
      const extent = boxes[at + 3] - boxes[at];
      isValid &&= extent >= 0 && extent < Number.POSITIVE_INFINITY;
    }
    if (isValid) (this.sizes[leaf] === 0 ? this.added : this.moved).push(leaf);
    else if (this.sizes[leaf] > 0) this.detach(leaf);
  }

  commit(): void {
    const { added, moved } = this;
    const count = this.root === NONE ? 0 : this.sizes[this.root];
    this.added = [];
    this.moved = [];
    if (added.length > count * REBUILD_SHARE) {
      this.rebuildAll(added);
      return;
    }
    if (moved.length > count * REFIT_SHARE) this.refitAll();
    else for (const leaf of moved) this.reinsert(leaf);
    for (const leaf of added) this.insert(leaf);
  }

  /** Visits the items whose boxes the ray enters, roughly from near to far. */
  trace(ray: Ray, visitor: RayVisitor): void {
    if (this.root !== NONE && ray.entryInto(this.boxes, this.root * BOX_WORDS) <= ray.length)
      this.descend(this.root, ray, visitor);
  }

  private descend(start: number, ray: Ray, visitor: RayVisitor): void {
    const { boxes, children } = this;
    let node = start;
    while (!isLeaf(node)) {
      const left = children[node - 1];
      const right = children[node];
      const toLeft = ray.entryInto(boxes, left * BOX_WORDS);
      const toRight = ray.entryInto(boxes, right * BOX_WORDS);
      const isLeftFirst = toLeft <= toRight;
      if ((isLeftFirst ? toLeft : toRight) > ray.length) return;
      node = isLeftFirst ? left : right;
      if ((isLeftFirst ? toRight : toLeft) > ray.length) continue;
      this.descend(node, ray, visitor);
      if ((isLeftFirst ? toRight : toLeft) > ray.length) return;
      node = isLeftFirst ? right : left;
    }
    visitor.visit(node >> 1, ray);
  }

  /** Half the surface area of the box around two nodes. */
  private areaOf(one: number, other = one): number {
    const { boxes } = this;
    const a = one * BOX_WORDS;
    const b = other * BOX_WORDS;
    const x = Math.max(boxes[a + 3], boxes[b + 3]) - Math.min(boxes[a], boxes[b]);
    const y = Math.max(boxes[a + 4], boxes[b + 4]) - Math.min(boxes[a + 1], boxes[b + 1]);
    const z = Math.max(boxes[a + 5], boxes[b + 5]) - Math.min(boxes[a + 2], boxes[b + 2]);
    return x * y + y * z + z * x;
  }

  private fit(branch: number): void {
    const { boxes, children, sizes } = this;
    const left = children[branch - 1] * BOX_WORDS;
    const right = children[branch] * BOX_WORDS;
    for (let axis = 0, at = branch * BOX_WORDS; axis < 3; axis++, at++) {
      boxes[at] = Math.min(boxes[left + axis], boxes[right + axis]);
      boxes[at + 3] = Math.max(boxes[left + axis + 3], boxes[right + axis + 3]);
    }
    sizes[branch] = sizes[children[branch - 1]] + sizes[children[branch]];
  }

  /** Returns the summed area of the subtree's branches. */
  private refit(node: number): number {
    if (isLeaf(node)) return 0;
    const below = this.refit(this.children[node - 1]) + this.refit(this.children[node]);
    this.fit(node);
    return below + this.areaOf(node);
  }

  private refitAll(): void {
    const area = this.refit(this.root);
    if (area > 2 * this.leastArea) this.rebuildAll([]);
    else this.leastArea = Math.min(this.leastArea, area);
  }

  private join(left: number, right: number): number {
    const branch = this.freeBranches.pop() ?? this.nextBranch;
    if (branch === this.nextBranch) this.nextBranch += 2;
    this.children[branch - 1] = left;
    this.children[branch] = right;
    this.parents[left] = this.parents[right] = branch;
    this.fit(branch);
    return branch;
  }

  private replaceChild(parent: number, old: number, node: number): void {
    this.parents[node] = parent;
    if (parent === NONE) this.root = node;
    else this.children[this.children[parent] === old ? parent : parent - 1] = node;
  }

  private detach(leaf: number): void {
    const { children, parents } = this;
    const branch = parents[leaf];
    this.sizes[leaf] = 0;
    if (branch === NONE) {
      this.root = NONE;
      return;
    }
    this.replaceChild(parents[branch], branch, children[children[branch] === leaf ? branch - 1 : branch]);
    this.freeBranches.push(branch);
    for (let above = parents[branch]; above !== NONE; above = parents[above]) this.fit(above);
  }

  private reinsert(leaf: number): void {
    this.detach(leaf);
    this.insert(leaf);
  }

  /** The tree must not be empty. */
  private insert(leaf: number): void {
    const { children, parents, sizes } = this;
    let sibling = this.root;
    while (!isLeaf(sibling)) {
      const left = children[sibling - 1];
      const right = children[sibling];
      sibling =
        this.areaOf(left, leaf) - this.areaOf(left) <= this.areaOf(right, leaf) - this.areaOf(right) ? left : right;
    }
    const parent = parents[sibling];
    sizes[leaf] = 1;
    this.replaceChild(parent, sibling, this.join(sibling, leaf));

    let lopsided = NONE;
    for (let above = parent; above !== NONE; above = parents[above]) {
      this.fit(above);
      if (Math.max(sizes[children[above - 1]], sizes[children[above]]) > 0.75 * sizes[above] + 4) lopsided = above;
    }
    if (lopsided !== NONE) this.rebuild(lopsided, []);
  }

  private rebuildAll(added: number[]): void {
    this.rebuild(this.root, added);
    this.leastArea = this.refit(this.root);
  }

  /** Builds a subtree anew, with these leaves too. */
  private rebuild(node: number, leaves: number[]): void {
    const parent = node === NONE ? NONE : this.parents[node];
    if (node !== NONE) this.dissolve(node, leaves);
    this.replaceChild(parent, node, this.build(Int32Array.from(leaves), 0, leaves.length));
  }

  private dissolve(node: number, leaves: number[]): void {
    if (isLeaf(node)) {
      leaves.push(node);
      return;
    }
    this.dissolve(this.children[node - 1], leaves);
    this.dissolve(this.children[node], leaves);
    this.freeBranches.push(node);
  }

  private build(leaves: Int32Array, first: number, end: number): number {
    if (end - first === 1) {
      this.sizes[leaves[first]] = 1;
      return leaves[first];
    }
    const middle = (first + end) >> 1;
    if (end - first > 2) this.partition(leaves, first, end, middle, this.widestAxisOf(leaves, first, end));
    return this.join(this.build(leaves, first, middle), this.build(leaves, middle, end));
  }

  /** Twice the centre. */
  private centreOf(leaf: number, axis: number): number {
    return this.boxes[leaf * BOX_WORDS + axis] + this.boxes[leaf * BOX_WORDS + axis + 3];
  }

  /** The axis along which a sample of the leaves' centres spreads most. */
  private widestAxisOf(leaves: Int32Array, first: number, end: number): number {
    const stride = Math.ceil((end - first) / 64);
    let widest = 0;
    for (let axis = 0, most = 0; axis < 3; axis++) {
      let low = Number.POSITIVE_INFINITY;
      let high = Number.NEGATIVE_INFINITY;
      for (let at = first; at < end; at += stride) {
        const centre = this.centreOf(leaves[at], axis);
        if (centre < low) low = centre;
        if (centre > high) high = centre;
      }
      if (high - low <= most) continue;
      most = high - low;
      widest = axis;
    }
    return widest;
  }

  /** Quickselect: no leaf before `middle` has its centre past that of one from `middle` on. */
  private partition(leaves: Int32Array, first: number, end: number, middle: number, axis: number): void {
    for (let low = first, high = end - 1; low < high; ) {
      const pivot = this.centreOf(leaves[(low + high) >> 1], axis);
      let up = low;
      let down = high;
      while (up <= down) {
        while (this.centreOf(leaves[up], axis) < pivot) up++;
        while (this.centreOf(leaves[down], axis) > pivot) down--;
        if (up > down) break;
        const leaf = leaves[up];
        leaves[up++] = leaves[down];
        leaves[down--] = leaf;
      }
      if (middle > down) low = up;
      if (middle < up) high = down;
    }
  }
}

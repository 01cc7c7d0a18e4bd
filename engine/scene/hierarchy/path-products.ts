// A link-cut tree: Sleator and Tarjan, "Self-Adjusting Binary Search Trees", 1985. The hierarchy is cut into paths, each
// a splay tree that keeps the product of its nodes' transforms. An edit or a read takes logarithmic time at any depth.

import { grown } from '../storage/columns.js';
import { parentIn } from './child-lists.js';
import { LINK_WORDS, NO_NODE } from './node-layout.js';
import {
  CASTS_SHADOW,
  multiplyRow,
  type NodeColumns,
  SHOWN,
  TRANSLATION,
  WORLD_FRAME,
  WORLD_LAYERS,
  WORLD_WORDS,
} from './world-transforms.js';

/** A node's place in its splay tree, the highest node of its subtree there, and its parent when it was last loaded. */
const [UP, LEFT, RIGHT, TOP, PARENT, TREE_WORDS] = [0, 1, 2, 3, 4, 5];
/** A node has two rows in the form of `world`: its own transform, and the product over its splay subtree. */
const [OWN, PRODUCT, ROW_WORDS] = [0, WORLD_WORDS, 2 * WORLD_WORDS];
const INHERITED_LAYERS = -1;
const IDENTITY = WORLD_FRAME.map((word, at) => (at === WORLD_LAYERS ? INHERITED_LAYERS : word));

export interface PathSource {
  readonly table: { readonly staging: NodeColumns };
  /** A driver's nodes change together, and only one of them need be invalidated. */
  driverOf(node: number): { refresh(): void } | undefined;
}

/** Multiplies the row at `at` by the row of what hangs below it. */
function append(rows: Float64Array, at: number, below: Float64Array, from: number): void {
  for (let line = 0; line < 3; line++) {
    const [a, b, c] = [rows[at + line], rows[at + 3 + line], rows[at + 6 + line]];
    for (let column = 0; column <= TRANSLATION; column += 3) {
      const sum = a * below[from + column] + b * below[from + column + 1] + c * below[from + column + 2];
      rows[at + column + line] = column === TRANSLATION ? sum + rows[at + column + line] : sum;
    }
  }
  if (below[from + WORLD_LAYERS] !== INHERITED_LAYERS) rows[at + WORLD_LAYERS] = below[from + WORLD_LAYERS];
  rows[at + SHOWN] *= below[from + SHOWN];
  rows[at + CASTS_SHADOW] *= below[from + CASTS_SHADOW];
}

/** It holds only the nodes that have been asked about, and their ancestors. */
export class PathProducts {
  private tree = new Uint32Array(TREE_WORDS);
  private rows = Float64Array.from([...IDENTITY, ...IDENTITY]);
  private readonly stale = new Set<number>();
  private readonly driven = new WeakMap<object, Set<number>>();

  constructor(private readonly source: PathSource) {}

  /** The node's own values, or its parent, have changed. */
  invalidate(node: number): void {
    if (this.tree[node * TREE_WORDS + TOP]) this.stale.add(node);
    const driver = this.source.driverOf(node);
    if (!driver) return;
    for (const each of this.driven.get(driver) ?? []) this.stale.add(each);
    this.driven.delete(driver);
  }

  /** Fills the node's row of `world`. */
  multiplyOut(node: number, world: Float64Array): void {
    this.expose(node);
    world.set(WORLD_FRAME, node * WORLD_WORDS);
    append(world, node * WORLD_WORDS, this.rows, node * ROW_WORDS + PRODUCT);
  }

  isInSubtree(node: number, root: number): boolean {
    this.expose(node);
    if (!this.tree[root * TREE_WORDS + TOP]) return false;
    this.splay(root);
    return root === node || this.tree[node * TREE_WORDS + UP] !== NO_NODE;
  }

  /** Makes the path from the node's root down to it one splay tree, with the node at its top. */
  private expose(node: number): void {
    const { links } = this.source.table.staging;
    const capacity = links.length / LINK_WORDS;
    if (this.tree.length < capacity * TREE_WORDS) {
      this.tree = grown(this.tree, capacity * TREE_WORDS);
      this.rows = grown(this.rows, capacity * ROW_WORDS);
    }
    const { tree, stale } = this;
    for (const each of stale) this.load(each);
    stale.clear();
    for (let each = node, below = NO_NODE; each !== NO_NODE; each = parentIn(links, tree[each * TREE_WORDS + TOP])) {
      if (tree[each * TREE_WORDS + TOP]) this.splay(each);
      else this.load(each);
      this.replaceChild(each, RIGHT, below);
      this.update(each);
      below = each;
    }
    this.splay(node);
  }

  /** Reads the node's values, and cuts its path above it if it has a new parent. */
  private load(node: number): void {
    const { tree, source } = this;
    const driver = source.driverOf(node);
    driver?.refresh();
    if (driver) this.driven.set(driver, (this.driven.get(driver) ?? new Set<number>()).add(node));
    this.splay(node);
    const parent = parentIn(source.table.staging.links, node);
    if (parent !== tree[node * TREE_WORDS + PARENT]) this.replaceChild(node, LEFT, NO_NODE);
    tree[node * TREE_WORDS + PARENT] = parent;
    multiplyRow(source.table.staging, node, this.rows, NO_NODE * ROW_WORDS + OWN, node * ROW_WORDS + OWN);
    this.update(node);
  }

  private splay(node: number): void {
    const { tree } = this;
    const upOf = (each: number) => tree[each * TREE_WORDS + UP];
    while (upOf(node) !== NO_NODE) {
      const above = upOf(node);
      if (upOf(above) !== NO_NODE) this.rotate(this.sideOf(node) === this.sideOf(above) ? above : node);
      this.rotate(node);
    }
  }

  private rotate(node: number): void {
    const { tree } = this;
    const above = tree[node * TREE_WORDS + UP];
    const [side, grandparent] = [this.sideOf(node), tree[above * TREE_WORDS + UP]];
    const otherSide = LEFT + RIGHT - side;
    if (grandparent === NO_NODE) tree[node * TREE_WORDS + UP] = NO_NODE;
    else this.link(grandparent, this.sideOf(above), node);
    this.link(above, side, tree[node * TREE_WORDS + otherSide]);
    this.link(node, otherSide, above);
    this.update(above);
    this.update(node);
  }

  private sideOf(node: number): number {
    return this.tree[this.tree[node * TREE_WORDS + UP] * TREE_WORDS + LEFT] === node ? LEFT : RIGHT;
  }

  private link(node: number, side: number, child: number): void {
    this.tree[node * TREE_WORDS + side] = child;
    if (child !== NO_NODE) this.tree[child * TREE_WORDS + UP] = node;
  }

  /** The old child becomes a path of its own. */
  private replaceChild(node: number, side: number, child: number): void {
    this.tree[this.tree[node * TREE_WORDS + side] * TREE_WORDS + UP] = NO_NODE;
    this.link(node, side, child);
  }

  private update(node: number): void {
    const { tree, rows } = this;
    const [left, right] = [tree[node * TREE_WORDS + LEFT], tree[node * TREE_WORDS + RIGHT]];
    const product = node * ROW_WORDS + PRODUCT;
    tree[node * TREE_WORDS + TOP] = left === NO_NODE ? node : tree[left * TREE_WORDS + TOP];
    for (let word = 0; word < WORLD_WORDS; word++) rows[product + word] = rows[left * ROW_WORDS + PRODUCT + word];
    append(rows, product, rows, node * ROW_WORDS + OWN);
    if (right !== NO_NODE) append(rows, product, rows, right * ROW_WORDS + PRODUCT);
  }
}

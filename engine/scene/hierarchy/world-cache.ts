import { grown } from '../storage/columns.js';
import { ChildLists, firstChildIn, nextInSubtree, parentIn } from './child-lists.js';
import { LINK_WORDS, NO_NODE } from './node-layout.js';
import { PathProducts, type PathSource } from './path-products.js';
import { multiplyOut, WORLD_FRAME, WORLD_WORDS } from './world-transforms.js';

/** The steps through the hierarchy that each read or new node pays for. No ordinary scene is deep enough to use them up. */
const STEPS_PER_CALL = 32;

/**
 * The world transforms that the app thread has asked for, with their ancestors'. The cached nodes form a forest of
 * their own, so an edit visits only what was read below it, and costs nothing where nothing was.
 * Edits near the root and reads far below it would take quadratic time in turn, so those reads go to PathProducts.
 */
export class WorldCache {
  /** It grows when it is read, so a scene that is never read does not pay for it. */
  world = new Float64Array(WORLD_FRAME);
  private isCached = Uint32Array.of(1);
  private readonly cached = new ChildLists();
  private readonly path: number[] = [];
  private stepsLeft = 0;
  private products: PathProducts | undefined;

  constructor(
    private readonly nodes: PathSource,
    private readonly onInvalidated: (node: number) => void,
  ) {}

  grow(nodes: number): void {
    this.isCached = grown(this.isCached, nodes);
    this.cached.links = grown(this.cached.links, nodes * LINK_WORDS);
  }

  /** Brings the node's row of `world` up to date, and returns where it starts. Read `world` after this call. */
  read(node: number): number {
    const { links } = this.nodes.table.staging;
    this.stepsLeft += STEPS_PER_CALL;
    let each = node;
    for (; !this.isCached[each] && this.stepsLeft > 0; this.stepsLeft--) each = parentIn(links, each);
    if (this.isCached[each]) return this.resolve(node);
    this.fitWorld();
    this.getProducts().multiplyOut(node, this.world);
    return node * WORLD_WORDS;
  }

  /** A subtree is no deeper than it has nodes, so the climb from `node` stops after that many steps. */
  isInSubtree(node: number, root: number): boolean {
    const { links } = this.nodes.table.staging;
    this.stepsLeft += STEPS_PER_CALL;
    for (let above = node, below = root; above !== NO_NODE && below !== NO_NODE; this.stepsLeft--) {
      if (above === root) return true;
      if (this.stepsLeft === 0) return this.getProducts().isInSubtree(node, root);
      above = parentIn(links, above);
      below = nextInSubtree(links, below, root);
    }
    return false;
  }

  /** As `read`, and the node stays cached until `onInvalidated` is called with it. */
  resolve(node: number): number {
    const { isCached, path } = this;
    if (isCached[node]) return node * WORLD_WORDS;
    const columns = this.nodes.table.staging;
    this.fitWorld();
    for (let each = node; !isCached[each]; each = parentIn(columns.links, each)) path.push(each);
    for (let each = path.pop(); each !== undefined; each = path.pop()) {
      this.nodes.driverOf(each)?.refresh();
      multiplyOut(columns, each, this.world);
      isCached[each] = 1;
      const parent = parentIn(columns.links, each);
      if (parent !== NO_NODE) this.cached.attach(each, parent);
    }
    return node * WORLD_WORDS;
  }

  /** Forgets the node and all below it, leaves first. */
  invalidate(root: number): void {
    const { isCached, cached } = this;
    this.products?.invalidate(root);
    for (let node = root; isCached[root]; ) {
      const child = firstChildIn(cached.links, node);
      if (child !== NO_NODE) {
        node = child;
        continue;
      }
      const parent = parentIn(cached.links, node);
      cached.detach(node);
      isCached[node] = 0;
      this.onInvalidated(node);
      node = parent;
    }
  }

  /** A new node pays for its first read. */
  noteNewNode(): void {
    this.stepsLeft += STEPS_PER_CALL;
  }

  private fitWorld(): void {
    const words = this.isCached.length * WORLD_WORDS;
    if (this.world.length < words) this.world = grown(this.world, words);
  }

  private getProducts(): PathProducts {
    this.products ??= new PathProducts(this.nodes);
    return this.products;
  }
}

import type { EditList } from '../storage/edit-list.js';
import { StagedTable } from '../storage/staged-table.js';
import type { World } from '../storage/world.js';
import { ChildLists, firstChildIn, nextInSubtree, nextSiblingIn, parentIn } from './child-lists.js';
import { FLAGS, Flag, LAYERS, LOCAL_WORDS, NO_NODE, nodeLayout, REVISION, STATE_WORDS } from './node-layout.js';
import { WorldCache } from './world-cache.js';

const NEW_LOCAL = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0];
const NEW_LINKS = [NO_NODE, NO_NODE, NO_NODE, NO_NODE];
const NEW_STATE = [Flag.visible | Flag.castsShadow, 0, 0, 0];

/** What writes nodes on the workers, and so leaves their staging copies out of date: an instance's animation. */
export interface NodeDriver {
  /** Brings its nodes' staging copies up to date, before one is read. */
  refresh(): void;
  noteEdit(node: number, changes: object): void;
  /** The app has hung an object from one of its nodes. */
  noteChild(): void;
  noteRemoval(node: number): void;
}

/** The nodes of a hierarchy as the app thread edits them. It does not check arguments. */
export class NodeTable {
  readonly table = new StagedTable(nodeLayout);
  readonly cache: WorldCache;
  readonly drivers = new Map<number, NodeDriver>();
  /** The staging copy of that column. After writing a node's row, call `touch`. */
  local = this.table.staging.local;
  /** One past the highest node that was ever given out. */
  end = NO_NODE + 1;
  /** The nodes that the tables have room for. */
  capacity = 0;
  /** Rises with each tick that takes touched nodes. */
  revision = 1;
  /** Of this revision: how many nodes were touched, whether any has children, and all their flags together. */
  touchedCount = 0;
  hasTouchedParent = false;
  touchedFlags = 0;
  private state = this.table.staging.state;
  private readonly lists = new ChildLists((node) => this.table.markChanged('links', node));
  private readonly free: number[] = [];

  constructor(
    private readonly world: World,
    onInvalidated: (node: number) => void,
  ) {
    this.cache = new WorldCache(this, onInvalidated);
  }

  driverOf(node: number): NodeDriver | undefined {
    return this.drivers.size > 0 ? this.drivers.get(node) : undefined;
  }

  /** Returns a new root. A freed node can serve at once, since frames see the nodes only through their journals. */
  add(): number {
    const { table } = this;
    const node = this.free.pop() ?? this.end++;
    table.reserve(this.end);
    if (table.staging.local !== this.local) this.followGrowth();
    table.write('local', node, NEW_LOCAL);
    table.write('links', node, NEW_LINKS);
    table.write('state', node, NEW_STATE);
    this.cache.noteNewNode();
    this.touch(node);
    return node;
  }

  /** Frees a whole subtree, as `subtreeOf` lists it. */
  remove(subtree: readonly number[]): void {
    for (const node of this.drivers.size > 0 ? subtree : []) {
      this.drivers.get(node)?.noteRemoval(node);
      this.drivers.delete(node);
    }
    this.cache.invalidate(subtree[0]);
    this.lists.detach(subtree[0]);
    this.world.isEdited = true;
    // In reverse, so that the next objects get these nodes in the same order.
    for (let at = subtree.length - 1; at >= 0; at--) {
      this.local[subtree[at] * LOCAL_WORDS + REVISION] = 0;
      this.free.push(subtree[at]);
    }
  }

  /** Notes that the world transforms of the node and of all below it are stale. */
  touch(node: number): void {
    this.cache.invalidate(node);
    const at = node * LOCAL_WORDS + REVISION;
    if (this.local[at] === this.revision) return;
    this.local[at] = this.revision;
    this.table.markChanged('local', node);
    this.touchedCount++;
    this.touchedFlags |= this.flagsOf(node);
    if (firstChildIn(this.lists.links, node) !== NO_NODE) this.hasTouchedParent = true;
    this.world.isEdited = true;
  }

  seal(edits: EditList): void {
    this.table.seal(edits);
  }

  /** A tick has taken the touched nodes. */
  nextRevision(): void {
    this.revision++;
    this.touchedCount = this.touchedFlags = 0;
    this.hasTouchedParent = false;
  }

  flagsOf(node: number): number {
    return this.state[node * STATE_WORDS + FLAGS];
  }

  setFlag(node: number, flag: number, isSet: boolean): void {
    const flags = this.flagsOf(node);
    this.setState(node, FLAGS, isSet ? flags | flag : flags & ~flag);
  }

  stateOf(node: number, word: number): number {
    return this.state[node * STATE_WORDS + word];
  }

  setState(node: number, word: number, value: number): void {
    if (this.stateOf(node, word) === value) return;
    this.state[node * STATE_WORDS + word] = value;
    this.table.markChanged('state', node);
    this.touch(node);
  }

  isVisible(node: number): boolean {
    return (this.flagsOf(node) & Flag.visible) !== 0;
  }

  setVisible(node: number, isVisible: boolean): void {
    this.setFlag(node, Flag.visible, isVisible);
  }

  /** With `null` the node inherits them. */
  setLayers(node: number, layers: number | null): void {
    this.setFlag(node, Flag.ownLayers, layers !== null);
    this.setState(node, LAYERS, layers ?? 0);
  }

  parentOf(node: number): number {
    return parentIn(this.lists.links, node);
  }

  setParent(node: number, parent: number): void {
    const { lists } = this;
    this.touch(node);
    lists.detach(node);
    if (parent === NO_NODE) return;
    // The workers keep no world transform for a root that has no children.
    if (this.parentOf(parent) === NO_NODE && firstChildIn(lists.links, parent) === NO_NODE) this.touch(parent);
    lists.attach(node, parent);
  }

  childrenOf(node: number): number[] {
    const { links } = this.lists;
    const children: number[] = [];
    for (let each = firstChildIn(links, node); each !== NO_NODE; each = nextSiblingIn(links, each)) children.push(each);
    return children;
  }

  /** The node and its descendants, parents first. */
  subtreeOf(root: number): number[] {
    const subtree: number[] = [];
    for (let each = root; each !== NO_NODE; each = nextInSubtree(this.lists.links, each, root)) subtree.push(each);
    return subtree;
  }

  private followGrowth(): void {
    const { local, links, state } = this.table.staging;
    this.local = local;
    this.state = state;
    this.lists.links = links;
    this.capacity = local.length / LOCAL_WORDS;
    this.cache.grow(this.capacity);
  }
}

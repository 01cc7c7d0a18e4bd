import { bisect } from './bisect.js';

/** A longer block is split in two. */
const MAX_BLOCK = 512;

/** Items in order, no two of which compare equal. They are kept in short blocks, so that a change moves few of them. */
export class SortedList<Item> {
  /** None is empty. */
  private readonly blocks: Item[][] = [];

  constructor(private readonly compare: (a: Item, b: Item) => number) {}

  add(item: Item): void {
    const { blocks } = this;
    if (blocks.length === 0) {
      blocks.push([item]);
      return;
    }
    const [block, index] = this.placeOf((other) => this.compare(other, item) < 0);
    blocks[block].splice(index, 0, item);
    if (blocks[block].length > MAX_BLOCK) blocks.splice(block + 1, 0, blocks[block].splice(MAX_BLOCK / 2));
  }

  /** The item must be in the list. */
  delete(item: Item): void {
    const [block, index] = this.placeOf((other) => this.compare(other, item) < 0);
    if (this.blocks[block].length > 1) this.blocks[block].splice(index, 1);
    else this.blocks.splice(block, 1);
  }

  /** The first item that matches, after the leading ones for which `isBefore` is true. */
  find(isBefore: (item: Item) => boolean, matches: (item: Item) => boolean): Item | undefined {
    const { blocks } = this;
    if (blocks.length === 0) return undefined;
    for (let [block, index] = this.placeOf(isBefore); block < blocks.length; block++, index = 0)
      for (; index < blocks[block].length; index++) if (matches(blocks[block][index])) return blocks[block][index];
    return undefined;
  }

  private placeOf(isBefore: (item: Item) => boolean): [block: number, index: number] {
    const { blocks } = this;
    const passed = bisect(blocks, (items) => isBefore(items[items.length - 1]));
    const block = Math.min(passed, blocks.length - 1);
    return [block, bisect(blocks[block], isBefore)];
  }
}

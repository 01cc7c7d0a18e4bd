import { FIRST_CHILD, LINK_WORDS, NEXT_SIBLING, NO_NODE, PARENT, PREVIOUS_SIBLING } from './node-layout.js';

export const parentIn = (links: Uint32Array, node: number): number => links[node * LINK_WORDS + PARENT];
export const firstChildIn = (links: Uint32Array, node: number): number => links[node * LINK_WORDS + FIRST_CHILD];
export const nextSiblingIn = (links: Uint32Array, node: number): number => links[node * LINK_WORDS + NEXT_SIBLING];

/** The node after this one in a preorder walk of the subtree, or NO_NODE. It needs no stack, however deep the tree. */
export function nextInSubtree(links: Uint32Array, node: number, root: number): number {
  const child = firstChildIn(links, node);
  if (child !== NO_NODE) return child;
  for (let each = node; each !== root; each = parentIn(links, each)) {
    const sibling = nextSiblingIn(links, each);
    if (sibling !== NO_NODE) return sibling;
  }
  return NO_NODE;
}

/** Edits a forest, in which each node's children are a doubly linked list in the order that they were attached. */
export class ChildLists {
  /** Its owner replaces it with a longer copy. */
  links: Uint32Array = new Uint32Array(0);

  constructor(private readonly onChange?: (node: number) => void) {}

  /** The node must have no parent. */
  attach(node: number, parent: number): void {
    const first = firstChildIn(this.links, parent);
    this.write(node, PARENT, parent);
    if (first === NO_NODE) {
      this.write(parent, FIRST_CHILD, node);
      this.write(node, PREVIOUS_SIBLING, node);
      return;
    }
    const last = this.links[first * LINK_WORDS + PREVIOUS_SIBLING];
    this.write(last, NEXT_SIBLING, node);
    this.write(node, PREVIOUS_SIBLING, last);
    this.write(first, PREVIOUS_SIBLING, node);
  }

  detach(node: number): void {
    const { links } = this;
    const parent = parentIn(links, node);
    if (parent === NO_NODE) return;
    const first = firstChildIn(links, parent);
    const next = nextSiblingIn(links, node);
    const previous = links[node * LINK_WORDS + PREVIOUS_SIBLING];
    if (node === first) this.write(parent, FIRST_CHILD, next);
    else this.write(previous, NEXT_SIBLING, next);
    this.write(next === NO_NODE ? first : next, PREVIOUS_SIBLING, previous);
    this.write(node, PARENT, NO_NODE);
    this.write(node, NEXT_SIBLING, NO_NODE);
  }

  private write(node: number, link: number, to: number): void {
    this.links[node * LINK_WORDS + link] = to;
    this.onChange?.(node);
  }
}

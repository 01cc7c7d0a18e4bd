// Lists the nodes that a tick's edits touched, and all below them, for the hierarchy job to share out.

import type { JobContext } from '../../frame/plan/declarations.js';
import { nextInSubtree, parentIn } from '../hierarchy/child-lists.js';
import { LOCAL_WORDS, NO_NODE, REVISION } from '../hierarchy/node-layout.js';
import { WORLD_FRAME } from '../hierarchy/world-transforms.js';
import { CELL_ROWS, cellsFor } from '../storage/columns.js';
import type { HierarchyParams } from './hierarchy-job.js';

/** Lists the touched nodes from `first` to `end`, after the `count` that are listed. Returns the new count. */
function listSubtrees({ nodes, derived, revision }: HierarchyParams, first: number, end: number, count: number) {
  const { local, links } = nodes;
  const { stale, listedAt, climbedAt } = derived;
  let listed = count;
  for (let node = first; node < end; node++) {
    if (local[node * LOCAL_WORDS + REVISION] !== revision || listedAt[node] === revision) continue;
    // Nothing above an ancestor that was climbed before is touched, or this node would be listed already.
    let top = node;
    for (
      let each = parentIn(links, node);
      each !== NO_NODE && climbedAt[each] !== revision;
      each = parentIn(links, each)
    ) {
      climbedAt[each] = revision;
      if (local[each * LOCAL_WORDS + REVISION] === revision) top = each;
    }
    for (let each = top; each !== NO_NODE; each = nextInSubtree(links, each, top)) {
      listedAt[each] = revision;
      stale[++listed] = each;
    }
  }
  return listed;
}

export default function listStaleNodes({ params }: JobContext<HierarchyParams>): void {
  const { derived, nodeVersions, nodeCount, version } = params;
  derived.world.set(WORLD_FRAME);
  let count = 0;
  for (let cell = 0; cell < cellsFor(nodeCount); cell++) {
    if (nodeVersions[cell] === version)
      count = listSubtrees(params, cell * CELL_ROWS, Math.min((cell + 1) * CELL_ROWS, nodeCount), count);
  }
  derived.stale[0] = count;
}

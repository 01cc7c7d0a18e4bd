import { FrameplanError } from '../common/errors.js';
import { covers, type GraphResource, overlaps, type PassNode, stateFor, type Use, wholeOf } from './declarations.js';

function problemWith(use: Use, { queue, uses }: PassNode): string | undefined {
  if (!stateFor(queue, use.purpose)) return `as ${use.purpose}, which the ${queue} queue cannot do`;
  if (use.mipCount < 1 || use.layerCount < 1 || !covers(wholeOf(use.resource), use)) {
    return 'at mips or layers that it does not have';
  }
  // A shortcut for long lists of one purpose: in any clash, one use differs in purpose from the last use.
  if (use.purpose === uses[uses.length - 1].purpose) return undefined;
  const clash = uses.find(
    (other) => other.resource === use.resource && other.purpose !== use.purpose && overlaps(other, use),
  );
  return clash && `as both ${use.purpose} and ${clash.purpose}`;
}

/** Throws for a declaration that no schedule could satisfy. It runs before the state history is touched. */
export function checkPasses(passes: readonly PassNode[], isTransient: (resource: GraphResource) => boolean): void {
  const written = new Set<GraphResource>();
  for (const pass of passes) {
    for (const use of pass.uses) {
      const unwritten = use.reads && isTransient(use.resource) && !written.has(use.resource);
      const problem = unwritten ? 'before any pass has written it' : problemWith(use, pass);
      if (problem) throw new FrameplanError('BAD_GRAPH', `pass "${pass.name}" uses "${use.resource.name}" ${problem}`);
    }
    for (const use of pass.uses) if (use.writes && isTransient(use.resource)) written.add(use.resource);
  }
}

import { covers, type GraphResource, type PassNode, wholeOf } from './declarations.js';

/** Drops the passes whose only results are transient resources that no remaining pass reads. */
export function cullPasses<Pass extends PassNode>(
  passes: readonly Pass[],
  isTransient: (resource: GraphResource) => boolean,
): Pass[] {
  const needed = new Set<GraphResource>();
  const live: Pass[] = [];
  for (const pass of passes.toReversed()) {
    const matters = pass.uses.some(
      ({ resource, writes }) => writes && (!isTransient(resource) || needed.has(resource)),
    );
    if (!pass.keep && !matters) continue;
    live.push(pass);
    for (const use of pass.uses) if (use.writes && covers(use, wholeOf(use.resource))) needed.delete(use.resource);
    for (const use of pass.uses) if (use.reads && isTransient(use.resource)) needed.add(use.resource);
  }
  return live.reverse();
}

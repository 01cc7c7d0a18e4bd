// Orders a frame's views, so that one which writes a render target comes before those that show it.

import type { DeclaredView, ViewDependences } from './view-dependences.js';

type Rule = (earlier: number, later: number) => boolean;

/** For each item, all that must come before it. A rule yields to earlier ones where it would make a cycle. */
function predecessorsBy(rules: readonly Rule[], count: number): Set<number>[] {
  const before = Array.from({ length: count }, () => new Set<number>());
  for (const rule of rules)
    for (let earlier = 0; earlier < count; earlier++)
      for (let later = 0; later < count; later++) {
        const isSettled = earlier === later || before[later].has(earlier) || before[earlier].has(later);
        if (isSettled || !rule(earlier, later)) continue;
        const added = [earlier, ...before[earlier]];
        for (const [item, own] of before.entries())
          if (item === later || own.has(later)) for (const each of added) own.add(each);
      }
  return before;
}

/**
 * Views with a target come first, and the list's order holds, except where a view must precede one that shows what it
 * writes. In a cycle, the view that is drawn first samples the others' previous frame. A view that shows its own target
 * always samples its previous frame.
 */
export function orderViews<View extends DeclaredView>(dependences: ViewDependences, views: readonly View[]): View[] {
  const offscreen = views.filter(({ setup }) => setup.config.target);
  const viewports = views.filter(({ setup }) => !setup.config.target);
  const all = [...offscreen, ...viewports];
  // Viewports that write no target can stay last, whatever they show.
  const count = viewports.some(({ custom }) => custom?.writtenTargets.size) ? all.length : offscreen.length;
  if (count < 2) return all;

  const rules: Rule[] = [
    (writer, reader) => dependences.showsDrawn(all[reader], all[writer]),
    (writer, reader) => dependences.showsWritten(all[reader], all[writer]),
    (earlier, later) => earlier < later && dependences.writeTheSame(all[earlier], all[later]),
  ];
  const before = predecessorsBy(rules, count);
  const ordered = new Set<View>();
  const add = (at: number) => {
    if (ordered.has(all[at])) return;
    for (let earlier = 0; earlier < count; earlier++) if (before[at]?.has(earlier)) add(earlier);
    ordered.add(all[at]);
  };
  for (const at of all.keys()) add(at);
  return [...ordered];
}

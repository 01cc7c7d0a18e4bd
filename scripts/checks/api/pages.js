// Writes declarations as Markdown: one page for each entry point.
import { posix } from 'node:path';

export const pageOf = (entry) => `${posix.basename(entry)}.md`;

const byName = (a, b) => a.name.localeCompare(b.name, 'en');
const code = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
const fenced = (example) => `\`\`\`js\n${example}\n\`\`\``;

function blocksOf({ signature, summary, examples }) {
  return [[code(signature), summary].filter(Boolean).join('\n\n'), ...examples.map(fenced)];
}

function memberOf({ signature, summary, examples }) {
  const lines = [`- ${code(signature)}${summary && ` — ${summary}`}`, ...examples.map(fenced)];
  return lines.join('\n').replaceAll(/\n(?=.)/g, '\n  ');
}

/** The page of `entry`. `declarations` are those of all entry points, so that links can cross pages. */
export function writePage(entry, declarations) {
  const own = (of) => declarations.filter((each) => each.entry === of).sort(byName);

  function link(declaration) {
    // GitHub numbers the anchors of headings that differ only in case.
    const anchor = declaration.name.toLowerCase();
    const twin = own(declaration.entry)
      .filter(({ name }) => name.toLowerCase() === anchor)
      .indexOf(declaration);
    const page = declaration.entry === entry ? '' : pageOf(declaration.entry);
    return `[${declaration.name}](${page}#${anchor}${twin > 0 ? `-${twin}` : ''})`;
  }

  const sectionOf = ({ name, parts, uses }) => [
    `## ${name}`,
    ...parts.flatMap((part) => [...blocksOf(part), part.members.map(memberOf).join('\n')]),
    uses.size > 0 && `See ${[...uses].sort(byName).map(link).join(', ')}.`,
  ];

  const exported = declarations.filter(({ exportedBy }) => exportedBy.includes(entry)).sort(byName);
  const blocks = [
    `# \`${entry}\``,
    'Made from the TSDoc comments by `npm run lint -- --fix api`. Change those, not this page.',
    exported.map(link).join(',\n'),
    ...own(entry).flatMap(sectionOf),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

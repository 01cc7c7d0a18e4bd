/** Text that is already HTML. Only `html` makes it, so everything else that reaches the page is escaped. */
class Markup {
  constructor(readonly text: string) {}
}

export type { Markup };

type Content = Markup | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'object') return content.map(render).join('');
  if (typeof content === 'number') return String(Math.round(content * 100) / 100);
  return (content || '').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template tag. A value may stand in text, or in a quoted attribute. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(parts.map((part, index) => part + render(values[index])).join(''));

/** SVG text does not wrap, so it is cut to the characters that fit. */
export function shortened(text: string, length: number): string {
  const characters = [...text];
  if (characters.length <= length) return text;
  return length < 4 ? '' : `${characters.slice(0, length - 1).join('')}…`;
}

/** The width of every chart, in the units of its view box. */
export const CHART_WIDTH = 1160;
/** The width of one character of the charts' monospaced font. */
export const CHARACTER_WIDTH = 6.7;

export const chart = (kind: string, label: string, height: number, content: Content): Markup =>
  html`<div class="panel"><svg class="${kind}" role="img" aria-label="${label}" viewBox="0 0 ${CHART_WIDTH} ${height}">${content}</svg></div>`;

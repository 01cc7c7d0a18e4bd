// Describes a GLSL struct of floats once, for both its declaration and the code that fills it.

export interface Field<Source> {
  type: string;
  /** What follows the name of an array. */
  suffix?: string;
  words: number;
  alignment: number;
  note?: string;
  write(words: number[], at: number, source: Source): void;
}

export interface Struct<Source> extends Field<Source> {
  glsl: string;
  pack(source: Source): number[];
}

const alignUp = (words: number, alignment: number) => Math.ceil(words / alignment) * alignment;

export const float = <Source>(numberOf: (source: Source) => number, note?: string): Field<Source> =>
  vector(1, (source) => [numberOf(source)], note);

export const vector = <Source>(
  width: number,
  numbersOf: (source: Source) => readonly number[],
  note?: string,
): Field<Source> => ({
  type: width === 1 ? 'float' : `vec${width}`,
  words: width,
  alignment: width === 3 ? 4 : width,
  note,
  write(words, at, source) {
    const numbers = numbersOf(source);
    for (let part = 0; part < width; part++) words[at + part] = numbers[part];
  },
});

export const arrayOf = <Source, Item>(
  item: Struct<Item>,
  length: number,
  itemsOf: (source: Source) => readonly Item[],
): Field<Source> => ({
  type: item.type,
  suffix: `[${length}]`,
  words: item.words * length,
  alignment: item.alignment,
  write(words, at, source) {
    const items = itemsOf(source);
    for (let index = 0; index < length; index++) item.write(words, at + index * item.words, items[index]);
  },
});

/** With `size`, it is padded to that many words. */
export function defineStruct<Source>(type: string, fields: Record<string, Field<Source>>, size = 0): Struct<Source> {
  let end = 0;
  const placed = Object.entries(fields).map(([name, field]) => {
    const offset = alignUp(end, field.alignment);
    end = offset + field.words;
    return { name, field, offset };
  });
  const alignment = Math.max(...placed.map(({ field }) => field.alignment));
  const words = alignUp(Math.max(end, size), alignment);
  const lines = placed.flatMap(({ name, field }) => [
    ...(field.note ? [`// ${field.note}`] : []),
    `${field.type} ${name}${field.suffix ?? ''};`,
  ]);
  if (end < words) lines.push(`float padding[${words - end}];`);
  const write: Field<Source>['write'] = (target, at, source) => {
    for (const { field, offset } of placed) field.write(target, at + offset, source);
  };
  return {
    type,
    words,
    alignment,
    write,
    glsl: `struct ${type} {\n${lines.map((line) => `  ${line}\n`).join('')}};`,
    pack(source) {
      const target = new Array<number>(words).fill(0);
      write(target, 0, source);
      return target;
    },
  };
}

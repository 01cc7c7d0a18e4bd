// Describes a GLSL struct of floats once, for both its declaration and the code that fills it.

export interface Field<Source> {
  type: string;
  /** What follows the name of an array. */
  suffix?: string;
  words: number;
  alignment: number;
  note?: string;
  write(words: number[], at: number, source: Source): void;
  /** For each word of a value called `name`, the GLSL that reads it. */
  wordsOf(name: string): string[];
}

export interface Struct<Source> extends Field<Source> {
  glsl: string;
  offsetOf(field: string): number;
  pack(source: Source): number[];
  /** A GLSL constructor that takes its words from these expressions. Its fields must be floats and vectors. */
  constructorFrom(words: readonly string[]): string;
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
  wordsOf: (name) => (width === 1 ? [name] : [...'xyzw'.slice(0, width)].map((part) => `${name}.${part}`)),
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
  wordsOf: (name) => Array.from({ length }, (_, index) => item.wordsOf(`${name}[${index}]`)).flat(),
});

export function defineStruct<Source>(type: string, fields: Record<string, Field<Source>>): Struct<Source> {
  let end = 0;
  const placed = Object.entries(fields).map(([name, field]) => {
    const offset = alignUp(end, field.alignment);
    end = offset + field.words;
    return { name, field, offset };
  });
  const alignment = Math.max(...placed.map(({ field }) => field.alignment));
  const words = alignUp(end, alignment);
  const lines = placed.flatMap(({ name, field }) => [
    ...(field.note ? [`// ${field.note}`] : []),
    `${field.type} ${name}${field.suffix ?? ''};`,
  ]);
  const write: Field<Source>['write'] = (target, at, source) => {
    for (const { field, offset } of placed) field.write(target, at + offset, source);
  };
  return {
    type,
    words,
    alignment,
    write,
    glsl: `struct ${type} {\n${lines.map((line) => `  ${line}\n`).join('')}};`,
    offsetOf: (wanted) => placed.filter(({ name }) => name === wanted)[0].offset,
    wordsOf(value) {
      const all = new Array<string>(words).fill('0.0');
      for (const { name, field, offset } of placed)
        all.splice(offset, field.words, ...field.wordsOf(`${value}.${name}`));
      return all;
    },
    constructorFrom(given) {
      const parts = placed.map(
        ({ field, offset }) => `${field.type}(${given.slice(offset, offset + field.words).join(', ')})`,
      );
      return `${type}(\n    ${parts.join(',\n    ')})`;
    },
    pack(source) {
      const target = new Array<number>(words).fill(0);
      write(target, 0, source);
      return target;
    },
  };
}

import { join, parse } from 'node:path';
import { isFolder } from './input-files.js';

const NUMBER = /%(0\d{1,2})?d/;
const FIELDS = new RegExp(`\\{name\\}|${NUMBER.source}`, 'g');

/** Each file's name without its extension. Repeats get -2, -3 and so on, whatever their case. */
function distinctNames(files: readonly string[]): string[] {
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  return files.map((file) => {
    const stem = parse(file).name;
    let [name, count] = [stem, counts.get(stem) ?? 1];
    while (taken.has(name.toLowerCase())) name = `${stem}-${++count}`;
    taken.add(name.toLowerCase());
    counts.set(stem, count);
    return name;
  });
}

/** The output path of each picture. A file that fails leaves a gap, so the others keep their numbers. */
export class PictureNames {
  /** Whether every frame is written, and not only a file's last. */
  readonly isNumbered: boolean;
  /** Whether several files would all write to one path. */
  readonly collides: boolean;
  private readonly pattern: string;
  private readonly folder: string | undefined;
  private readonly names: string[];

  /** If `out` is a folder or is absent, `isSequence` decides whether the file names have frame numbers. */
  constructor(
    out: string | undefined,
    files: readonly string[],
    private readonly frames: number,
    isSequence: boolean,
  ) {
    const given = out === undefined || /[/\\]$/.test(out) || isFolder(out) ? undefined : out;
    this.folder = given === undefined ? out : undefined;
    this.pattern = given ?? (isSequence ? '{name}-%04d.png' : '{name}.png');
    this.names = distinctNames(files);
    this.isNumbered = NUMBER.test(this.pattern);
    this.collides = files.length > 1 && !this.isNumbered && !this.pattern.includes('{name}');
  }

  pathOf(file: number, frame: number): string {
    const number = this.pattern.includes('{name}') ? frame : file * this.frames + frame;
    const path = this.pattern.replace(FIELDS, (field, width = 0) =>
      field === '{name}' ? this.names[file] : String(number).padStart(Number(width), '0'),
    );
    return this.folder === undefined ? path : join(this.folder, path);
  }
}

// Compares contents on a timer. File events would miss a folder that a build replaces, and fire for unchanged files.
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { type Language, readSources, type Sources } from './source-files.js';

const POLL_MS = 150;

export interface WatchOptions {
  /**
   * Called with the path of the file that changed, once the next frame will use it. By default it is printed.
   *
   * @example
   * await createEngine({ watch: { onReload: (file) => console.log(`${file} is live`) } });
   */
  onReload?(file: string): void;
  /**
   * Called with a mistake, while the last good version keeps running. By default it is printed.
   *
   * @example
   * await createEngine({ watch: { onError: (error) => overlay.text(error.message, 8, 8) } });
   */
  onError?(error: Error): void;
}

/** Files as they were before they were first loaded, so that no edit falls between loading and watching. */
export interface Baseline {
  entries: readonly string[];
  language: Language;
  sources: Sources;
}

interface Watched extends Baseline {
  isWanted(): boolean;
  reload(sources: Sources): unknown;
  /** What the last poll read. A file is reloaded once two polls agree, since an editor may be halfway through it. */
  latest?: Sources;
}

export const readBaseline = (entries: readonly string[], language: Language): Baseline => ({
  entries,
  language,
  sources: readSources(entries, language),
});

export class SourceWatcher {
  readonly onError: (error: Error) => void;
  private readonly onReload: (file: string) => void;
  private readonly watched = new Set<Watched>();
  private readonly timer = setTimeout(() => this.poll(), POLL_MS).unref();
  private isClosed = false;

  constructor({ onReload, onError }: WatchOptions) {
    this.onReload = onReload ?? ((file) => console.error(`frameplan: reloaded ${file}`));
    this.onError = onError ?? ((error) => console.error(`frameplan: keeping the last good version. ${error.message}`));
  }

  add(baseline: Baseline, reload: Watched['reload'], isWanted = () => true): void {
    this.watched.add({ ...baseline, reload, isWanted });
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  /** One reload at a time, so that a slow one cannot replace a later one. */
  private async poll(): Promise<void> {
    for (const each of this.watched) {
      if (this.isClosed) return;
      if (each.isWanted()) await this.check(each);
      else this.watched.delete(each);
    }
    if (!this.isClosed) this.timer.refresh();
  }

  private async check(watched: Watched): Promise<void> {
    const sources = readSources(watched.entries, watched.language);
    const isSettled = isDeepStrictEqual(sources, watched.latest);
    watched.latest = sources;
    const changed = Object.keys(sources).find((url) => sources[url] !== watched.sources[url]);
    if (!changed || !isSettled) return;
    watched.sources = sources;
    try {
      await watched.reload(sources);
    } catch (error) {
      return this.isClosed ? undefined : this.onError(error as Error);
    }
    this.onReload(fileURLToPath(changed));
  }
}

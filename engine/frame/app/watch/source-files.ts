import { readFileSync } from 'node:fs';

/** The text of each file by its URL, and null for one that cannot be read. */
export type Sources = Record<string, string | null>;

/** How each language names another file by its path. A match in a comment only adds a file to watch. */
const REFERENCES = {
  glsl: /^\s*#\s*include\s*"([^"]+)"/gm,
  module: /\b(?:from|import)\s*\(?\s*['"](\.\.?\/[^'"]+\.(?:m?[jt]s|json))['"]/g,
};
export type Language = keyof typeof REFERENCES;

function read(url: string): string | null {
  try {
    return readFileSync(new URL(url), 'utf8');
  } catch {
    return null;
  }
}

/** Reads files, and all that they include or import by path. */
export function readSources(entries: readonly string[], language: Language): Sources {
  const sources: Sources = {};
  const urls = new Set(entries.filter((url) => url.startsWith('file:')));
  for (const url of urls) {
    sources[url] = read(url);
    for (const [, path] of sources[url]?.matchAll(REFERENCES[language]) ?? [])
      urls.add(new URL(language === 'glsl' ? encodeURI(path) : path, url).href);
  }
  return sources;
}

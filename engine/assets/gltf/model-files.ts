import { readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { BufferUtils } from '@gltf-transform/core';
import { FrameplanError } from '../../common/errors.js';
import { checkLimit, quoted } from './refusals.js';

export type Bytes = Uint8Array<ArrayBuffer>;

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

const unreadable = (subject: string) => (cause: NodeJS.ErrnoException) => {
  const problem = cause.code === 'ENOENT' ? 'does not exist' : `cannot be read (${cause.code})`;
  throw new FrameplanError('READ_FAILED', `${subject} ${problem}`, { cause });
};

/** Does all file reads for one model. Its URIs are untrusted, and may reach only the given folders. */
export class ModelFiles {
  private bytesRead = 0;

  /** URIs are relative to `base`. A model that came as bytes may have none. */
  constructor(
    private readonly base: string | undefined,
    private readonly otherFolders: readonly string[],
  ) {}

  count(bytes: number): void {
    this.bytesRead += bytes;
    checkLimit('fileBytes', this.bytesRead);
  }

  async readPath(path: string, subject: string): Promise<Bytes> {
    const status = await stat(path).catch(unreadable(subject));
    // Reading a pipe or a device might never end.
    if (!status.isFile()) throw new FrameplanError('READ_FAILED', `${subject} is not a regular file`);
    this.count(status.size);
    return readFile(path).catch(unreadable(subject));
  }

  /** `owner` is the glTF object that has the URI, such as `buffers[0]`. */
  async readUri(uri: string, owner: string): Promise<Bytes> {
    if (/^data:[^,]*,/i.test(uri)) return BufferUtils.createBufferFromDataURI(uri);
    const subject = `${owner} (${quoted(uri)})`;
    return this.readPath(await this.locate(uri, subject), subject);
  }

  /** The real path of the file that a URI names, if the model may read it. */
  async locate(uri: string, subject: string): Promise<string> {
    const forbidden = (problem: string, remedy?: string) =>
      new FrameplanError('FORBIDDEN_URI', `${subject} ${problem}`, { remedy });

    // A scheme of one letter is a Windows drive.
    if (/^(?!file:\/\/\/)[a-z][a-z\d+.-]+:|^[/\\]{2}/i.test(uri)) {
      throw forbidden('is not a local file, and nothing is fetched', 'Put the file beside the model, or embed it.');
    }
    if (this.base === undefined) {
      throw forbidden('is a file, but the model came as bytes', 'Give the `folder` that holds it, or embed it.');
    }
    const folders = [this.base, ...this.otherFolders];
    // Exporters on Windows write backslashes.
    const named = /^file:/i.test(uri) ? fileURLToPath(uri) : percentDecode(uri).replaceAll('\\', '/');
    const path = resolve(this.base, named);
    // Check the path before resolving links, so that an error never reveals whether an outside file exists.
    if (!folders.some((folder) => isInside(folder, path))) throw forbidden("is outside the model's folder");

    const target = await realpath(path).catch(unreadable(subject));
    const realFolders = await Promise.all(folders.map((folder) => realpath(folder).catch(() => folder)));
    if (!realFolders.some((folder) => isInside(folder, target))) {
      throw forbidden("is a link that leads outside the model's folder");
    }
    return target;
  }
}

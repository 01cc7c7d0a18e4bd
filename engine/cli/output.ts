import { saveFile } from '../common/save-file.js';
import type { Picture } from '../frame/app/readback.js';
import { Still } from '../renderer/still.js';

export const writeJson = (path: string, value: unknown) => saveFile(path, `${JSON.stringify(value, null, 2)}\n`);

export const writePicture = (path: string, picture: Picture) => new Still(picture).save(path);

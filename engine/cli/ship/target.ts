import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FrameplanError } from '../../common/errors.js';

/** The players' system, in the words of `process.platform` and `process.arch`, and the Node that runs on it. */
export interface Target {
  os: string;
  cpu: string;
  node: string;
}

export function targetOf(node: string | undefined): Target {
  const remedy = "Download Node for the players' system from nodejs.org, and name its executable with --node.";
  if (node === undefined) {
    if (Reflect.get(process.config.variables, 'node_shared'))
      throw new FrameplanError('BAD_ARGUMENT', 'this Node needs libraries that players will not have', { remedy });
    return { os: process.platform, cpu: process.arch, node: process.execPath };
  }
  if (!existsSync(node)) throw new FrameplanError('READ_FAILED', `there is no ${node}`, { remedy });
  const os = /\.exe$/i.test(node) ? 'win32' : 'linux';
  return { os, cpu: os === process.platform ? process.arch : 'x64', node };
}

/** Where Node's archives for Windows and Linux, and Debian's packages, keep it. */
export const findNodeLicense = ({ node }: Target): string | undefined =>
  ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE'].map((path) => join(dirname(node), path)).find(existsSync);

/** A script that starts `program` in the folder `app` beside it, wherever that has been put. */
export function launcherFor({ os }: Target, program: string): { name: string; text: string } {
  if (os === 'win32') {
    const start = `.\\node.exe ".\\${program.replaceAll('%', '%%')}" %*`;
    // Code page 65001 is UTF-8.
    const lines = ['@echo off', 'setlocal', 'chcp 65001 >nul', 'cd /d "%~dp0app"', start, 'exit /b %errorlevel%'];
    return { name: 'play.cmd', text: `${lines.join('\r\n')}\r\n` };
  }
  const start = `exec ./node './${program.replaceAll("'", "'\\''")}' "$@"`;
  return { name: 'play', text: `#!/bin/sh\ncd "$(dirname "$(readlink -f "$0")")/app" && ${start}\n` };
}

#!/usr/bin/env node
// Stands in for ffmpeg. It reads slowly, and writes the count of frames and a hash of each to the output file.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

const given = process.argv.slice(2);
const [width, height] = given[given.indexOf('-video_size') + 1].split('x');
const chunks = [];
for await (const chunk of process.stdin) chunks.push(await setTimeout(5, chunk));
const [bytes, frameBytes] = [Buffer.concat(chunks), width * height * 4];
const hashOf = (_, at) =>
  createHash('sha256')
    .update(bytes.subarray(at * frameBytes, (at + 1) * frameBytes))
    .digest('hex');
const count = bytes.length / frameBytes;
writeFileSync(given.at(-1), JSON.stringify({ count, hashes: Array.from({ length: count }, hashOf) }));

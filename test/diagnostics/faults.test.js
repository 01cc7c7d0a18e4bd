import { expect, test } from 'vitest';
import { faultNames } from '../../dist/engine/diagnostics/faults.js';
import { cityNight } from '../support/city-night.js';

const SMALL = '--headless --preset low --size 64x36 --objects 300 --lights 20';

const faults = [
  ['late-copy', 'MISSING_QUEUE_WAIT', /"atlas"; last writer "stream".*first reader "depth".*bindless, slot \d/],
  ['early-allocator-reset', 'ALLOCATOR_IN_FLIGHT', /"worker \d+ \w+ slot 0"/],
  ['early-upload-reuse', 'UPLOAD_IN_FLIGHT', /"upload ring"/],
  ['descriptor-overwrite', 'DESCRIPTOR_IN_FLIGHT', /of frame 0.*descriptor block 0, table \d/],
  ['early-destroy', 'RESOURCE_IN_FLIGHT', /"dropped asset".*copy fence/],
  ['missing-transition', 'WRONG_STATE', /"shadow map"; last writer "shadow"/],
  ['missing-uav-barrier', 'MISSING_UAV_BARRIER', /last writer.*first reader/],
  ['missing-aliasing-barrier', 'MISSING_ALIASING_BARRIER', /used its memory/],
  ['unclosed-list', 'LIST_NOT_CLOSED', /"G-buffer"/],
  ['never-signalled', 'QUEUE_DEADLOCK', /would wait for copy fence/],
];

test('every fault has a case', () => {
  expect(faults.map(([fault]) => fault)).toEqual(faultNames);
});

test.each(faults)('--inject %s exits with 1, and prints %s with a diagnosis', async (fault, code, evidence) => {
  const { status, stderr } = await cityNight(`${SMALL} --frames 3 --workers 2 --inject ${fault}`);
  expect(stderr).toMatch(new RegExp(`^${code}: `, 'm'));
  expect(stderr).toMatch(new RegExp(`^Frame \\d: ${code}\\n  symptom [^]*\\n  hypothesis .*\\n  next check `, 'm'));
  expect(stderr).toMatch(evidence);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(1);
});

test('a finding reaches the figures and the report, with the times of its frame', async () => {
  const { read } = await cityNight(`${SMALL} --frames 3 --inject missing-transition --stats s.json --report r.html`);
  const { error, diagnoses } = JSON.parse(read('s.json'));
  expect(error.code).toBe('WRONG_STATE');
  expect(diagnoses).toMatchObject([
    {
      frame: 0,
      code: 'WRONG_STATE',
      cpu: { slowestJob: { name: expect.any(String) }, fenceWaitMs: expect.any(Number) },
      gpu: { copyFenceDone: 0 },
      resource: { name: expect.stringMatching(/shadow/), lastWriter: expect.stringMatching(/shadow/) },
    },
  ]);
  expect(String(read('r.html'))).toContain('Frame 0: WRONG_STATE');
});

test('a run that gives a fault no frame to break says so, and does not pass for clean', async () => {
  const { status, stderr } = await cityNight(`${SMALL} --frames 2 --frames-in-flight 1 --inject descriptor-overwrite`);
  expect(stderr).toMatch(/no finding for the fault descriptor-overwrite/);
  expect(status).toBe(1);
});

test('an unknown fault is bad usage, and the known ones are listed', async () => {
  const { status, stderr } = await cityNight('--inject gremlin');
  expect(stderr).toMatch(/late-copy, .*never-signalled/);
  expect(status).toBe(2);
});

import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { reportPage } from '../../dist/engine/diagnostics/report/report-page.js';
import { use } from '../../dist/engine/frame/plan/declarations.js';
import { findProgram } from '../../scripts/setup/commands.js';
import { cityNight } from '../support/city-night.js';
import { job } from '../support/engine.js';
import { overflow, recordedLoop } from './recorded-loop.js';

let browser;
beforeAll(async () => {
  // Every Windows has Edge, which is Chromium.
  const program = process.platform === 'win32' ? { channel: 'msedge' } : { executablePath: findProgram('chromium') };
  browser = await chromium.launch({ ...program, args: ['--disable-gpu', '--disable-quic'] });
});
afterAll(() => browser?.close());

/** The page's own policy is lifted, so that only its escaping is under test. */
async function open(text) {
  const page = await browser.newPage({ bypassCSP: true, offline: true });
  const events = [];
  for (const name of ['request', 'dialog', 'pageerror', 'console']) page.on(name, () => events.push(name));
  onTestFinished(() => expect(events).toEqual([]));
  await page.setContent(String(text));
  return { page, texts: (selector) => page.locator(selector).allTextContents() };
}

test("the city's report draws its timeline, its passes with their barriers, and who owns what", async () => {
  const run = await cityNight('--headless --objects 300 --lights 10 --size 64x36 --frames 5 --report r.html');
  expect(run.status, run.stderr).toBe(0);
  const { page, texts } = await open(run.read('r.html'));

  expect(await page.locator('#frames rect').count()).toBe(5);
  expect(await texts('#timeline svg > text')).toEqual(expect.arrayContaining(['submit thread', 'graphics queue']));
  expect(await page.locator('#timeline .own rect.pass').first().isVisible()).toBe(true);
  expect(await page.locator('#timeline .arrow').count()).toBeGreaterThan(0);
  expect(await texts('#graph .node title')).toContain('G-buffer, on the graphics queue');
  expect((await texts('#graph .node title')).join('\n')).toMatch(/^depthWrite → shaderRead .*shadow/m);
  const edges = await texts('#graph .edge title');
  expect(edges.join('\n')).toMatch(/G-buffer to lighting/);
  expect(edges).toContain('shadow to lighting: shadow map');
  expect(await texts('#ownership th')).toEqual(['Object', 'CPU owner', 'Queue', 'Hand-over evidence']);
  const rows = (await texts('#ownership tbody tr')).join('\n');
  expect(rows).toMatch(/allocator of slot \d.*worker \d+.*graphics fence \d+ seen complete/);
  expect(rows).toMatch(/graphics waits for copy fence \d+/);
  expect(rows).toMatch(/^light masks.*graphics waits for compute fence \d+; graphics fence \d+ seen/m);
});

test('a read in a later batch that no queue waits for needs its own fence', async () => {
  const { loop, recorder, run } = await recordedLoop({ queue: 'compute' });
  const copy = loop.device.createBuffer({ name: 'late copy', size: 256 });
  await run((frame) => {
    const source = use.copySource(frame.passes[0].uses[0].resource);
    const uses = { source, destination: use.copyDest(copy) };
    frame.addPass({ name: 'late read', queue: 'compute', module: job('copy-buffer'), uses });
  });
  const { texts } = await open(reportPage(recorder, { title: 'late', subtitle: '' }));
  expect((await texts('#ownership tbody tr')).join('\n')).toMatch(
    /^result.*graphics waits for compute fence \d+; graphics fence \d+ seen.*; compute fence \d+ seen/m,
  );
});

test("users' names stay text everywhere, and a red bar leads to its diagnosis", async () => {
  const hostile = (label) => `${label}"'></title></svg></script><img src=x onerror=alert(1)>&amp;`;
  const names = { writer: hostile('writer'), reader: hostile('reader'), buffer: hostile('buffer') };
  const { recorder, run } = await recordedLoop({ names, queue: 'compute', uploadRingMiB: 1 });
  const { number } = await run(overflow);
  const [symptom, title, failure] = ['symptom', 'title', 'failure'].map(hostile);
  const resource = { name: names.buffer };
  recorder.addFinding({ frame: number - 1, code: 'JOB_FAILED', symptom, resource, hypothesis: 'h', nextCheck: 'n' });
  const { page, texts } = await open(reportPage(recorder, { title, subtitle: title, failure }));

  expect(await page.locator('img, script, [onerror]').count()).toBe(0);
  expect(await page.title()).toBe(`${title}: frame report`);
  expect(await texts('[role=alert]')).toEqual([failure]);
  expect(await texts('#diagnoses dd')).toContain(symptom);
  expect(await texts('#ownership td')).toContain(names.buffer);
  expect(await texts('#graph .edge title')).toEqual([`${names.writer} to ${names.reader}: ${names.buffer}`]);
  expect((await texts('#timeline title')).join()).toContain(names.writer);
  expect(JSON.parse((await texts('#diagnoses-json'))[0])).toEqual(JSON.parse(JSON.stringify(recorder.diagnoses)));

  const record = page.locator('#diagnosis-0');
  expect(await record.isVisible()).toBe(false);
  await page.locator('#frames a').last().dispatchEvent('click');
  await record.waitFor();
  expect(await record.textContent()).toContain('3.0 MiB of overflow blocks');
});

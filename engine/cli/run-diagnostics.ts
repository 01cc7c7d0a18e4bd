import type { Diagnosis } from '../common/diagnosis.js';
import { FrameplanError } from '../common/errors.js';
import { saveFile } from '../common/save-file.js';
import { chromeTrace } from '../diagnostics/chrome-trace.js';
import { formatDiagnosis } from '../diagnostics/diagnosis-text.js';
import { FlightRecorder } from '../diagnostics/flight-recorder.js';
import { reportPage } from '../diagnostics/report/report-page.js';
import type { EngineInfo } from '../engine.js';
import type { RenderFlags } from './flags.js';
import { writeJson } from './output.js';
import type { RunResult } from './show.js';

/** On a terminal, end the progress bar's line first. */
const print = (diagnosis: Diagnosis) =>
  console.error(`${process.stderr.isTTY ? '\n' : ''}${formatDiagnosis(diagnosis)}`);

/** The output of `--diagnose`, `--trace` and `--report` for one run, whether it succeeds or fails. */
export class RunDiagnostics {
  /** Absent unless a flag needs it. */
  readonly listener: FlightRecorder | undefined;
  /** Set once the engine has started. */
  info: EngineInfo | undefined;
  private readonly recorder: FlightRecorder;

  constructor(
    private readonly name: string,
    private readonly flags: RenderFlags,
  ) {
    const { diagnose, trace, report, validate } = flags;
    this.recorder = new FlightRecorder(diagnose ? print : undefined);
    this.listener = diagnose || trace || report || validate ? this.recorder : undefined;
  }

  /** Waits for the run, writes the files, and adds the diagnoses to the statistics. */
  async watch(run: Promise<RunResult>): Promise<RunResult> {
    const result = await run.catch(async (error) => {
      await this.fail(error);
      throw error;
    });
    await this.writeFiles();
    if (this.flags.diagnose) result.stats.diagnoses = this.recorder.diagnoses;
    return result;
  }

  /** Completes the validator finding in `error`, if any, and writes the data gathered so far. It never throws. */
  private async fail(error: unknown): Promise<void> {
    const known = error instanceof FrameplanError ? error : undefined;
    const message = error instanceof Error ? error.message : String(error);
    const finding = known?.diagnosis && this.recorder.addFinding(known.diagnosis);
    if (finding) print(finding);

    const { stats, diagnose } = this.flags;
    const diagnoses = this.recorder.diagnoses.filter((each) => diagnose || each === finding);
    const writes = [
      this.writeFiles(message),
      stats && writeJson(stats, { ...this.info, error: { code: known?.code, message }, diagnoses }),
    ];
    for (const write of await Promise.allSettled(writes)) {
      if (write.status === 'rejected') console.error(write.reason.message);
    }
  }

  private async writeFiles(failure?: string): Promise<void> {
    const { recorder, info, flags } = this;
    const subtitle = info ? `${info.adapter}, ${info.backend}` : 'The engine did not start.';
    if (flags.trace) await saveFile(flags.trace, chromeTrace(recorder.frames, recorder.diagnoses));
    if (flags.report) await saveFile(flags.report, reportPage(recorder, { title: this.name, subtitle, failure }));
  }
}

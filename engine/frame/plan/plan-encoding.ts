// The layout of a frame in the plan buffer. Every thread reads the outline. A worker reads only the values it needs.
import type { DictionaryUpdate, PlanReader, PlanWriter } from '../../jobs/plan-codec.js';
import { FramePlan } from './frame-plan.js';
import type { FrameOutline } from './plan-outline.js';

/** What a thread needs in order to read the next frame, if that has changed. */
export interface PlanMessage {
  /** Shared, and left alone until the frame has been submitted. */
  planBuffer: Float64Array;
  dictionary: DictionaryUpdate;
}

export function writeFrame(writer: PlanWriter, outline: FrameOutline, values: readonly unknown[]): void {
  writer.begin(outline.number);
  writer.put(outline);
  writer.putNumber(values.length);
  for (const value of values) {
    const section = writer.openSection();
    writer.put(value);
    writer.closeSection(section);
  }
  writer.end();
}

export const readPlan = (reader: PlanReader, planBuffer: Float64Array): FramePlan =>
  new FramePlan(reader.begin(planBuffer).take());

/** A worker's view of the frame's values, until the frame's last job has ended. */
export class FrameValues {
  private readonly sections: number[] = [];
  private readonly decoded: unknown[] = [];

  /** Call straight after `readPlan`. */
  constructor(private readonly reader: PlanReader) {
    for (let left = reader.takeNumber(); left > 0; left--) this.sections.push(reader.skipSection());
  }

  at(index: number): unknown {
    this.decoded[index] ??= this.reader.seek(this.sections[index]).take();
    return this.decoded[index];
  }
}

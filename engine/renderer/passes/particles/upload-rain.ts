import type { PassContext } from '../../../frame/plan/declarations.js';
import { packRain } from '../../../scene/effects/rain.js';
import type { ViewValues } from '../../jobs/view-values.js';
import copyTables from '../draws/copy-tables.js';

export default function uploadRain({ commands, resources, upload, values }: PassContext<undefined, ViewValues>): void {
  const { surroundings, effects, time } = values;
  copyTables({ commands, resources, upload, params: packRain(surroundings.rain, effects.rain?.distance ?? 0, time) });
}

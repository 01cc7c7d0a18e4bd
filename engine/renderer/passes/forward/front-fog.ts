// The fog in front of the layers is traced only while a blended object is in view.

import type { DispatchUpdate } from '../../../frame/plan/compute-pass.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { listOf } from '../../views/view-lists.js';
import updateFog from '../fog/fog.js';
import { instanceCountOf } from './draw-order.js';

export default ((values) => ({
  ...updateFog(values),
  threads: instanceCountOf(listOf(values.lists, 'blended')) === 0 ? [0] : undefined,
})) satisfies DispatchUpdate<ViewValues>;

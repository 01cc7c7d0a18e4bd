import { LruCache } from '../../common/lru-cache.js';
import type { Plan } from './plan.js';
import { PlanBuilder } from './plan-builder.js';

const MAX_PLANS = 32;

/** Caches plans by shape. `declare` sees only the shape, so no plan can hold what a later frame changes. */
export class PlanCache<Shape extends { workers: number }, Inputs> {
  private readonly plans = new LruCache<Shape, Plan<Inputs>>(MAX_PLANS);

  constructor(private readonly declare: (plan: PlanBuilder<Inputs>, shape: Shape) => void) {}

  get(shape: Shape): Plan<Inputs> {
    return this.plans.get(shape) ?? this.plans.add(shape, this.compile(shape));
  }

  private compile(shape: Shape): Plan<Inputs> {
    const builder = new PlanBuilder<Inputs>(shape.workers);
    this.declare(builder, shape);
    return builder.compile();
  }
}

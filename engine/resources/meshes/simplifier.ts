import type { MeshoptSimplifier } from 'meshoptimizer/simplifier';

export type Simplifier = typeof MeshoptSimplifier;

/** This thread's. It is absent until `loadSimplifier` resolves, and where Node runs without WebAssembly. */
export let simplifier: Simplifier | undefined;

/** Not a static import, which would give every worker a WebAssembly instance that it never uses. */
export async function loadSimplifier(): Promise<void> {
  const { MeshoptSimplifier } = await import('meshoptimizer/simplifier');
  await MeshoptSimplifier.ready;
  if (MeshoptSimplifier.supported) simplifier = MeshoptSimplifier;
}

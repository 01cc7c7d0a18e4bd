// In TypeScript, so that the test runner lowers it for Node 20, as a user's compiler would.
export async function leaveScopeOf(value: Disposable | AsyncDisposable): Promise<void> {
  await using _ = value;
}

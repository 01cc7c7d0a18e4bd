/** Prints to stderr. Control characters are replaced, since a file name could hold terminal escape sequences. */
export function tell(message: string): void {
  console.error(message.replace(/[^\P{Cc}\n\t]/gu, '\ufffd'));
}

import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';

const [SIGNALS, MESSAGES, IS_WAITING] = [0, 1, 2];

/** One end of a one-way channel. It can be handed to another thread, with `port` in the transfer list. */
export interface MailboxEnd {
  port: MessagePort;
  /** The number of signals and of messages sent so far, and whether the receiver may be asleep. */
  counts: Int32Array;
}

export function createMailbox(): { sender: MailboxEnd; receiver: MailboxEnd } {
  const { port1, port2 } = new MessageChannel();
  const counts = new Int32Array(new SharedArrayBuffer(12));
  return { sender: { port: port1, counts }, receiver: { port: port2, counts } };
}

/** Messages that are read without the event loop, and a signal that costs far less than a message. */
export class Mailbox<Message> {
  private signalsSeen = 0;
  private messagesTaken = 0;

  constructor(private readonly end: MailboxEnd) {}

  /** It does not wake the receiver. */
  post(message: Message): void {
    this.end.port.postMessage(message);
    Atomics.add(this.end.counts, MESSAGES, 1);
  }

  signal(): void {
    Atomics.add(this.end.counts, SIGNALS, 1);
    // A receiver that sets the flag after this read finds the count changed, and does not sleep.
    if (Atomics.load(this.end.counts, IS_WAITING) !== 0) Atomics.notify(this.end.counts, SIGNALS);
  }

  take(): Message | undefined {
    if (Atomics.load(this.end.counts, MESSAGES) === this.messagesTaken) return undefined;
    this.messagesTaken = (this.messagesTaken + 1) | 0;
    return receiveMessageOnPort(this.end.port)?.message;
  }

  /** Whether there has been a signal since the last call. */
  takeSignal(): boolean {
    const before = this.signalsSeen;
    this.signalsSeen = Atomics.load(this.end.counts, SIGNALS);
    return this.signalsSeen !== before;
  }

  /** Blocks until there is a signal to take. */
  wait(): void {
    Atomics.store(this.end.counts, IS_WAITING, 1);
    Atomics.wait(this.end.counts, SIGNALS, this.signalsSeen);
    Atomics.store(this.end.counts, IS_WAITING, 0);
  }

  /** A receiver that uses this is always notified. */
  waitAsync(): unknown {
    Atomics.store(this.end.counts, IS_WAITING, 1);
    return Atomics.waitAsync(this.end.counts, SIGNALS, this.signalsSeen).value;
  }
}

import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';

const [SIGNALS, MESSAGES] = [0, 1];

/** One end of a one-way channel. It can be handed to another thread, with `port` in the transfer list. */
export interface MailboxEnd {
  port: MessagePort;
  /** The number of signals and the number of messages sent so far. */
  counts: Int32Array;
}

export function createMailbox(): { sender: MailboxEnd; receiver: MailboxEnd } {
  const { port1, port2 } = new MessageChannel();
  const counts = new Int32Array(new SharedArrayBuffer(8));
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
    Atomics.notify(this.end.counts, SIGNALS);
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
    Atomics.wait(this.end.counts, SIGNALS, this.signalsSeen);
  }

  waitAsync(): unknown {
    return Atomics.waitAsync(this.end.counts, SIGNALS, this.signalsSeen).value;
  }
}

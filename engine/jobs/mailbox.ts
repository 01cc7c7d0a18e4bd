import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';

/** One end of a one-way channel. It can be handed to another thread, with `port` in the transfer list. */
export interface MailboxEnd {
  port: MessagePort;
  /** Counts the signals so far. */
  signals: Int32Array;
}

export function createMailbox(): { sender: MailboxEnd; receiver: MailboxEnd } {
  const { port1, port2 } = new MessageChannel();
  const signals = new Int32Array(new SharedArrayBuffer(4));
  return { sender: { port: port1, signals }, receiver: { port: port2, signals } };
}

/** Messages that are read without the event loop, and a signal that costs far less than a message. */
export class Mailbox<Message> {
  private signalsSeen = 0;

  constructor(private readonly end: MailboxEnd) {}

  /** It does not wake the receiver. */
  post(message: Message): void {
    this.end.port.postMessage(message);
  }

  signal(): void {
    Atomics.add(this.end.signals, 0, 1);
    Atomics.notify(this.end.signals, 0);
  }

  take(): Message | undefined {
    return receiveMessageOnPort(this.end.port)?.message;
  }

  /** Whether there has been a signal since the last call. */
  takeSignal(): boolean {
    const before = this.signalsSeen;
    this.signalsSeen = Atomics.load(this.end.signals, 0);
    return this.signalsSeen !== before;
  }

  /** Blocks until there is a signal to take. */
  wait(): void {
    Atomics.wait(this.end.signals, 0, this.signalsSeen);
  }

  waitAsync(): unknown {
    return Atomics.waitAsync(this.end.signals, 0, this.signalsSeen).value;
  }
}

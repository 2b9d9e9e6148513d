import { connect, type Socket } from "node:net";
import type { ISocketFactory } from "kafkajs";

/** All the sockets of one kafkajs client. kafkajs cannot be made to give up at once, but it can be cut off. */
export class Sockets {
  readonly #open = new Set<Socket>();
  readonly #prepare: (socket: Socket, port: number) => void;
  #closed = false;

  constructor(prepare: (socket: Socket, port: number) => void = () => {}) {
    this.#prepare = prepare;
  }

  readonly factory: ISocketFactory = ({ host, port, onConnect }) => {
    if (this.#closed) throw new Error("The client was closed");
    const socket = connect({ host, port, noDelay: true }, onConnect);
    // Only now, since connecting resets a socket's methods.
    this.#prepare(socket, port);
    this.#open.add(socket);
    return socket.once("close", () => this.#open.delete(socket));
  };

  close(): void {
    this.#closed = true;
    // kafkajs listens for errors, and not for a plain close.
    for (const socket of this.#open) socket.destroy(new Error("The client was closed"));
  }
}

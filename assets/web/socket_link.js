/** The WebSocket, which opens again whenever it is lost. */
class Link {
  isFramed = false;
  #socket = null;
  #failures = 0;
  #address = new URL(`socket${location.search}`, location.href);

  /** `handlers` has `open`, `lost(reason)`, `picture(blob, acknowledge)`, and a function for each type of message. */
  start(handlers) {
    const socket = (this.#socket = new WebSocket(this.#address.href.replace(/^http/, "ws")));
    socket.onopen = () => {
      this.#failures = 0;
      handlers.open();
    };
    socket.onmessage = ({ data }) => {
      if (typeof data !== "string") {
        handlers.picture(data, () => socket.readyState === WebSocket.OPEN && socket.send(new Uint8Array(1)));
        return;
      }
      const message = JSON.parse(data);
      handlers[message.type]?.(message);
    };
    socket.onclose = async () => {
      handlers.lost(this.#failures === 0 ? "Reconnecting…" : await this.#reason());
      setTimeout(() => this.start(handlers), Math.min(100 * 2 ** this.#failures++, 2000));
    };
  }

  send(type, fields = {}) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify({ type, ...fields }));
  }

  // A browser does not say why a WebSocket was refused, but the same request over plain HTTP does.
  async #reason() {
    try {
      const reply = await fetch(this.#address, { signal: AbortSignal.timeout(2000) });
      return [403, 503].includes(reply.status) ? await reply.text() : "Reconnecting…";
    } catch {
      return "The server does not answer. Check that it and the ssh tunnel are running; this page keeps trying.";
    }
  }
}

const link = new Link();

/** As src/web/transport.h has them. */
const parcelKinds = ["jpeg", "png", "key", "delta", "download", "thumbnail"];
/** The first byte of a binary message to the server. */
const signals = { drawn: 0, received: 1, upload: 2 };
const pieceHeaderBytes = 13;

/** The WebSocket, which opens again whenever it is lost. */
class Link {
  isRelay = false;
  /** Of all the messages so far. */
  receivedBytes = 0;
  #socket = null;
  #failures = 0;
  // A proxy may serve the page with no slash after its prefix.
  #address = new URL(`${location.pathname.replace(/\/?$/, "/")}socket${location.search}&paced=1`, location.href);

  /**
   * `handlers` has `open`, `lost(reason)`, `picture(parcel, acknowledge)`, `file(parcel)`, `piece(parcel)`, and a
   * function for each type of message.
   */
  start(handlers) {
    const socket = (this.#socket = new WebSocket(this.#address.href.replace(/^http/, "ws")));
    const signal = (kind) => {
      const message = new DataView(new ArrayBuffer(5));
      message.setUint8(0, kind);
      message.setUint32(1, performance.now(), true);
      if (socket.readyState === WebSocket.OPEN) socket.send(message);
    };
    // The pieces of a picture may come between those of a file.
    const unfinished = {};
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#failures = 0;
      handlers.open();
    };
    socket.onmessage = ({ data }) => {
      // The server measures the link by this, so it comes first.
      signal(signals.received);
      this.receivedBytes += data.byteLength ?? data.length;
      if (typeof data === "string") {
        const message = JSON.parse(data);
        handlers[message.type]?.(message);
        return;
      }
      const parcel = this.#join(data, unfinished);
      handlers.piece(parcel);
      if (parcel.received < parcel.length) return;
      if (parcel.isPicture) handlers.picture(parcel, () => signal(signals.drawn));
      else handlers.file(parcel);
    };
    socket.onclose = async () => {
      handlers.lost(this.#failures === 0 ? "Reconnecting…" : await this.#reason());
      setTimeout(() => this.start(handlers), Math.min(100 * 2 ** this.#failures++, 2000));
    };
  }

  send(type, fields = {}) {
    this.#write(JSON.stringify({ type, ...fields }));
  }

  sendUploaded(bytes) {
    const message = new Uint8Array(1 + bytes.length);
    message[0] = signals.upload;
    message.set(bytes, 1);
    this.#write(message);
  }

  #write(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(message);
  }

  /** Adds a piece to its parcel. A first piece replaces a parcel that the server has given up. */
  #join(piece, unfinished) {
    const header = new DataView(piece);
    const isPicture = header.getUint8(0) < parcelKinds.indexOf("download");
    const [offset, length] = [1, 5].map((at) => header.getUint32(at, true));
    if (offset === 0) {
      const [width, height] = [9, 11].map((at) => header.getUint16(at, true));
      const kind = parcelKinds[header.getUint8(0)];
      unfinished[isPicture] = { kind, isPicture, width, height, length, bytes: new Uint8Array(length) };
    }
    const parcel = unfinished[isPicture];
    parcel.bytes.set(new Uint8Array(piece, pieceHeaderBytes), offset);
    parcel.received = offset + piece.byteLength - pieceHeaderBytes;
    if (parcel.received === length) delete unfinished[isPicture];
    return parcel;
  }

  // A browser does not say why a WebSocket was refused, but the same request over plain HTTP does.
  async #reason() {
    try {
      const reply = await fetch(this.#address, { signal: AbortSignal.timeout(2000) });
      if ([403, 503].includes(reply.status)) return await reply.text();
      // That request has no Origin, so it passes a check that the WebSocket may have failed.
      if (reply.status === 426 && this.#failures > 2) {
        return (
          "The server answers, but its WebSocket does not open. Check that the proxy passes on the Upgrade header, " +
          `and that the server was started with --public-url ${location.origin}${location.pathname}`
        );
      }
      if (reply.status < 500) return "Reconnecting…";
    } catch {
      // As for a proxy that cannot reach the server.
    }
    return "The server does not answer. Check that it and the ssh tunnel are running; this page keeps trying.";
  }
}

const link = new Link();

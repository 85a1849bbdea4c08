/** The link of a page in an iframe, whose parent carries its messages to an easel::Relay. It has no video or files. */
class Link {
  isRelay = true;
  /** Of all the pictures so far. */
  receivedBytes = 0;

  /** `handlers` has `open`, `ended`, `picture(parcel, acknowledge)`, and a function for each type of message. */
  start(handlers) {
    addEventListener("message", ({ source, data }) => {
      if (source !== parent) return;
      for (const message of (data.messages ?? []).map((text) => JSON.parse(text))) handlers[message.type]?.(message);
      const acknowledge = () => parent.postMessage({ type: "shown" }, "*");
      if (data.ended) handlers.ended();
      if (!data.picture) return requestAnimationFrame(acknowledge);
      const bytes = new Blob([data.picture]);
      this.receivedBytes += bytes.size;
      handlers.picture({ kind: "file", bytes }, acknowledge);
    });
    parent.postMessage({ type: "ready" }, "*");
    handlers.open();
  }

  send(type, fields = {}) {
    parent.postMessage({ type: "message", text: JSON.stringify({ type, ...fields }) }, "*");
  }
}

const link = new Link();

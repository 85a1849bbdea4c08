/** The link of a page in an iframe, whose parent carries its messages to an easel::Relay. */
class Link {
  isFramed = true;

  /** `handlers` has `open`, `ended`, `picture(blob, acknowledge)`, and a function for each type of message. */
  start(handlers) {
    addEventListener("message", ({ source, data }) => {
      if (source !== parent) return;
      for (const message of (data.messages ?? []).map((text) => JSON.parse(text))) handlers[message.type]?.(message);
      const acknowledge = () => parent.postMessage({ type: "shown" }, "*");
      if (data.picture) handlers.picture(new Blob([data.picture]), acknowledge);
      else requestAnimationFrame(acknowledge);
      if (data.ended) handlers.ended();
    });
    parent.postMessage({ type: "ready" }, "*");
    handlers.open();
  }

  send(type, fields = {}) {
    parent.postMessage({ type: "message", text: JSON.stringify({ type, ...fields }) }, "*");
  }
}

const link = new Link();

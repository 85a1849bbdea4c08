// The Gallery tab: the demos, and the plugins that were left for them.

class Gallery {
  #thumbnails = new Map();
  #open = "";
  #kept = "";

  showDemos({ demos }) {
    const cards = demos.map(({ name, title, description }) => {
      const card = make("button", { title: description, onclick: () => link.send("demo", { name }) }, this.#thumbnail(name), title);
      card.dataset.demo = name;
      return card;
    });
    byId("demos").replaceChildren(...cards);
    this.#markOpen();
  }

  async showThumbnail({ name, blob }) {
    const [canvas, image] = [this.#thumbnail(name), await createImageBitmap(blob)];
    Object.assign(canvas, { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
  }

  showPlugin({ file_stem: stem, kept, steers }) {
    this.#open = stem;
    this.#markOpen();
    byId("back").hidden = kept.length === 0 || !steers;
    if (JSON.stringify(kept) === this.#kept) return;
    this.#kept = JSON.stringify(kept);
    byId("back").title = kept.length === 0 ? "" : `Back to ${kept[0].title}, which is paused as you left it: ${kept[0].detail}`;
    const closing = "Free its memory. Its buffers are lost.";
    const rows = kept.map(({ title, detail }, index) =>
      make(
        "div",
        { className: "kept" },
        make("button", { onclick: () => link.send("kept", { index }) }, title, make("span", { className: "dim" }, ` ${detail}`)),
        make("button", { title: closing, onclick: () => link.send("kept", { index, close: true }) }, "Close"),
      ),
    );
    byId("kept").replaceChildren(...(rows.length > 0 ? [remark("Paused, and kept in memory")] : []), ...rows);
  }

  #thumbnail(name) {
    if (!this.#thumbnails.has(name)) this.#thumbnails.set(name, make("canvas"));
    return this.#thumbnails.get(name);
  }

  #markOpen() {
    for (const card of byId("demos").children) card.ariaCurrent = String(card.dataset.demo === this.#open);
  }
}

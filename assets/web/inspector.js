// The Inspect tab: which picture, its slice, channel, colour map and range, and the statistics that the server sends.

class Inspector {
  #element = byId("inspector");
  #signature = "";
  #update = () => {};
  #message = null;
  #hasAllDigits = false;

  show(message) {
    this.#message = message;
    const { pictures, slices, channels, colormaps, arrows } = message;
    // Building it again would end a drag, or close an open list.
    const signature = JSON.stringify([pictures, slices, channels, colormaps, arrows === null]);
    if (signature !== this.#signature) {
      this.#signature = signature;
      this.#update = () => {};
      if (pictures === undefined) this.#element.replaceChildren(remark("Waiting for a picture…"));
      else this.#build(message);
    }
    this.#update(message);
  }

  #build({ pictures, slices, channels, colormaps, scales, most_contours: mostContours, arrows }) {
    const look = (fields) => link.send("look", fields);
    const rows = [];
    const updates = [];
    const addRow = (label, elements) => {
      rows.push(make("div", { className: "row", id: `inspect-${label.toLowerCase()}` }, make("span", {}, label), ...elements));
    };
    const addControl = (name, kind, change, valueOf) => {
      const [widget] = widgetsFor({ name, default: [0], step: null, ...kind }, ([number]) => change(number), () => [0]);
      addRow(name, [widget.element]);
      updates.push((message) => widget.show([valueOf(message)]));
    };
    const list = (choices) => ({ widget: "choice", choices });

    addControl("Show", list(pictures), (index) => link.send("select", { index }), (message) => message.selected);
    if (slices > 1) {
      const change = (number) => look({ slice: clamp(Math.round(number), 0, slices - 1) });
      addControl("Slice", { widget: "sliders", min: 0, max: slices - 1, whole: true }, change, (message) => message.slice);
    }
    if (channels.length > 0) {
      addControl("Channel", list(channels), (index) => look({ channel: index - 1 }), (message) => message.channel + 1);
    }
    if (colormaps.length > 0) {
      addControl("Colours", list(colormaps), (colormap) => look({ colormap }), (message) => message.colormap);
    }

    let range = [0, 1];
    const ends = ["low", "high"].map((end) => {
      const change = (number) => look({ low: range[0], high: range[1], [end]: number });
      return numberField(end, change, () => Math.abs(range[1] - range[0]) / 200);
    });
    const fit = make("button", { title: "From the least value to the greatest", onclick: () => look({ fit: true }) }, "Fit");
    const fields = make("div", { className: "fields", title: "Right-click to reset." }, ...ends.map((end) => end.element), fit);
    fields.oncontextmenu = (event) => {
      event.preventDefault();
      look({ default_range: true });
    };
    addRow("Range", [fields]);
    addControl("Scale", list(scales), (scale) => look({ scale }), (message) => message.scale);
    if (colormaps.length > 0) {
      const change = (number) => look({ contours: clamp(Math.round(number), 0, mostContours) });
      addControl("Contours", { widget: "sliders", min: 0, max: mostContours, whole: true }, change, (message) => message.contours);
    }
    const addSwitch = (label, key) => {
      const box = make("input", { type: "checkbox", id: `inspect-${key}`, onchange: () => look({ [key]: box.checked }) });
      updates.push((message) => (box.checked = Boolean(message[key])));
      return make("label", { className: "switch" }, box, label);
    };
    const keep = addSwitch("Keep", "keep");
    keep.title = "Go on showing it while another tab is open";
    const switches = [keep, addSwitch("Legend", "legend"), addSwitch("Line profile", "line")];
    if (arrows !== null) switches.push(addSwitch("Arrows", "arrows"));
    const lineEnds = remark("");
    const lineCharts = make("div", { id: "line-charts" });
    const plots = new PlotList(lineCharts);
    const saveButton = (what, label) =>
      make("button", { id: `save-${what}`, className: "file", onclick: () => link.send("download", { what }) }, label);
    const saveProfile = saveButton("profile", "Save the profile as CSV");
    rows.push(make("div", { className: "switches" }, ...switches), lineEnds, lineCharts, saveProfile);
    updates.push(({ line }) => {
      saveProfile.hidden = line === null;
      lineEnds.textContent = line === null ? "" : `Drag on the picture. The line runs ${line.ends}.`;
      plots.show(line?.charts.map((chart) => ({ ...chart, latest: "" })) ?? []);
    });

    const histogram = make("div", { id: "histogram" });
    const facts = make("dl", { className: "facts", id: "statistics" });
    const magnifier = make("canvas", { id: "magnifier", role: "img", ariaLabel: "The elements around the pointer" });
    const element = make("dl", { className: "facts", id: "element" });
    const allDigits = make("input", { type: "checkbox", id: "all-digits", checked: this.#hasAllDigits });
    allDigits.onchange = () => {
      this.#hasAllDigits = allDigits.checked;
      this.#update(this.#message);
    };
    this.#element.replaceChildren(
      ...rows,
      histogram,
      facts,
      make("div", { id: "magnified" }, magnifier),
      element,
      make("label", { className: "switch" }, allDigits, "All digits"),
      make("div", { className: "pair file" }, saveButton("npy", "Save as .npy"), saveButton("exr", "Save as .exr")),
    );
    this.#update = (message) => {
      const [width, height] = [message.magnifier[0].length, message.magnifier.length];
      const colors = new Uint8ClampedArray(Uint32Array.from(message.magnifier.flat()).buffer);
      Object.assign(magnifier, { width, height }).getContext("2d").putImageData(new ImageData(colors, width, height), 0, 0);
      const numbers = this.#hasAllDigits ? message.numbers : message.rounded;
      const extremes = this.#hasAllDigits ? [message.min, message.max] : [message.rounded_min, message.rounded_max];
      element.replaceChildren(...fact("At", message.at), ...fact("Value", numbers.join(", ")));
      updates.forEach((update) => update(message));
      range = message.range;
      ends.forEach((end, i) => end.show(range[i]));
      const tallest = Math.max(1, ...message.histogram);
      histogram.replaceChildren(...message.histogram.map(() => make("div")));
      message.histogram.forEach((height, i) => (histogram.children[i].style.height = `${(100 * height) / tallest}%`));
      facts.replaceChildren(
        ...fact("Holds", message.holds),
        ...fact("Min, max", extremes.join(", ")),
        ...fact("NaN, Inf", `${message.nans}, ${message.infinities}`),
      );
    };
  }
}

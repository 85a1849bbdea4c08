// The picture, and the pointer and keys over it. Events go to the server as they are: it does the panning and zooming.

const longestSide = 8192;
const smallGridPixels = 512 * 512;
const figureLine = 16;

/** The bits of the built-in `keys`, by KeyboardEvent.code. */
const keyBits = new Map(
  [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    .map((letter) => `Key${letter}`)
    .concat("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space")
    .map((code, bit) => [code, 1 << bit]),
);

/** Whether a key press belongs to a widget. */
const isForWidget = ({ target, code }) =>
  target.matches("input:not([type=range], [type=checkbox], [type=color]), select") ||
  (target.matches("[type=range]") && code.startsWith("Arrow")) ||
  (target.matches("button, summary, [type=checkbox], [type=color]") && code === "Space");

class PictureArea {
  #element = byId("area");
  #canvas = byId("picture");
  #context = this.#canvas.getContext("2d");
  #decoding = Promise.resolve();
  #next = null;
  #acknowledgements = [];
  #arrivals = [];
  #resolution = { scale: 1 };
  #pinch = new Pinch();
  #pointer = {};
  #keys = 0;
  #shift = false;
  #form = "";
  #labels = [];
  #recorder = null;
  #figure = { margins: [0, 0, 0, 0], drawing: { strokes: [], boxes: [], texts: [] } };
  #knowsMargins = false;
  reads = {};

  /** `onVideoFailure` is called if the decoder gives up. */
  constructor(onVideoFailure) {
    this.decoder = new PictureDecoder(onVideoFailure);
    new ResizeObserver(() => {
      this.#fit();
      this.sendSize();
    }).observe(this.#element);
    const element = this.#element;
    element.onpointerdown = (event) => {
      if (event.target !== this.#canvas) return;
      element.setPointerCapture(event.pointerId);
      this.#follow(event);
    };
    element.onpointermove = element.onpointerup = (event) => this.#follow(event);
    element.onpointercancel = (event) => {
      this.#pinch.follow(event);
      this.#send({});
    };
    // A finger leaves as soon as it lifts, and the value that it pointed at should stay.
    element.onpointerleave = ({ pointerType }) => pointerType === "touch" || this.#send({});
    // A middle click would start scrolling, or paste.
    element.onmousedown = (event) => {
      event.preventDefault();
      element.focus();
    };
    element.oncontextmenu = (event) => {
      if (this.reads.buttons) event.preventDefault();
    };
    element.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    addEventListener("keydown", (event) => this.#press(event, !isForWidget(event) && !event.ctrlKey && !event.metaKey));
    addEventListener("keyup", (event) => this.#press(event, false));
    addEventListener("blur", () => {
      this.#keys = 0;
      this.#send({});
    });
  }

  /** A picture is acknowledged once it is drawn or overtaken. A hidden page draws none, so it is sent no more. */
  receive(parcel, acknowledge) {
    const decoded = this.decoder.decode(parcel);
    this.#decoding = this.#decoding.then(async () => {
      const picture = await decoded;
      if (picture !== null) {
        this.#next?.image.close();
        this.#next = picture;
      }
      if (this.#acknowledgements.push(acknowledge) === 1) requestAnimationFrame(() => this.#draw());
    });
  }

  #draw() {
    for (const acknowledge of this.#acknowledgements.splice(0)) acknowledge();
    if (this.#next === null) return;
    const { image, width, height, form } = this.#next;
    this.#next = null;
    if (this.#canvas.width !== width || this.#canvas.height !== height) {
      Object.assign(this.#canvas, { width, height });
      this.#fit();
    }
    this.#context.globalCompositeOperation = "copy";
    this.#context.drawImage(image, 0, 0, width, height);
    image.close();
    this.#form = form;
    this.#arrivals.push({ at: performance.now(), bytes: link.receivedBytes });
  }

  /** How the last picture came, and the rates of the last second or the last few pictures; 0 once they have stopped. */
  get facts() {
    const now = performance.now();
    while (this.#arrivals.length > 3 && this.#arrivals[0].at < now - 1000) this.#arrivals.shift();
    const [first, last] = [this.#arrivals[0], this.#arrivals.at(-1)];
    const goesOn = this.#arrivals.length > 2 && now - last.at < Math.max(1000, last.at - first.at);
    const perSecond = goesOn ? 1000 / Math.max(1, last.at - first.at) : 0;
    return {
      form: this.#form,
      picturesPerSecond: (this.#arrivals.length - 1) * perSecond,
      bytesPerSecond: goesOn ? (last.bytes - first.bytes) * perSecond : 0,
    };
  }

  #fit() {
    const { width, height } = this.#canvas;
    if (width === 0) return;
    const room = this.#room;
    const zoom = Math.min(room.width / width, room.height / height);
    const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * zoom)));
    const frame = [room.left + ((room.width - across) >> 1), room.top + ((room.height - down) >> 1), across, down];
    this.#place(this.#canvas, ...frame);
    this.#canvas.style.imageRendering = zoom >= 3 || (zoom > 1 && width * height <= smallGridPixels) ? "pixelated" : "auto";
    this.#placeLabels();
    const { drawing } = this.#figure;
    byId("figure").hidden = Object.values(drawing).every((marks) => marks.length === 0);
    paintDrawing(byId("figure"), drawing, frame, figureLine);
  }

  /** What the figure's margins leave for the picture. */
  get #room() {
    const [left, top, right, bottom] = this.#figure.margins.map((lines) => Math.round(lines * figureLine));
    const { clientWidth, clientHeight } = this.#element;
    return { left, top, width: Math.max(1, clientWidth - left - right), height: Math.max(1, clientHeight - top - bottom) };
  }

  showFigure(figure) {
    const needsOtherRoom = !this.#knowsMargins || String(figure.margins) !== String(this.#figure.margins);
    this.#knowsMargins = true;
    this.#figure = figure;
    this.#fit();
    if (needsOtherRoom) this.sendSize();
  }

  setEmpty(isEmpty) {
    this.#canvas.style.opacity = byId("figure").style.opacity = isEmpty ? "0" : "";
  }

  /** Each has its `text`, and its `corner` and `width` as fractions of the picture. */
  showLabels(labels) {
    if (JSON.stringify(labels) === JSON.stringify(this.#labels)) return;
    this.#labels = labels;
    this.#placeLabels();
  }

  #placeLabels() {
    const { offsetLeft: x, offsetTop: y, offsetWidth: width, offsetHeight: height } = this.#canvas;
    const chips = this.#labels.map(({ text, corner, width: share }) => {
      const chip = make("span", { className: "label" }, text);
      Object.assign(chip.style, { left: `${x + corner[0] * width}px`, top: `${y + corner[1] * height}px` });
      chip.style.maxWidth = `${share * width}px`;
      return chip;
    });
    byId("labels").replaceChildren(...chips);
  }

  saveScreenshot(stem) {
    if (this.#canvas.width === 0) announce("There is no picture to save yet");
    else this.#canvas.toBlob((blob) => download(blob, `${stem}.png`));
  }

  /** Records what is drawn, in the browser's own video format. `changed(isOn)` is told when it starts and ends. */
  toggleRecording(stem, changed) {
    if (this.#recorder !== null) return this.stopRecording();
    if (this.#canvas.width === 0) return announce("There is no picture to record yet");
    const recorder = (this.#recorder = new MediaRecorder(this.#canvas.captureStream(), { videoBitsPerSecond: 2e7 }));
    // A canvas gives the recorder a frame only when it is drawn on, so a pause would be left out.
    const repeat = () => performance.now() - this.#arrivals.at(-1).at > 100 && this.#context.drawImage(this.#canvas, 0, 0);
    const repeating = setInterval(repeat, 100);
    recorder.ondataavailable = ({ data }) => {
      clearInterval(repeating);
      this.#recorder = null;
      changed(false);
      if (data.size === 0) announce("No frame was recorded");
      else download(data, `${stem}.${data.type.includes("mp4") ? "mp4" : "webm"}`);
    };
    recorder.start();
    changed(true);
  }

  /** Downloads the recording, if there is one. */
  stopRecording() {
    this.#recorder?.stop();
  }

  #place(element, ...edges) {
    ["left", "top", "width", "height"].forEach((name, i) => (element.style[name] = `${edges[i]}px`));
  }

  /** `box` is two corners as fractions of the picture, or null. */
  showBox(box) {
    byId("box").hidden = box === null;
    if (box === null) return;
    const { offsetLeft: x, offsetTop: y, offsetWidth: width, offsetHeight: height } = this.#canvas;
    const [left, top, right, bottom] = box.map((fraction, i) => fraction * (i % 2 === 0 ? width : height));
    this.#place(byId("box"), x + left, y + top, right - left, bottom - top);
  }

  /** Takes a `scale` of the room that there is, or a fixed `size`. */
  setResolution(resolution) {
    this.#resolution = resolution;
    this.sendSize(true);
  }

  sendSize(refit = false) {
    // A simulation keeps the first size that it gets.
    if (!this.#knowsMargins) return;
    const room = this.#room;
    const scale = Math.min(this.#resolution.scale, longestSide / Math.max(room.width, room.height));
    const [width, height] = this.#resolution.size ?? [room.width, room.height].map((side) => Math.max(1, Math.round(side * scale)));
    link.send("size", { width, height, refit });
  }

  /** A drag that began on the picture goes on counting outside it. */
  #follow(event, wheel = 0) {
    const isHeld = this.#element.hasPointerCapture(event.pointerId ?? -1) || wheel !== 0;
    const { clientX, clientY } = event;
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    this.#shift = event.shiftKey;
    for (const mouse of this.#pinch.follow(event) ?? [{ clientX, clientY, buttons: isHeld ? event.buttons & 7 : 0, wheel }]) {
      // The pointer is taken to be in the middle of the screen pixel that it is on.
      const x = (Math.floor(mouse.clientX) + 0.5 - left) / width;
      const y = (Math.floor(mouse.clientY) + 0.5 - top) / height;
      const isInside = x >= 0 && x < 1 && y >= 0 && y < 1;
      this.#send(isInside || mouse.buttons !== 0 ? { x, y, buttons: mouse.buttons } : {}, mouse.wheel);
    }
  }

  #turnWheel(event) {
    // Until it is clicked, the wheel scrolls the document that it is part of.
    if (parent !== window && !document.hasFocus()) return;
    event.preventDefault();
    const perNotch = [100, 3, 1][event.deltaMode];
    this.#follow(event, clamp(-event.deltaY / perNotch, -10, 10));
  }

  #press(event, isHeld) {
    const bit = keyBits.get(event.code);
    if (bit === undefined || !this.reads.keys) return;
    if (isHeld) event.preventDefault();
    const before = this.#keys;
    this.#keys = isHeld ? before | bit : before & ~bit;
    if (this.#keys !== before) this.#send(this.#pointer);
  }

  #send(pointer, wheel = 0) {
    this.#pointer = pointer;
    link.send("pointer", { ...pointer, wheel, keys: this.#keys, shift: this.#shift });
  }
}

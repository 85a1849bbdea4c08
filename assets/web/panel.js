// Ties the server's messages to the panel and the picture.

const area = new PictureArea(sendPictureMode);
const uploader = new Uploader();
const gallery = new Gallery();
const inspector = new Inspector();
const paramList = new ParamList();
const plotList = new PlotList(byId("plots"));
const latest = { plugin: null, state: null, picture: null, outcome: "" };
let tab = "controls";
let isClosed = false;

const twoPlaces = (number) => number.toFixed(2);
const timeField = numberField("time", (value) => link.send("time", { value }), () => 0.02, (s) => `${twoPlaces(s)} s`);
const setSpeed = (speed) => link.send("speed", { value: clamp(speed, 0, 16) });
const speedField = numberField("speed", setSpeed, () => 0.01, twoPlaces);
const setRate = (rate) => link.send("rate", { value: clamp(rate, 0.001, 1e9) });
const rateField = numberField("frames a second", setRate, (rate) => rate / 100, (rate) => `${shortNumber(rate)}/s`);

function showRate({ rate, until, can_reset }) {
  const isFixed = typeof rate === "number";
  byId("pace").hidden = !can_reset;
  byId("fixed-rate").hidden = !can_reset || !isFixed;
  byId("speed").hidden = !can_reset || isFixed;
  speedField.element.disabled = rate === "max";
  if (isFixed) rateField.show(rate);
  const choice = isFixed ? "60" : rate;
  // Setting it, even to what it is, would move the highlight of an open list.
  if (byId("rate").dataset.shown !== choice) byId("rate").value = byId("rate").dataset.shown = choice;
  if (document.activeElement !== byId("until")) byId("until").value = until ?? "";
}

function runTo({ key, target }) {
  if (key === "Enter") {
    const frames = Number(target.value);
    if (Number.isInteger(frames) && frames >= 0) link.send("until", { value: frames });
    else announce(`Run to: "${target.value}" is not a whole number of frames`);
  }
  if (key === "Enter" || key === "Escape") target.blur();
}

function showPlugin(plugin) {
  latest.plugin = plugin;
  area.reads = plugin.reads;
  document.title = `${plugin.title} - Kernel Easel`;
  setText("title", plugin.title);
  setText("description", plugin.description);
  setText("device", plugin.device);
  byId("device").title = plugin.fallback ? `Running on the CPU, because ${plugin.fallback}.` : plugin.device;
  document.body.classList.toggle("watching", !plugin.steers);
  byId("params").inert = byId("transport").inert = !plugin.steers;
  byId("resolution-row").hidden = plugin.fixed_size;
  byId("tab-gallery").hidden = byId("upload-open").hidden = !plugin.has_gallery;
  byId("presets").hidden = !plugin.has_presets;
  byId("save-measures").hidden = !plugin.has_measures;
  gallery.showPlugin(plugin);
  byId("navigation").hidden = plugin.navigation === "";
  setText("usage", plugin.navigation);
  byId("copy").hidden = !plugin.has_command_line;
  byId("close").hidden = !plugin.may_close;
  for (const id of ["tab-profile", "kernels-label", "kernels"]) byId(id).hidden = !plugin.has_clock;
  paramList.build(plugin.params, plugin.loaded && plugin.has_clock);
  if (latest.state) paramList.show(latest.state.values);
}

function showState(state) {
  latest.state = state;
  paramList.show(state.values);
  timeField.show(state.time);
  speedField.show(state.speed);
  area.showBox(state.box);
  setText("play", state.playing ? "Pause" : "Play");
  byId("compiling").hidden = !state.compiling;
  byId("undo").disabled = !state.can_undo;
  byId("play").disabled = byId("step").disabled = !state.can_pause;
  byId("reset").disabled = byId("time").hidden = !state.can_reset;
  byId("states").hidden = !state.can_reset;
  byId("transport").hidden = byId("tabs").hidden = state.progress !== null;
  Object.assign(byId("progress"), { hidden: state.progress === null, value: state.progress ?? 0 });
  showRate(state);
  byId("texts").replaceChildren(...state.texts.flatMap(([label, text]) => fact(label, text)));
  area.showLabels(state.labels);
  area.setEmpty(state.is_empty);
}

const bitRate = (bits) => (bits < 999500 ? `${Math.ceil(bits / 1e3)} kbit/s` : `${(bits / 1e6).toFixed(bits < 1e7 ? 1 : 0)} Mbit/s`);
const perSecond = (rate) => `${rate.toFixed(rate < 9.95 ? 1 : 0)} a second`;

function showFacts() {
  const { state } = latest;
  const { form, picturesPerSecond, bytesPerSecond } = area.facts;
  if (state === null) return;
  const others = state.viewers > 1 ? `, ${state.viewers} viewers` : "";
  // A render's progress has its rate.
  const pace = state.progress !== null ? "" : `, ${state.playing ? perSecond(state.frames_per_second) : "paused"}`;
  setText("frame", `${state.frame}${pace}${others}`);
  setText("kernels", form === "" ? "none has run" : `${state.kernel_ms.toFixed(3)} ms at ${state.size.join("×")}`);
  const { kind, received, length } = latest.picture ?? {};
  const count = picturesPerSecond.toFixed(picturesPerSecond < 9.95 ? 1 : 0);
  if (form === "") setText("stream", "none yet");
  else if (kind === "png" && received < length && form !== "lossless")
    setText("stream", `${form}; exact copy ${Math.floor((100 * received) / length)}%`);
  else setText("stream", state.playing && !latest.outcome && picturesPerSecond > 0 ? `${form}, ${count}/s, ${bitRate(8 * bytesPerSecond)}` : form);
}

function showValue({ at, numbers }) {
  byId("value").hidden = at === undefined;
  setText("value-at", at?.join(", ") ?? "");
  setText("value-numbers", numbers?.join(", ") ?? "");
}

function showLog({ lines }) {
  const log = byId("log");
  const followsEnd = log.scrollTop + log.clientHeight >= log.scrollHeight - 4;
  log.replaceChildren(...lines.map(({ text, message }) => make("p", { className: message ? "warning" : "" }, text)));
  if (followsEnd) log.scrollTop = log.scrollHeight;
}

/** Tells the server how the user wants pictures, and whether they can be video. */
async function sendPictureMode() {
  const reason = link.isRelay ? "a notebook's link has none" : await area.decoder.whyNoVideo();
  byId("picture-mode").querySelector("[value=video]").disabled = reason !== "";
  byId("picture-mode").title = byId("stream").title = reason && `There is no video, as ${reason}.`;
  link.send("pictures", { mode: byId("picture-mode").value, video: reason === "" });
}

function chooseResolution() {
  const choice = byId("resolution").value;
  byId("fixed-size").hidden = choice !== "fixed";
  if (choice !== "fixed") return area.setResolution({ scale: Number(choice) });
  const sides = byId("fixed-size").value.match(/^\s*(\d+)\s*[x×, ]\s*(\d+)\s*$/i)?.slice(1).map(Number);
  if (sides?.every((side) => side >= 1 && side <= longestSide)) area.setResolution({ size: sides });
  else announce(`Resolution: "${byId("fixed-size").value}" is not a size such as 1920x1080, with sides up to ${longestSide}`);
}

function dropFile(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  // The browser would leave the page for the file.
  event.preventDefault();
  if (event.type !== "drop") return;
  if (link.isRelay || !latest.plugin?.steers) announce("This page takes no files");
  else if (event.dataTransfer.files.length !== 1) announce("Drop one file at a time");
  else uploader.start(event.dataTransfer.files[0], "drop");
}

function chooseTab(name) {
  tab = name;
  for (const button of document.querySelectorAll("[role=tab]")) {
    const section = byId(button.getAttribute("aria-controls"));
    section.hidden = section.id !== name;
    button.ariaSelected = String(!section.hidden);
  }
  link.send("watch", { [name]: true });
}

const togglePlaying = () => link.send(latest.state?.playing ? "pause" : "play");
const toggleFullScreen = () =>
  (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(() => {});
// The server has the exact pixels, even of a picture that moves, but it goes when a render ends.
const saveScreenshot = () =>
  link.isRelay || latest.outcome ? area.saveScreenshot(latest.plugin.file_stem) : link.send("download", { what: "picture" });
const toggleRecording = () => area.toggleRecording(latest.plugin.file_stem, (on) => setText("record", on ? "Stop" : "Record"));
const togglePanel = () => document.body.classList.toggle("bare");

function shortcutFor(event) {
  if (event.key === "F9") return togglePanel;
  if (event.key === "F10") return toggleRecording;
  if (isForWidget(event) || event.altKey || !latest.plugin?.steers) return null;
  if (event.ctrlKey || event.metaKey) return event.key === "z" ? () => link.send("undo") : null;
  if (event.key === " " && !area.reads.keys) return togglePlaying;
  return event.key === "." ? () => link.send("step") : null;
}

addEventListener("keydown", (event) => {
  const act = shortcutFor(event);
  if (act === null) return;
  event.preventDefault();
  act();
});
// What kept the focus after a click would take the next Space for itself.
addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && target.matches("button, summary, [type=checkbox], [type=color]")) target.blur();
});

const commands = { step: "step", reset: "reset", undo: "undo", home: "home", defaults: "default", copy: "command", back: "kept" };
for (const [id, type] of Object.entries(commands)) byId(id).onclick = () => link.send(type);
const downloads = { "save-preset": "preset", "save-state": "state", "save-measures": "measures" };
for (const [id, what] of Object.entries(downloads)) byId(id).onclick = () => link.send("download", { what });
for (const name of ["controls", "gallery", "inspector", "profile", "log"]) byId(`tab-${name}`).onclick = () => chooseTab(name);
byId("play").onclick = togglePlaying;
byId("screenshot").onclick = saveScreenshot;
byId("record").onclick = toggleRecording;
Object.assign(byId("full-screen"), { onclick: toggleFullScreen, hidden: !document.fullscreenEnabled });
byId("close").onclick = () => {
  link.send("close");
  isClosed = true;
};
byId("hide").onclick = byId("show").onclick = togglePanel;
byId("resolution").onchange = byId("fixed-size").onchange = chooseResolution;
byId("fixed-size").onfocus = ({ target }) => target.select();
byId("fixed-size").onkeydown = ({ key, target }) => {
  if (key === "Enter") target.blur();
};
byId("picture-mode").onchange = sendPictureMode;
addEventListener("dragover", dropFile);
addEventListener("drop", dropFile);
document.documentElement.classList.toggle("relayed", link.isRelay);
byId("time").append(timeField.element);
byId("speed").append(speedField.element);
byId("fixed-rate").append(rateField.element);
byId("rate").onchange = ({ target }) => link.send("rate", { value: target.value });
byId("until").onkeydown = runTo;
byId("speed").oncontextmenu = (event) => {
  event.preventDefault();
  setSpeed(1);
};
setInterval(showFacts, 200);

function showLink(trouble) {
  // What a render leaves is its result, and stays readable.
  const isResult = latest.outcome !== "";
  Object.assign(byId("link"), { textContent: trouble, hidden: trouble === "" });
  byId("panel").inert = document.body.classList.toggle("offline", trouble !== "" && !isResult);
  for (const id of ["record", "picture-mode"]) byId(id).disabled = isResult;
  uploader.stop("the link was lost");
  showTransfer("download", "", 0);
}

link.start({
  open() {
    showLink("");
    sendPictureMode();
    area.sendSize();
    chooseTab(tab);
  },
  lost(trouble) {
    const isRender = (latest.state?.progress ?? null) !== null;
    area.stopRecording();
    showValue({});
    if (isClosed) showLink("The viewer has been closed.");
    else if (!isRender) showLink(trouble);
    else if (latest.outcome) showLink(`${latest.outcome}\nThe picture may be from an earlier frame.`);
    else showLink("The render has ended, or the link to it is lost. This page keeps trying.");
  },
  // The last picture and the last values stay, as a notebook's result.
  ended() {
    area.stopRecording();
    byId("panel").inert = byId("area").inert = true;
    document.body.classList.add("ended");
  },
  picture: (parcel, acknowledge) => area.receive(parcel, acknowledge),
  file: (parcel) => (parcel.kind === "download" ? saveDownload(parcel) : gallery.showThumbnail(fileIn(parcel))),
  piece(parcel) {
    if (parcel.kind === "download") showDownload(parcel);
    if (parcel.isPicture) latest.picture = parcel;
  },
  upload: (message) => uploader.follow(message),
  gallery: (message) => gallery.showDemos(message),
  plugin: showPlugin,
  state: showState,
  problems: showProblems,
  figure: (message) => area.showFigure(message),
  plots: ({ plots }) => plotList.show(plots),
  value: showValue,
  inspector: (message) => inspector.show(message),
  profile: showProfile,
  log: showLog,
  outcome: ({ text }) => (latest.outcome = text),
  notice: ({ text }) => announce(text),
  command: ({ text }) => copyText(text, `Copied: ${text}`),
});

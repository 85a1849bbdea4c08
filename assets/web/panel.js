// Ties the server's messages to the panel and the picture.

const area = new PictureArea();
const inspector = new Inspector();
const paramList = new ParamList();
const plotList = new PlotList(byId("plots"));
const latest = { plugin: null, state: null, problems: null };
let tab = "controls";
let noticeTimer = null;
let isClosed = false;

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** A line that shows over the picture for long enough to read. */
function announce(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), 3000 + 30 * text.length);
}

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
  byId("resolution-row").hidden = plugin.fixed_size;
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
  showRate(state);
  byId("texts").replaceChildren(...state.texts.flatMap(([label, text]) => fact(label, text)));
  area.showLabels(state.labels);
  area.setEmpty(state.is_empty);
}

function showFacts() {
  const { state } = latest;
  const { width, isLossless, perSecond, bytes } = area.facts;
  if (state === null) return;
  const others = state.viewers > 1 ? `, ${state.viewers} viewers` : "";
  const pace = `${state.frames_per_second.toFixed(state.frames_per_second < 10 ? 1 : 0)} a second`;
  setText("frame", `${state.frame}, ${state.playing ? pace : "paused"}${others}`);
  setText("kernels", width === 0 ? "none has run" : `${state.kernel_ms.toFixed(3)} ms at ${state.size.join("×")}`);
  const rates = `${perSecond} a second, ${(bytes / 1e6).toFixed(1)} MB/s`;
  setText("stream", width === 0 ? "none yet" : isLossless ? "lossless" : rates);
}

function diagnosticElement({ headline, excerpt, used_at: usedAt, folded }) {
  const element = make("div", {}, make("pre", {}, headline), make("pre", { className: "aligned warning" }, excerpt));
  if (usedAt) element.append(remark(`In a template that is used at ${usedAt}`));
  if (folded.length === 0) return element;
  const summary = make("summary", {}, `${folded.length} more line${folded.length === 1 ? "" : "s"}`);
  element.append(make("details", {}, summary, make("pre", { className: "aligned dim" }, folded.join("\n"))));
  return element;
}

function showProblems(problems) {
  const { fault, card, warnings } = problems;
  // Building it again would close what the user has unfolded.
  if (JSON.stringify(card) !== JSON.stringify(latest.problems?.card)) {
    byId("problem").hidden = card === null;
    setText("problem-title", card?.title ?? "");
    byId("problem-text").replaceChildren(...(card?.diagnostics.map(diagnosticElement) ?? []));
    setText("problem-advice", card?.advice ?? "");
    byId("state-offer").hidden = !card?.offers_state;
  }
  latest.problems = problems;
  setText("warnings", warnings.join("\n\n"));
  document.body.classList.toggle("halted", fault !== "");
}

byId("load-last-state").onclick = () => link.send("last_state", { load: true });
byId("decline-last-state").onclick = () => link.send("last_state", { load: false });

function showValue({ at, numbers }) {
  byId("value").hidden = at === undefined;
  setText("value-at", at?.join(", ") ?? "");
  setText("value-numbers", numbers?.join(", ") ?? "");
}

function showProfile({ passes, specialize, specializing }) {
  if (byId("specialize").dataset.shown !== String(specialize)) byId("specialize").dataset.shown = byId("specialize").checked = specialize;
  setText("specializing", specializing);
  const total = passes.reduce((sum, pass) => sum + pass.ms, 0);
  const percent = (fraction) => `${Math.round(100 * fraction)}%`;
  const stepFacts = ({ grid, block, registers, occupancy }) => [
    ...fact("Launch", `${grid} blocks of ${block}`),
    ...(registers === undefined ? [] : fact("Uses", `${registers} registers, ${percent(occupancy)} occupancy`)),
  ];
  const parts = passes.flatMap(({ name, once, ms, steps }) => {
    const share = make("div", { className: "share", hidden: once });
    share.style.setProperty("--share", percent(total > 0 ? ms / total : 0));
    const time = once ? "runs once" : ms === null ? "paused; Step times it" : `${ms.toFixed(3)} ms`;
    const heading = make("h2", {}, make("span", {}, name), make("span", {}, time));
    return [heading, share, make("dl", { className: "facts" }, ...steps.flatMap(stepFacts))];
  });
  byId("passes").replaceChildren(...(parts.length > 0 ? parts : [remark("Nothing has run yet.")]));
}

function showLog({ lines }) {
  const log = byId("log");
  const followsEnd = log.scrollTop + log.clientHeight >= log.scrollHeight - 4;
  log.replaceChildren(...lines.map(({ text, message }) => make("p", { className: message ? "warning" : "" }, text)));
  if (followsEnd) log.scrollTop = log.scrollHeight;
}

async function copyCommand({ text }) {
  try {
    await navigator.clipboard.writeText(text);
    announce(`Copied: ${text}`);
  } catch {
    // Browsers keep the clipboard from pages that are neither on loopback nor encrypted.
    announce(text);
  }
}

function chooseTab(name) {
  tab = name;
  for (const button of document.querySelectorAll("[role=tab]")) {
    const section = byId(button.getAttribute("aria-controls"));
    section.hidden = section.id !== name;
    button.ariaSelected = String(!section.hidden);
  }
  link.send("watch", { profile: name === "profile", log: name === "log", inspector: name === "inspector" });
}

const togglePlaying = () => link.send(latest.state?.playing ? "pause" : "play");
const togglePanel = () => document.body.classList.toggle("bare");

function shortcutFor(event) {
  if (event.key === "F9") return togglePanel;
  if (isForWidget(event) || event.altKey) return null;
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

const commands = { step: "step", reset: "reset", undo: "undo", home: "home", defaults: "default", copy: "command" };
for (const [id, type] of Object.entries(commands)) byId(id).onclick = () => link.send(type);
for (const name of ["controls", "inspector", "profile", "log"]) byId(`tab-${name}`).onclick = () => chooseTab(name);
byId("play").onclick = togglePlaying;
byId("screenshot").onclick = () => area.saveScreenshot(latest.plugin.file_stem);
byId("record").onclick = () => area.toggleRecording(latest.plugin.file_stem, (on) => setText("record", on ? "Stop" : "Record"));
byId("close").onclick = () => {
  link.send("close");
  isClosed = true;
};
byId("hide").onclick = byId("show").onclick = togglePanel;
byId("resolution").onchange = ({ target }) => area.setScale(Number(target.value));
byId("time").append(timeField.element);
byId("speed").append(speedField.element);
byId("fixed-rate").append(rateField.element);
byId("rate").onchange = ({ target }) => link.send("rate", { value: target.value });
byId("specialize").onchange = ({ target }) => link.send("specialize", { value: target.checked });
byId("until").onkeydown = runTo;
byId("speed").oncontextmenu = (event) => {
  event.preventDefault();
  setSpeed(1);
};
setInterval(showFacts, 200);

function showLink(trouble) {
  Object.assign(byId("link"), { textContent: trouble, hidden: trouble === "" });
  document.body.classList.toggle("offline", trouble !== "");
  byId("panel").inert = trouble !== "";
}

link.start({
  open() {
    showLink("");
    area.sendSize();
    chooseTab(tab);
  },
  lost: (trouble) => showLink(isClosed ? "The viewer has been closed." : trouble),
  // The last picture and the last values stay, as a notebook's result.
  ended() {
    byId("panel").inert = byId("area").inert = true;
    document.body.classList.add("ended");
  },
  picture: (blob, acknowledge) => area.receive(blob, acknowledge),
  plugin: showPlugin,
  state: showState,
  problems: showProblems,
  figure: (message) => area.showFigure(message),
  plots: ({ plots }) => plotList.show(plots),
  value: showValue,
  inspector: (message) => inspector.show(message),
  profile: showProfile,
  log: showLog,
  notice: ({ text }) => announce(text),
  command: copyCommand,
});

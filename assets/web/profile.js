// The Profile tab: each pass's time, with a graph of the last frames, and its launches.

function passGraph({ top, percents }, frames) {
  const canvas = make("canvas", { className: "graph", width: 2 * frames, height: 104, role: "img" });
  const context = canvas.getContext("2d");
  percents.forEach((percent, i) => context.lineTo(2 * (frames - percents.length + i), 102 - percent));
  Object.assign(context, { strokeStyle: "rgb(96 156 240)", lineWidth: 2, lineJoin: "round" });
  context.stroke();
  return make("dl", { className: "facts", title: `The last ${frames} frames that were shown` }, ...fact(top, canvas));
}

function showProfile({ passes, graphed_frames: frames, specialize, specializing, tuning, tunings }) {
  if (byId("specialize").dataset.shown !== String(specialize)) byId("specialize").dataset.shown = byId("specialize").checked = specialize;
  setText("specializing", specializing);
  setText("tune", tuning ? "Tuning…" : "Tune launches");
  byId("tune").disabled = tuning;
  setText("tunings", tunings.join("\n"));
  const total = passes.reduce((sum, pass) => sum + pass.ms, 0);
  const percent = (fraction) => `${Math.round(100 * fraction)}%`;
  const stepFacts = ({ grid, block, registers, occupancy }) => [
    ...fact("Launch", `${grid} blocks of ${block}`),
    ...(registers === undefined ? [] : fact("Uses", `${registers} registers, ${percent(occupancy)} occupancy`)),
  ];
  const parts = passes.flatMap(({ name, once, ms, steps, graph }) => {
    const share = make("div", { className: "share" });
    share.style.setProperty("--share", percent(total > 0 ? ms / total : 0));
    const time = once ? "runs once" : ms === null ? "paused; Step times it" : `${ms.toFixed(3)} ms`;
    const heading = make("h2", {}, make("span", {}, name), make("span", {}, time));
    return [heading, ...(once ? [] : [share, passGraph(graph, frames)]), make("dl", { className: "facts" }, ...steps.flatMap(stepFacts))];
  });
  byId("passes").replaceChildren(...(parts.length > 0 ? parts : [remark("Nothing has run yet.")]));
}

byId("specialize").onchange = ({ target }) => link.send("specialize", { value: target.checked });
byId("tune").onclick = () => link.send("tune");

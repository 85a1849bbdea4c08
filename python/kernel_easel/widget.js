// Frames the viewer's page in a notebook, and passes messages between it and the widget's model.

function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), { title: "Kernel Easel", srcdoc: model.get("page") });
  frame.setAttribute("sandbox", "allow-scripts allow-downloads");
  Object.assign(frame.style, { display: "block", width: "100%", height: `${model.get("height")}px`, border: "0" });

  // What the page has been told, once it is ready. A notebook that moves the frame loads it again.
  let told = null;
  let hasKernel = true;
  const hasEnded = () => model.get("has_ended") || !hasKernel;
  const tell = () => {
    if (told === null) return;
    const messages = Object.entries(model.get("messages")).filter(([topic, text]) => told.messages[topic] !== text);
    const picture = told.pictures === model.get("pictures") ? null : model.get("picture");
    told = { messages: model.get("messages"), pictures: model.get("pictures") };
    const update = { messages: messages.map(([, text]) => text), picture, ended: hasEnded() };
    frame.contentWindow?.postMessage(update, "*");
  };
  const hear = ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.type === "ready") {
      told = { messages: {}, pictures: 0 };
      tell();
    } else if (!hasEnded()) {
      model.send(data);
    }
  };
  // The widget's channel closes when the kernel restarts.
  const loseKernel = () => {
    hasKernel = false;
    tell();
  };
  addEventListener("message", hear);
  model.on("comm_live_update", loseKernel);
  model.on("change:updates", tell);
  el.append(frame);
  return () => {
    removeEventListener("message", hear);
    model.off("comm_live_update", loseKernel);
    model.off("change:updates", tell);
  };
}

export default { render };

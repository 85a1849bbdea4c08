// Frames the viewer's page in a notebook, and passes messages between it and the widget's model.

function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), { title: "Kernel Easel", srcdoc: model.get("page") });
  frame.setAttribute("sandbox", "allow-scripts allow-downloads");
  Object.assign(frame.style, { display: "block", width: "100%", height: `${model.get("height")}px`, border: "0" });

  // What the page has been told, once it is ready. A notebook that moves the frame loads it again.
  let told = null;
  const tell = () => {
    if (told === null) return;
    const messages = Object.entries(model.get("messages")).filter(([topic, text]) => told.messages[topic] !== text);
    const picture = told.pictures === model.get("pictures") ? null : model.get("picture");
    told = { messages: model.get("messages"), pictures: model.get("pictures") };
    const update = { messages: messages.map(([, text]) => text), picture, ended: model.get("has_ended") };
    frame.contentWindow?.postMessage(update, "*");
  };
  const hear = ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.type === "ready") {
      told = { messages: {}, pictures: 0 };
      tell();
    } else if (!model.get("has_ended")) {
      model.send(data);
    }
  };
  addEventListener("message", hear);
  model.on("change:updates", tell);
  el.append(frame);
  return () => {
    removeEventListener("message", hear);
    model.off("change:updates", tell);
  };
}

export default { render };

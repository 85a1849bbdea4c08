// Widgets for parameters. They only show numbers and send them: the server chooses each, and decides what holds.
// Each is an object with `element` and `show(value)`, made from a function to call with a new value.

/** Seven characters or so, to fit beside a slider. */
function shortNumber(number) {
  const forms = [number, Number(number.toPrecision(4)), Number(number.toPrecision(3))].map(String);
  return forms.find((form) => form.length <= 7) ?? number.toExponential(1).replace("+", "");
}

/** A number to drag sideways, or to click and type. `perPixel(value)` is how far a drag moves it. */
function numberField(label, change, perPixel, format = shortNumber) {
  const element = make("input", { className: "number", ariaLabel: label, inputMode: "decimal", autocomplete: "off" });
  let value = 0;
  let drag = null;
  const isTyping = () => document.activeElement === element;
  element.onpointerdown = (event) => {
    if (event.button === 0 && !isTyping()) {
      drag = { x: event.clientX, value, moved: false };
      element.setPointerCapture(event.pointerId);
    }
  };
  // Focus waits for the release, which tells a click from a drag.
  element.onmousedown = (event) => isTyping() || event.preventDefault();
  element.onpointermove = (event) => {
    if (drag === null) return;
    drag.moved ||= Math.abs(event.clientX - drag.x) > 2;
    if (drag.moved) change(drag.value + (event.clientX - drag.x) * perPixel(drag.value));
  };
  element.onclick = (event) => event.preventDefault();
  element.onlostpointercapture = () => {
    if (drag?.moved === false) element.focus();
    drag = null;
  };
  element.onfocus = () => {
    element.value = String(value);
    element.select();
  };
  element.onchange = () => {
    const typed = element.value.trim() === "" ? NaN : Number(element.value);
    if (Number.isFinite(typed)) change(typed);
    else announce(`${label}: "${element.value}" is not a number; write one as in 0.5 or 1e-3`);
  };
  element.onblur = () => (element.value = format(value));
  element.onkeydown = ({ key }) => {
    if (key === "Escape") element.value = String(value);
    if (key === "Escape" || key === "Enter") element.blur();
  };
  const show = (number) => {
    value = number;
    if (!isTyping()) element.value = format(value);
  };
  return { element, show };
}

const isBounded = (param) => param.widget === "sliders" || param.widget === "pad";

/** Between a bounded parameter's values and fractions of its range. */
function scaleOf({ min, max, log }) {
  const [warp, unwarp] = log ? [Math.log, Math.exp] : [Number, Number];
  const span = warp(max) - warp(min);
  return {
    fraction: (value) => (warp(value) - warp(min)) / span,
    value: (fraction) => (fraction <= 0 ? min : fraction >= 1 ? max : unwarp(warp(min) + fraction * span)),
  };
}

function slider(param, change) {
  const scale = scaleOf(param);
  // With one notch for each legal value, an arrow key always moves it.
  const gap = param.log ? null : (param.step ?? (param.whole ? 1 : null));
  const notches = gap === null ? 1000 : clamp(Math.round((param.max - param.min) / gap), 1, 1000);
  const element = make("input", { type: "range", className: "slider", max: notches, ariaLabel: param.name });
  element.oninput = () => change(Number(scale.value(element.value / notches).toPrecision(12)));
  const show = (value) => {
    element.ariaValueText = shortNumber(value);
    element.value = scale.fraction(value) * notches;
  };
  return { element, show };
}

function fieldFor(param, change) {
  const free = (value) => Math.max(param.whole ? 0.2 : 0.005, Math.abs(value) / 100);
  const perPixel = isBounded(param) && !param.log ? () => (param.max - param.min) / 500 : free;
  return numberField(param.name, change, perPixel);
}

/** Widgets that show the same value, in one element. */
function together(className, ...widgets) {
  const element = make("div", { className }, ...widgets.map((widget) => widget.element));
  return { element, show: (value) => widgets.forEach((widget) => widget.show(value)) };
}

/** Both components at once, with y upwards. */
function pad(param, change) {
  const scale = scaleOf(param);
  const element = make("div", { className: "pad" });
  element.onpointerdown = element.onpointermove = (event) => {
    if (event.type === "pointerdown" && event.button === 0) element.setPointerCapture(event.pointerId);
    if (!element.hasPointerCapture(event.pointerId)) return;
    const { left, bottom, width, height } = element.getBoundingClientRect();
    change([scale.value((event.clientX - left) / width), scale.value((bottom - event.clientY) / height)]);
  };
  const show = ([x, y]) => {
    element.style.setProperty("--x", `${100 * scale.fraction(x)}%`);
    element.style.setProperty("--y", `${100 - 100 * scale.fraction(y)}%`);
  };
  return { element, show };
}

function colorPicker(param, change) {
  const text = make("input", { className: "number hex", ariaLabel: param.name, spellcheck: false });
  const swatch = make("input", { type: "color", ariaLabel: param.name });
  let value = param.default;
  const take = (hex) => {
    const bytes = hex.trim().match(/^#?((?:[0-9a-f]{2}){3,4})$/i)?.[1].match(/../g);
    if (bytes) change(value.map((old, i) => (i < bytes.length ? parseInt(bytes[i], 16) / 255 : old)));
    else announce(`${param.name}: "${hex}" is not a colour; write one as in #FF8000`);
  };
  const show = (color) => {
    value = color;
    const hex = `#${color.map((c) => Math.round(255 * clamp(c, 0, 1)).toString(16).padStart(2, "0")).join("")}`;
    swatch.value = hex.slice(0, 7);
    if (document.activeElement !== text) text.value = hex.toUpperCase();
  };
  swatch.oninput = () => take(swatch.value);
  text.onchange = () => take(text.value);
  text.onkeydown = ({ key }) => {
    if (key === "Enter") text.blur();
  };
  text.onblur = () => show(value);
  return { element: make("div", { className: "bounded" }, text, swatch), show };
}

/** The widgets that go under one another beside a parameter's name. `current()` is its whole value. */
function widgetsFor(param, change, current) {
  if (param.widget === "choice") {
    const element = make("select", { ariaLabel: param.name }, ...param.choices.map((name) => new Option(name)));
    element.onchange = () => change([element.selectedIndex]);
    return [{ element, show: ([index]) => element.selectedIndex === index || (element.selectedIndex = index) }];
  }
  if (param.widget === "checkbox") {
    const element = make("input", { type: "checkbox", ariaLabel: param.name });
    element.onchange = () => change([Number(element.checked)]);
    return [{ element, show: ([on]) => (element.checked = on !== 0) }];
  }
  if (param.widget === "color") return [colorPicker(param, change)];

  const components = param.default.map((_, index) => {
    const changeOne = (number) => change(current().map((old, i) => (i === index ? number : old)));
    const field = fieldFor(param, changeOne);
    const widget = isBounded(param) ? together("bounded", slider(param, changeOne), field) : field;
    return { element: widget.element, show: (value) => widget.show(value[index]) };
  });
  if (isBounded(param)) return param.widget === "pad" ? [...components, pad(param, change)] : components;
  const rows = [];
  while (components.length > 0) rows.push(together("fields", ...components.splice(0, 4)));
  return rows;
}

// For this long after an edit, the server's answers may be to earlier ones, and would pull the widget back.
const echoMs = 300;

function paramRow(param) {
  const { label } = param;
  const element = make("div", { className: "row", title: param.help });
  element.dataset.param = param.name;
  if (param.widget === "button") {
    element.append(make("button", { onclick: () => link.send("set", { name: param.name, value: [1] }) }, label));
    return { element, show() {} };
  }

  let shown = param.default;
  let confirmed = param.default;
  let echoTimer = null;
  const display = (value) => {
    shown = value;
    widgets.forEach((widget) => widget.show(value));
  };
  const change = (value) => {
    link.send("set", { name: param.name, value });
    const rounded = param.whole ? value.map(Math.round) : value;
    display(rounded.map((number) => clamp(number, param.min ?? -Infinity, param.max ?? Infinity)));
    clearTimeout(echoTimer);
    echoTimer = setTimeout(() => {
      echoTimer = null;
      display(confirmed);
    }, echoMs);
  };
  const widgets = widgetsFor(param, change, () => shown);
  element.append(make("span", {}, label), ...widgets.map((widget) => widget.element));
  element.title = `${param.help}\nRight-click to reset.`.trim();
  element.oncontextmenu = (event) => {
    event.preventDefault();
    link.send("default", { name: param.name });
  };
  display(shown);
  const show = (value) => {
    confirmed = value;
    if (echoTimer === null && String(value) !== String(shown)) display(value);
  };
  return { element, show };
}

/** The rows of all the parameters, in their groups. */
class ParamList {
  #element = byId("params");
  #rows = new Map();
  #signature = "";

  /** A reload that leaves the parameters as they were does not disturb a drag, or a closed group. */
  build(params, loaded) {
    const signature = JSON.stringify([params, loaded]);
    if (signature === this.#signature) return;
    this.#signature = signature;
    this.#rows = new Map(params.map((param) => [param.name, paramRow(param)]));
    const rowsOf = (group) => params.filter((p) => p.group === group).map((p) => this.#rows.get(p.name).element);
    const groups = [...new Set(params.map((param) => param.group))].filter((group) => group !== "");
    const fold = (name) => make("details", { open: true }, make("summary", {}, name), make("div", {}, ...rowsOf(name)));
    this.#element.replaceChildren(...rowsOf(""), ...groups.map(fold));
    if (loaded && params.length === 0) this.#element.append(remark("This plugin has no parameters."));
  }

  show(values) {
    for (const [name, value] of Object.entries(values)) {
      this.#rows.get(name)?.show(value);
    }
  }
}

// The page's scripts are joined into one module, in the order that src/web/page.cpp gives.
// Whatever the server sends goes into the page by textContent or by an attribute, never as markup.

const byId = (id) => document.getElementById(id);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const remark = (text) => make("p", { className: "dim" }, text);
const fact = (name, text) => [make("dt", {}, name), make("dd", {}, text)];
const clamp = (number, low, high) => Math.min(Math.max(number, low), high);

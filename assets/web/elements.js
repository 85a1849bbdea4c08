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

let noticeTimer = null;

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** A line that shows over the picture for long enough to read. */
function announce(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), 3000 + 30 * text.length);
}

async function copyText(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    announce(done);
  } catch {
    // Browsers keep the clipboard from pages that are neither on loopback nor encrypted.
    announce(text);
  }
}

// Small helpers for the document and the pointer.

const SVG = "http://www.w3.org/2000/svg";
// A pointer that has moved less than this many pixels has clicked, not dragged.
const CLICK_PIXELS = 6;
const DOUBLE_CLICK_MS = 500;

function element(tag, attributes = {}, parent = null, namespace = null) {
  const node = namespace ? document.createElementNS(namespace, tag) : document.createElement(tag);
  assign(node, attributes);
  parent?.append(node);
  return node;
}

function assign(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
}

const svgElement = (tag, attributes, parent) => element(tag, attributes, parent, SVG);

function button(parent, name, title, onclick) {
  const node = element("button", { type: "button", class: `sl-${name.toLowerCase()}`, title }, parent);
  return Object.assign(node, { textContent: name, onclick });
}

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const travel = (from, to) => Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY);

function nearest(values, wanted) {
  const distances = values.map((value) => Math.abs(value - wanted));
  return distances.indexOf(Math.min(...distances));
}

// Follows the pointer of `start`. It ends with a pointercancel if the browser takes it to scroll.
function drag(node, start, onMove, onEnd) {
  const ended = new AbortController();
  const on = (type, action) => node.addEventListener(
    type, (event) => event.pointerId === start.pointerId && action(event), { signal: ended.signal });
  node.setPointerCapture(start.pointerId);
  on("pointermove", onMove);
  for (const type of ["pointerup", "pointercancel"]) {
    on(type, (event) => {
      ended.abort();
      onEnd(event);
    });
  }
}

// A range input that a scroll across it leaves as it was. The callbacks get its whole number.
function rangeInput(parent, { hold, release, cancel }) {
  const input = element("input", { type: "range", min: 0, step: 1 }, parent);
  let before;
  input.onpointerdown = () => (before = Number(input.value));
  input.oninput = () => hold(Number(input.value));
  input.onchange = input.onpointerup = input.onblur = () => release();
  input.onpointercancel = () => cancel((input.value = before));
  return input;
}

// Text that changes from frame to frame, in a box that keeps its height.
class SteadyText {
  constructor(node) {
    this.node = node;
  }

  // Makes room for the longest of `texts`.
  reserve(texts) {
    this.node.style.minHeight = "";
    let height = 0;
    for (const html of texts.toSorted((a, b) => b.length - a.length).slice(0, 3)) {
      this.show(html);
      height = Math.max(height, this.node.offsetHeight);
    }
    if (height) this.node.style.minHeight = `${height}px`;
  }

  show(html) {
    if (html !== this.html) this.node.innerHTML = this.html = html;
  }
}

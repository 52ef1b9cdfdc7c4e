// The points of a panel that can be moved, added and removed. They follow the hand at once,
// without waiting for Python.

const ARROWS = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -8], ArrowDown: [0, 8] };

// The visible part of one point of a handle, at the origin.
function pointNode({ colour, symbol, size }, look, parent) {
  return svgElement("path", {
    d: `M0,0${SYMBOLS[symbol](look.zoom * size / 2)}`,
    fill: look.colour(colour),
    stroke: look.colour("paper"),
    "stroke-width": look.zoom * size / 8,
  }, parent);
}

// One point, or a set of them with one stop for the Tab key.
class Handle {
  constructor(view) {
    Object.assign(this, { view, chosen: 0 });
    this.node = svgElement("g", { role: "application" }, view.handleLayer);
    this.node.onkeydown = (event) => this.key(event);
    this.node.onkeyup = (event) => ARROWS[event.key] && this.release();
    this.node.addEventListener("focusout", () => this.dragged || this.release());
    // Safari ignores touch-action inside an SVG.
    this.node.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  }

  // Points that the hand has changed are newer than any frame from Python, and stay.
  load(spec) {
    this.spec = spec;
    if (!this.edited) this.points = spec.points.map((point) => [...point]);
    this.active = this.view.player.accepts(spec.name);
    const keys = spec.many ? "Page Up and Page Down choose one, arrows move it, Enter adds, Delete removes" : "drag, or use the arrow keys";
    assign(this.node, { class: `sl-handles${spec.many ? " sl-many" : ""}`, "aria-label": `${spec.label}: ${keys}` });
    this.node.classList.toggle("sl-active", this.active);
    if (this.active) this.node.setAttribute("tabindex", 0);
    else this.node.removeAttribute("tabindex");
    this.paint();
  }

  // Nodes are kept where they can be: a touch ends if the node under it is removed.
  paint() {
    const { node, spec, points } = this;
    const { X, Y, look } = this.view.canvas;
    const style = JSON.stringify([spec.colour, spec.symbol, spec.size, look.dark, look.zoom]);
    if (style !== this.style) node.replaceChildren();
    this.style = style;
    while (node.childElementCount > points.length) node.lastChild.remove();
    while (node.childElementCount < points.length) {
      const id = `sl-handle-${spec.name}${spec.many ? `-${node.childElementCount}` : ""}`;
      const point = svgElement("g", { id, class: "sl-handle" }, node);
      svgElement("circle", { r: look.zoom * (spec.many ? 13 : 17), fill: look.colour(`${spec.colour.split("/")[0]}/0.18`) }, point);
      pointNode(spec, look, point);
    }
    this.chosen = clamp(this.chosen, 0, points.length - 1);
    points.forEach(([x, y], i) => {
      node.children[i].setAttribute("transform", `translate(${X(x)},${Y(y)})`);
      node.children[i].classList.toggle("sl-chosen", i === this.chosen);
    });
  }

  pixelOf(index) {
    const { X, Y } = this.view.canvas;
    return [X(this.points[index][0]), Y(this.points[index][1])];
  }

  gesture(action) {
    this.edited = true;
    return { name: this.spec.name, action, index: this.chosen, point: this.points[this.chosen] };
  }

  moveTo(pixel) {
    this.points[this.chosen] = this.view.pointAt(pixel);
    this.held = this.gesture("move");
    this.paint();
    this.view.player.preview(this.held);
  }

  release() {
    if (this.held) this.view.player.commit(this.held);
    this.held = null;
  }

  add(pixel) {
    if (this.points.length >= this.spec.most) return this.view.say(`At most ${this.spec.most} points`, pixel);
    this.chosen = this.points.push(this.view.pointAt(pixel)) - 1;
    this.view.player.commit(this.gesture("add"));
    this.paint();
  }

  remove() {
    if (this.points.length <= this.spec.least) return this.view.say(`At least ${this.spec.least} points`, this.pixelOf(this.chosen));
    const gesture = this.gesture("remove");
    this.points.splice(this.chosen, 1);
    this.view.player.commit(gesture);
    this.paint();
  }

  // `again` tells that this press is the second of a double click on the point.
  press(start, index, again) {
    this.release();
    this.chosen = index;
    this.dragged = true;
    this.paint();
    const [x, y] = this.pixelOf(index);
    const move = (event) => {
      if (this.held || travel(start, event) > 2) this.moveTo([x + event.clientX - start.clientX, y + event.clientY - start.clientY]);
    };
    drag(this.view.body, start, move, (end) => {
      this.dragged = false;
      const clicked = end.type === "pointerup" && travel(start, end) < CLICK_PIXELS;
      this.release();
      if (clicked) this.view.clicked(end, this);
      if (clicked && again && this.spec.many) this.remove();
    });
  }

  // The next point to the right or left, going round at the ends.
  choose(direction) {
    const order = [...this.points.keys()].sort((a, b) => this.points[a][0] - this.points[b][0]);
    this.chosen = order.at((order.indexOf(this.chosen) + direction) % order.length);
    this.paint();
  }

  key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const beside = ([dx, dy]) => this.pixelOf(this.chosen).map((place, i) => place + (i ? dy : dx));
    const edit = this.spec.many && {
      PageDown: () => this.choose(1),
      PageUp: () => this.choose(-1),
      Enter: () => this.add(beside([16, 0])),
      Delete: () => this.remove(),
      Backspace: () => this.remove(),
    }[event.key];
    if (!edit && !ARROWS[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    if (!edit) return this.moveTo(beside(ARROWS[event.key]));
    this.release();
    edit();
  }
}

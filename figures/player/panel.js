// One panel: a Plotly figure, the layers of marks over it, and the pointer's gestures.

const PLOTLY_CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };

class PanelView {
  constructor(player) {
    this.player = player;
    this.node = element("figure", { class: "sl-panel" });
    this.caption = element("figcaption", {}, this.node);
    this.body = element("div", { class: "sl-body" }, this.node);
    this.plot = element("div", { class: "sl-plot" }, this.body);
    const layer = (name) => svgElement("svg", { class: `sl-layer sl-${name}` }, this.body);
    [this.stillLayer, this.markLayer, this.litLayer, this.handleLayer] = ["still", "marks", "lit", "points"].map(layer);
    this.tip = element("div", { class: "sl-tip", role: "status" }, this.body);
    this.text = new SteadyText(element("div", { class: "sl-text" }, this.body));
    const save = element("span", { class: "sl-save" }, this.node);
    for (const format of ["PNG", "SVG"]) {
      button(save, format, `Download this figure as ${format}`, () => downloadFigure(this, format.toLowerCase()));
    }
    this.handles = new Map();
    this.body.onpointerdown = (event) => this.press(event);
    this.body.onpointermove = (event) => event.buttons || this.pointAtSeries(event);
    this.body.onpointerleave = (event) => event.pointerType === "touch" || this.unlight();
  }

  load(panel, leads) {
    this.panel = panel;
    this.caption.title = this.caption.textContent = panel.title;
    this.node.style.flexGrow = panel.width;
    this.node.style.setProperty("--sl-ticks", panel.figure?.layout.yaxis.tickvals?.length ?? 0);
    this.node.classList.toggle("sl-leads", leads);
    this.node.classList.toggle("sl-is-text", !panel.figure);
    this.node.classList.toggle("sl-scrubs", Boolean(panel.scrub));
    for (const handle of this.handles.values()) handle.edited = false;
    this.tip.textContent = "";
  }

  async render(size) {
    const { panel } = this;
    this.size = size;
    this.shown = panel;
    this.node.classList.remove("sl-previewing", "sl-stale-top");
    if (!panel.figure) return;
    await this.plotFigure(panel.figure);
    this.drawMarks(panel.marks, panel.handles);
  }

  // Plotly is the slow part of drawing, so it is left alone while its figure is the same.
  async plotFigure(figure) {
    const { look, plotly } = this.player;
    const key = JSON.stringify([figure, this.size, look.dark, look.zoom]);
    if (key === this.plotted) return;
    const { data, layout } = look.figure(figure);
    await plotly.react(this.plot, data, { ...layout, ...this.size }, PLOTLY_CONFIG);
    this.plotted = key;
  }

  // One frame from Python while the hand holds something. All its lines, dots and bars are drawn
  // as marks, over the scene's axes.
  async preview(frame) {
    this.shown = frame;
    this.caption.textContent = frame.title;
    if (!frame.figure) return;
    const { data, layout } = this.panel.figure;
    const legend = (traces) => traces.filter((trace) => trace.showlegend).map((trace) => ({ ...trace, x: [null], y: [null] }));
    const held = [...this.handles.values()].some((handle) => handle.edited);
    const following = (held ? [] : frame.follows).map((axis) => [axis, frame.figure.layout[axis]]);
    const same = (...parts) => JSON.stringify(parts[0]) === JSON.stringify(parts[1]);
    if (following.length || !same(legend(data), legend(frame.figure.data))) {
      const kept = data.filter((trace) => !trace.showlegend && !markOf(trace));
      await this.plotFigure({ data: [...kept, ...legend(frame.figure.data)], layout: { ...layout, ...Object.fromEntries(following) } });
    } else if (this.node.matches(".sl-previewing")) await this.plotFigure(this.panel.figure);
    this.node.classList.add("sl-previewing");
    if (!same(layout.xaxis2, frame.figure.layout.xaxis2)) this.node.classList.add("sl-stale-top");
    this.drawMarks([...frame.figure.data.map(markOf).filter(Boolean), ...frame.marks], frame.handles);
  }

  drawMarks(marks, handles) {
    const { xaxis, yaxis } = this.plot._fullLayout;
    this.axes = [xaxis, yaxis];
    this.marks = marks;
    this.stillLayer.replaceChildren();
    this.markLayer.replaceChildren();
    this.canvas = canvasOver(this.plot, this.player.look, this.markLayer);
    marksPainter(marks.filter((mark) => mark.under), this.canvas, this.stillLayer);
    this.paintMarks = marksPainter(marks.filter((mark) => !mark.under), this.canvas, this.markLayer);
    for (const [name, handle] of this.handles) {
      if (handles.some((spec) => spec.name === name)) continue;
      handle.node.remove();
      this.handles.delete(name);
    }
    for (const spec of handles) {
      if (!this.handles.has(spec.name)) this.handles.set(spec.name, new Handle(this));
      this.handles.get(spec.name).load(spec);
    }
    this.node.classList.toggle("sl-clicks", this.player.accepts(this.panel.click));
    this.node.classList.toggle("sl-adds", Boolean(this.growing));
  }

  paint(frame) {
    if (!this.shown.figure) return this.text.show(textAt(this.shown.text, frame));
    this.paintMarks(frame);
    this.light();
  }

  light() {
    if (!this.shown?.figure) return;
    const { lit, frame } = this.player;
    if (lit === null && !this.litLayer.firstChild) return;
    this.litLayer.replaceChildren();
    this.node.classList.toggle("sl-has-lit", lit !== null && paintLit(this.marks, frame, this.canvas, this.litLayer, lit));
  }

  pointAtSeries(event) {
    if (!this.ready) return;
    const pixel = this.pixelOf(event);
    const name = seriesAt(this.marks, this.player.frame, this.canvas, pixel);
    this.player.light(name);
    this.say(name, pixel);
  }

  unlight() {
    this.player.light(null);
    this.say(null);
  }

  // A few words beside a pixel, on the side that has more room.
  say(text, [x, y] = [0, 0]) {
    this.tip.textContent = text;
    if (!text) return;
    const { width } = this.size;
    const side = x < width / 2 ? { left: `${x + 12}px`, right: "" } : { left: "", right: `${width - x + 12}px` };
    Object.assign(this.tip.style, { ...side, top: `${y - 6}px` });
  }

  get ready() {
    return Boolean(this.panel.figure && this.canvas && !this.player.stale);
  }

  // The set of points that a click adds to.
  get growing() {
    return [...this.handles.values()].find((handle) => handle.active && handle.spec.adds);
  }

  pixelOf(event) {
    const box = this.body.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  // The data coordinates of a pixel, held inside the axes.
  pointAt(pixel) {
    return this.axes.map((axis, i) => axis.p2c(clamp(pixel[i] - axis._offset, 0, axis._length)));
  }

  inPlot(event) {
    const inside = (place, i) => place >= this.axes[i]._offset && place <= this.axes[i]._offset + this.axes[i]._length;
    return this.pixelOf(event).every(inside) && !event.target.closest(".legend, .colorbar");
  }

  press(event) {
    if (event.button || !event.isPrimary || !this.panel.figure || !this.canvas) return;
    this.unlight();
    const last = this.lastClick;
    const again = last && event.timeStamp - last.event.timeStamp < DOUBLE_CLICK_MS && travel(last.event, event) < 4 * CLICK_PIXELS;
    if (event.target.closest(".sl-active")) {
      const { handle, index } = this.nearestPoint(this.pixelOf(event));
      handle.press(event, index, again && last.handle === handle && handle.chosen === index);
    } else if (this.node.matches(".sl-clicks, .sl-adds")) {
      if (this.inPlot(event) && !again) this.awaitClick(event);
    } else if (event.pointerType === "touch") this.awaitSwipe(event);
    else if (this.panel.scrub && this.inPlot(event)) this.scrub(event);
  }

  // The areas of close points overlap, and the one on top need not be the one meant.
  nearestPoint([x, y]) {
    const points = [...this.handles.values()].filter((handle) => handle.active).flatMap((handle) =>
      handle.points.map((_, index) => ({ handle, index, pixel: handle.pixelOf(index) })));
    return points[nearest(points.map(({ pixel }) => Math.hypot(pixel[0] - x, pixel[1] - y)), 0)];
  }

  clicked(event, handle = null) {
    this.lastClick = { event, handle };
  }

  awaitClick(start) {
    const pixel = this.pixelOf(start);
    drag(this.body, start, () => {}, (end) => {
      if (end.type !== "pointerup" || travel(start, end) >= CLICK_PIXELS) return;
      this.clicked(end);
      if (this.growing) this.growing.add(pixel);
      else this.player.commit({ name: this.panel.click, action: "click", point: this.pointAt(pixel) });
    });
  }

  // A finger may be starting to scroll. Only a sideways swipe scrubs; a tap names what it touches.
  awaitSwipe(start) {
    const { transport, frame } = this.player;
    let scrubbing = false;
    const move = (event) => {
      const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY].map(Math.abs);
      scrubbing ||= Boolean(this.panel.scrub) && across > 2 * Math.max(CLICK_PIXELS, down);
      if (scrubbing) transport.hold(this.frameAt(event));
    };
    drag(this.body, start, move, (end) => {
      if (end.type === "pointercancel") return scrubbing && transport.cancel(frame);
      if (scrubbing) transport.release();
      else this.pointAtSeries(end);
    });
  }

  scrub(start) {
    const { transport } = this.player;
    const follow = (event) => transport.hold(this.frameAt(event));
    follow(start);
    drag(this.body, start, follow, () => transport.release());
  }

  frameAt(event) {
    return nearest(Array.from(floats(this.panel.scrub), this.canvas.X), this.pixelOf(event)[0]);
  }

  dispose() {
    this.player.plotly.purge(this.plot);
    this.node.remove();
  }
}

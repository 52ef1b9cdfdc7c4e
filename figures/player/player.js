// The player: shows one frame of a scene in all its panels.

const POINTS_HINT = "Drag a point. Click to add one, double-click to remove it.";
const POINTS_KEYS = "Page Up and Page Down choose a point, arrows move it, Enter adds one, Delete removes it.";

class Player {
  // Offline there is no `listener`. Otherwise it tells which gestures it `accepts(name)`, and hears
  // `preview(gesture)` while the hand holds, then `commit(gesture)` or `cancel()`.
  constructor(parent, plotly, listener = null) {
    Object.assign(this, { plotly, listener, frame: 0, lit: null, views: [], sliders: [], rendering: Promise.resolve() });
    this.node = element("div", { class: "sl-player", role: "group", tabindex: -1 }, parent);
    this.node.player = this;
    this.stage = element("div", { class: "sl-stage" }, this.node);
    this.controls = element("div", { class: "sl-controls" }, this.node);
    this.transport = new Transport(this.controls, this);
    this.sliderRow = element("div", { class: "sl-sliders" }, this.controls);
    this.foot = element("div", { class: "sl-foot" }, this.node);
    this.readout = new SteadyText(element("p", { class: "sl-readout" }, this.foot));
    this.presentButton = button(this.foot, "Present", "Fill the screen", () => this.present(!this.presenting));
    const notes = element("div", { class: "sl-notes" }, this.node);
    [this.note, this.hint, this.keys] = ["note", "hint", "keys"].map((name) => element("span", { class: `sl-${name}` }, notes));
    this.keys.textContent = POINTS_KEYS;
    this.node.onkeydown = (event) => (event.key === "Escape" ? this.present(false) : this.transport.key(event));
    for (const type of ["focusin", "focusout"]) {
      this.node.addEventListener(type, () => this.node.classList.toggle("sl-by-keys", Boolean(this.node.querySelector(".sl-many:focus-visible"))));
    }
    this.node.onfullscreenchange = () => document.fullscreenElement || this.present(false);
    this.watchLayout(parent);
  }

  watchLayout(parent) {
    // What stands above the player can arrive or grow after it.
    this.refit = () => requestAnimationFrame(() => {
      if (!this.scene || !this.node.isConnected || this.stale && this.node.clientWidth === this.width) return;
      if (this.fit() !== this.drawn) this.render();
    });
    this.resizes = new ResizeObserver(this.refit);
    for (const node of [this.node, this.stage, parent.closest(".stMainBlockContainer") ?? parent]) this.resizes.observe(node);
    addEventListener("resize", this.refit);
    // The probe inherits the page's text colour through a transition, so a change of theme ends one.
    element("i", { class: "sl-probe" }, this.node).ontransitionend = this.refit;
    // JupyterLab changes its theme with no transition, and says so on the body.
    this.themes = new MutationObserver(this.refit);
    this.themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  }

  load(scene, sliders = []) {
    this.scene = scene;
    this.previewed = this.lit = this.reserved = null;
    this.transport.load(scene.scrubber);
    this.frame = Math.min(this.frame, this.transport.last);
    this.node.ariaLabel = scene.title;
    this.note.textContent = scene.note;
    const home = scene.scrubber ? this.transport.node : this.foot;
    if (this.presentButton.parentNode !== home) home.append(this.presentButton);
    this.loadSliders(sliders);
    this.loadPanels(scene.rows);
    const sets = scene.rows.flat().flatMap((panel) => panel.handles ?? []).filter((spec) => spec.many && this.accepts(spec.name));
    this.hint.textContent = sets.some((spec) => spec.adds) ? POINTS_HINT : "";
    this.node.style.setProperty("--sl-scale", scene.height);
    this.node.ariaBusy = this.stale = true;
    return this.render();
  }

  loadSliders(specs) {
    for (const slider of this.sliders.splice(specs.length)) slider.node.remove();
    specs.forEach((spec, i) => (this.sliders[i] ??= new Slider(this.sliderRow, this)).load(spec));
  }

  // Panels are reused from scene to scene, so that Plotly updates in place and nothing flashes.
  loadPanels(rows) {
    if (shapeOf(rows) !== this.shape) {
      this.shape = shapeOf(rows);
      for (const view of this.views) view.dispose();
      this.stage.replaceChildren();
      this.views = rows.flatMap((row) => {
        // A row of text alone is a strip as tall as its text; the rows with figures share the rest.
        const parent = element("div", { class: row.some((panel) => panel.figure) ? "sl-row" : "sl-row sl-strip" }, this.stage);
        const views = row.map(() => new PanelView(this));
        parent.append(...views.map((view) => view.node));
        return views;
      });
    }
    this.node.style.setProperty("--sl-strips", this.stage.querySelectorAll(".sl-strip").length);
    rows.forEach((row, i) => this.stage.children[i].classList.toggle("sl-untitled", !row.some((panel) => panel.title)));
    const leading = Math.max(0, rows.flat().findIndex((panel) => panel.leads));
    rows.flat().forEach((panel, i) => this.views[i].load(panel, i === leading));
  }

  // Sizes the player to the window. Returns a key that changes when the figures must be redrawn.
  fit() {
    const { node, scene } = this;
    this.width = node.clientWidth;
    this.zoom = node.closest(".sl-inline") && !this.presenting ? 1 : zoomFor(this.width);
    node.style.setProperty("--sl-zoom", this.zoom);
    if (this.reserved !== `${this.width},${this.zoom}`) {
      this.reserved = `${this.width},${this.zoom}`;
      for (const { panel, text } of this.views) if (!panel.figure) text.reserve(panel.text.rows);
      this.readout.reserve(this.presenting ? scene.readout.rows : []);
      this.drawn = null;
    }
    let above = node.getBoundingClientRect().top;
    for (let parent = node; parent; parent = parent.parentElement) above += parent.scrollTop;
    if (above < 0.6 * innerHeight && !this.presenting) node.style.setProperty("--sl-above", `${Math.round(above)}px`);
    node.style.setProperty("--sl-controls", `${this.controls.offsetHeight}px`);
    this.sizes = this.views.map(({ body }) => ({ width: body.clientWidth, height: body.clientHeight }));
    this.dark = isLight(getComputedStyle(node).color);
    return JSON.stringify([this.zoom, this.dark, this.sizes.filter((_, i) => this.views[i].panel.figure)]);
  }

  // Drawing waits for Plotly, so drawings take turns.
  inTurn(draw) {
    return (this.rendering = this.rendering.then(draw).catch(console.error));
  }

  render() {
    return this.inTurn(async () => {
      const { scene } = this;
      if (!scene || !(this.width = this.node.clientWidth)) return;
      this.drawn = this.fit();
      this.renewLook();
      await Promise.all(this.views.map((view, i) => view.render(this.sizes[i])));
      if (scene !== this.scene) return;
      if (this.stale) this.node.ariaBusy = this.stale = false;
      await this.drawPreview();
      this.refit();
    });
  }

  renewLook() {
    const { dark, scene: { palette, font } } = this;
    if (dark !== this.look?.dark) {
      for (const name in palette) this.node.style.setProperty(`--sl-${name}`, palette[name][Number(dark)]);
      this.node.style.colorScheme = dark ? "dark" : "light";
    }
    this.look = new Look(palette, dark, this.zoom, font);
  }

  show(frame) {
    this.frame = clamp(frame, 0, this.transport.last);
    if (this.stale) return;
    for (const view of this.views) view.paint(this.frame);
    const { readout, scrubber } = this.previewed ?? this.scene;
    this.readout.show(textAt(readout, this.frame));
    this.node.dataset.frame = this.frame;
    if (scrubber) this.transport.show(this.frame, textAt(scrubber.texts, this.frame));
  }

  // One frame from Python, which stands in for the scene until the next is loaded.
  showPreview(frame) {
    const { scene } = this;
    return this.inTurn(async () => {
      if (scene !== this.scene || this.stale || shapeOf(frame.rows) !== this.shape) return;
      this.previewed = frame;
      await this.drawPreview();
      this.node.dataset.previews = Number(this.node.dataset.previews ?? 0) + 1;
    });
  }

  async drawPreview() {
    await Promise.all(this.previewed?.rows.flat().map((panel, i) => this.views[i].preview(panel)) ?? []);
    this.show(this.frame);
  }

  accepts(name) {
    return Boolean(this.listener?.accepts(name));
  }

  preview(gesture) {
    this.transport.rest();
    this.listener.preview(gesture);
  }

  commit(gesture) {
    this.transport.rest();
    this.node.ariaBusy = true;
    this.listener.commit(gesture);
  }

  // Lights the series of this name in every panel; null lights none.
  light(name) {
    if (name === this.lit) return;
    this.lit = name;
    for (const view of this.views) if (view.ready) view.light();
    if (name === null) for (const view of this.views) view.say(null);
  }

  play() {
    this.transport.play();
  }

  // Plays once, from the start up to the present frame.
  async autoplay() {
    await this.rendering;
    if (this.scene?.scrubber && !matchMedia("(prefers-reduced-motion)").matches) this.transport.play(this.frame);
  }

  // Pauses. The promise is kept once the page has heard of the frame on screen.
  async rest() {
    this.transport.rest();
    await this.listener?.settled();
  }

  // Where a browser or an embedding page allows no full screen, the player fills the window.
  present(on) {
    if (on === Boolean(this.presenting)) return;
    this.presenting = on;
    this.reserved = null;
    this.node.classList.toggle("sl-presenting", on);
    this.presentButton.textContent = on ? "Exit" : "Present";
    this.node.focus({ preventScroll: true });
    if (on && document.fullscreenEnabled) this.node.requestFullscreen().catch(() => {});
    if (!on && document.fullscreenElement) document.exitFullscreen();
    this.refit();
  }

  dispose() {
    this.transport.abandon();
    this.resizes.disconnect();
    this.themes.disconnect();
    removeEventListener("resize", this.refit);
    for (const view of this.views) view.dispose();
    this.views = [];
    this.scene = null;
    this.node.remove();
  }
}

const shapeOf = (rows) => rows.map((row) => row.map((panel) => (panel.figure ? "f" : "t")).join("")).join();

// Starts a player for each scene that `embedded` in standalone.py has put under `root`.
function mountAll(root, plotly) {
  for (const holder of root.querySelectorAll("[data-start]")) {
    if (holder.player) continue;
    holder.player = new Player(holder, plotly);
    holder.player.load(JSON.parse(holder.querySelector("script").textContent));
    holder.player.show(Number(holder.dataset.start));
    if ("autoplay" in holder.dataset) holder.player.autoplay();
  }
}

// Back, Play, Step and the scrubber: everything that moves between a scene's frames.

const SPEEDS = [0.25, 0.5, 1, 2, 4];
// Steps in quick succession are reported once.
const SETTLE_MS = 120;

class Transport {
  constructor(parent, player) {
    this.player = player;
    this.node = element("div", { class: "sl-transport" }, parent);
    button(this.node, "Back", "Left arrow", () => this.step(-1));
    this.toggle = button(this.node, "Play", "Space", () => (this.playing ? this.pause() : this.play()));
    button(this.node, "Step", "Right arrow", () => this.step(1));
    this.stride = element("select", { "aria-label": "Size of a step" }, this.node);
    const scrubber = element("div", { class: "sl-scrubber" }, this.node);
    this.range = rangeInput(scrubber, {
      hold: (frame) => this.hold(frame),
      release: () => this.release(),
      cancel: (frame) => this.cancel(frame),
    });
    this.value = element("span", { class: "sl-value" }, scrubber);
    this.speed = element("select", { "aria-label": "Speed" }, this.node);
    for (const speed of SPEEDS) this.speed.add(new Option(`${speed}×`, speed, false, speed === 1));
  }

  load(scrubber) {
    this.scrubber = scrubber;
    this.last = scrubber ? scrubber.values.length - 1 : 0;
    this.node.hidden = !scrubber;
    if (!scrubber) return this.abandon();
    assign(this.range, { max: this.last, "aria-label": scrubber.label });
    const strides = Object.keys(scrubber.strides);
    if (strides.join() !== this.strides) {
      this.stride.replaceChildren(...strides.map((name) => new Option(`by ${name}`, name)));
    }
    this.strides = strides.join();
    this.stride.hidden = !strides.length;
  }

  show(frame, text) {
    this.range.value = frame;
    this.range.ariaValueText = this.value.textContent = text;
  }

  // True while the user is moving the picture and has not yet been heard.
  get busy() {
    return Boolean(this.playing || this.held || this.settling);
  }

  hold(frame) {
    this.abandon();
    this.held = true;
    this.player.show(frame);
  }

  release() {
    if (!this.held) return;
    this.held = false;
    this.settling = setTimeout(() => this.rest(), SETTLE_MS);
  }

  cancel(frame) {
    this.abandon();
    this.player.show(frame);
  }

  // Stop here, and tell the page so at once.
  rest() {
    if (!this.busy) return;
    this.abandon();
    const point = [this.scrubber.values[this.player.frame], 0];
    this.player.listener?.commit({ name: "", action: "scrub", point });
  }

  // Stop, and tell nobody.
  abandon() {
    if (this.playing) this.toggle.textContent = "Play";
    cancelAnimationFrame(this.playing);
    clearTimeout(this.settling);
    this.playing = this.settling = this.held = null;
  }

  jump(frame) {
    this.hold(frame);
    this.release();
  }

  neighbour(frame, direction) {
    const stops = this.scrubber.strides[this.stride.value];
    if (!stops) return frame + direction;
    return direction > 0
      ? (stops.find((stop) => stop > frame) ?? this.last)
      : (stops.findLast((stop) => stop < frame) ?? 0);
  }

  step(direction) {
    this.jump(this.neighbour(this.player.frame, direction));
  }

  // With `until`, plays from the start to that frame, where the page already stands.
  play(until = null) {
    const { player } = this;
    this.abandon();
    if (until !== null || player.frame === this.last) player.show(0);
    this.toggle.textContent = "Pause";
    let [before, due] = [performance.now(), 1];
    const tick = (now) => {
      // After a stall, such as a hidden tab, carry on from here instead of catching up.
      due += clamp(now - before, 0, 200) / 1000 * this.scrubber.rate * this.speed.value;
      before = now;
      let { frame } = player;
      for (; due >= 1; due--) frame = this.neighbour(frame, 1);
      if (until !== null && frame >= until) return this.cancel(until);
      if (frame !== player.frame) player.show(frame);
      if (player.frame === this.last) this.rest();
      else this.playing = requestAnimationFrame(tick);
    };
    this.playing = requestAnimationFrame(tick);
  }

  pause() {
    this.jump(this.player.frame);
  }

  key(event) {
    const { target } = event;
    const native = target.matches("select, .sl-slider input") || (target.matches("button") && event.key === " ");
    if (native || !this.scrubber || event.altKey || event.ctrlKey || event.metaKey) return;
    const action = {
      " ": () => this.toggle.click(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.jump(0),
      End: () => this.jump(this.last),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

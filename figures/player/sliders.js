// A lesson's sliders. The picture follows while one is held.

class Slider {
  constructor(parent, player) {
    this.node = element("label", { class: "sl-slider" }, parent);
    this.label = element("span", {}, this.node);
    this.input = rangeInput(this.node, {
      hold: (index) => {
        this.say(index);
        this.held = { name: this.spec.name, action: "slide", point: [this.spec.values[index], 0] };
        player.preview(this.held);
      },
      release: () => {
        if (this.held) player.commit(this.held);
        this.held = null;
      },
      cancel: (index) => {
        this.say(index);
        if (this.held) player.listener.cancel();
        this.held = null;
      },
    });
    this.value = element("span", { class: "sl-slider-value", "aria-hidden": true }, this.node);
  }

  load(spec) {
    this.spec = spec;
    this.label.textContent = spec.label;
    this.value.style.width = `${Math.max(...spec.texts.map((text) => text.length))}ch`;
    assign(this.input, { max: spec.values.length - 1, "aria-label": spec.label });
    this.say((this.input.value = spec.index));
  }

  say(index) {
    this.input.ariaValueText = this.value.textContent = this.spec.texts[index];
  }
}

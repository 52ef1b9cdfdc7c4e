// Carries scenes from Streamlit to the player, and gestures back.

// Controls that change a setting. Save and Share, in the toolbar, take the frame as it is.
const SETTINGS = ".stButtonGroup, .stButton, .stSlider, .stSelectbox, .stNumberInput, .stTextInput, .stCheckbox, .stRadio";
const SAVE = ".st-key-save button";

// The player's listener. Streamlit may skip a message when another follows closely, so each message
// holds every gesture that Python has not yet heard.
export class Connection {
  constructor(parent, plotly, root) {
    Object.assign(this, { root, unheard: [], held: null, time: 0, waiting: [], closed: new AbortController() });
    this.player = new Player(parent, plotly, this);
    for (const type of ["pointerdown", "keydown"]) {
      addEventListener(type, (event) => this.yieldTo(event), { capture: true, signal: this.closed.signal });
    }
    addEventListener("click", (event) => this.beforeSave(event), { capture: true, signal: this.closed.signal });
  }

  // Python makes the file, so it must first hear of the frame on screen and renew the button.
  async beforeSave(event) {
    if (!event.target.closest?.(SAVE) || !(this.player.transport.busy || this.unheard.length)) return;
    event.stopImmediatePropagation();
    await this.player.rest();
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector('[data-test-script-state="notRunning"]'));
    document.querySelector(SAVE)?.click();
  }

  // Another control ends Play, so that the end of Play cannot overwrite what it chooses.
  yieldTo({ target, key }) {
    if (!this.player.transport.playing || key === "Tab") return;
    if (target.closest?.(SETTINGS) && !target.closest(".st-key-toolbar")) this.player.transport.cancel(this.data.frame);
  }

  accepts(name) {
    return this.data.gestures.includes(name);
  }

  preview(gesture) {
    this.held = gesture;
    this.touched = true;
    this.askForFrame();
  }

  commit(gesture) {
    this.time = Math.max(Date.now(), this.time + 1);
    if (gesture.action === "scrub" && this.unheard.at(-1)?.action === "scrub") this.unheard.pop();
    this.unheard.push({ ...gesture, time: this.time });
    express.acted = -Infinity; // The player has drawn this already.
    this.component.setStateValue("gestures", [...this.unheard]);
    if (gesture.action === "scrub") return;
    this.touched = true;
    // A gesture that was held has been asked for already.
    if (!this.held) this.askForFrame();
    this.held = null;
  }

  cancel() {
    this.held = null;
    this.update(this.component);
  }

  settled() {
    return this.unheard.length ? new Promise((done) => this.waiting.push(done)) : null;
  }

  // One request at a time, for the newest state of the hand; the states between are dropped.
  async askForFrame() {
    this.wanted = Boolean(this.data.live);
    if (this.asking) return;
    this.asking = true;
    while (this.wanted) {
      this.wanted = false;
      const { scene } = this.player;
      const frame = await this.fetchFrame().catch(() => null);
      // Not awaited: Python works on the next frame while this one is drawn.
      if (frame && scene === this.player.scene) this.player.showPreview(frame);
    }
    this.asking = false;
  }

  async fetchFrame() {
    const { live } = this.data;
    const held = this.held ? [{ ...this.held, time: Math.max(Date.now(), this.time + 1) }] : [];
    const response = await fetch(`${this.root}/${live.address}`, {
      method: "POST",
      body: JSON.stringify({ secret: live.secret, gestures: [...this.unheard, ...held] }),
      signal: AbortSignal.timeout(5000),
    });
    return response.status === 200 ? response.json() : null;
  }

  update(component) {
    const [{ player }, { data }, old] = [this, component, this.data];
    Object.assign(this, { component, data });
    express.connections.add(this);
    this.unheard = this.unheard.filter(({ time }) => time > data.heard);
    if (!this.unheard.length) for (const done of this.waiting.splice(0)) done();
    // The hand has gone on since Python drew this, and another scene will follow.
    if (this.held || this.unheard.some(({ action }) => action !== "scrub")) return;
    const chosenElsewhere = old && old.heard === data.heard && (old.id !== data.id || old.frame !== data.frame);
    if (chosenElsewhere && player.transport.playing) player.transport.abandon();
    const before = player.scene?.scrubber?.values[player.frame];
    const loaded = JSON.stringify([data.id, data.gestures, data.sliders]);
    if (loaded !== this.loaded || this.touched) player.load(JSON.parse(data.scene), data.sliders);
    Object.assign(this, { loaded, touched: false, wanted: false });
    const userLeads = (player.transport.busy || this.unheard.length) && before !== undefined;
    const { scrubber } = player.scene;
    player.show(userLeads && scrubber ? nearest(scrubber.values, before) : data.frame);
    if (data.autoplay && !old) player.autoplay();
  }

  dispose() {
    this.closed.abort();
    express.connections.delete(this);
    this.wanted = false;
    this.player.dispose();
  }
}

// Draws a new picture ahead of the rest of its rerun. express.py is the other end, and says why.

const LONGEST_WAIT_MS = 300; // so that progress still shows
const MARK = "shrinklab-picture";

class Express {
  constructor() {
    Object.assign(this, { connections: new Set(), acted: -Infinity, release: null });
    const note = ({ target }) => (this.acted = target.closest?.(".sl-player, a") ? -Infinity : performance.now());
    for (const type of ["pointerup", "keydown", "keyup"]) addEventListener(type, note, true);
    // Streamlit does not share its socket, so it is met when it sends.
    const [express, { send }, hear] = [this, WebSocket.prototype, (event) => this.hear(event)];
    WebSocket.prototype.send = function (message) {
      if (express.isWanted && this.url.endsWith("/_stcore/stream")) {
        this.addEventListener("message", hear);
        express.hold((text) => this.readyState === WebSocket.OPEN && send.call(this, text));
      }
      send.call(this, message);
    };
  }

  get isWanted() {
    return this.connections.size && !this.release && performance.now() - this.acted < LONGEST_WAIT_MS;
  }

  hold(tell) {
    tell("hold");
    const release = (this.release = () => {
      if (this.release !== release) return;
      clearTimeout(timer);
      this.release = null;
      tell("release");
    });
    const timer = setTimeout(release, LONGEST_WAIT_MS);
  }

  async hear({ data: bytes }) {
    const { release } = this;
    // Every other message starts with a hash that Streamlit made.
    if (!release || !new TextDecoder().decode(bytes.slice(0, 30)).includes(MARK)) return;
    const text = new TextDecoder().decode(bytes);
    const data = JSON.parse(text.slice(text.indexOf(MARK) + MARK.length, text.lastIndexOf("}") + 1));
    const connection = [...this.connections].find((each) => each.data.name === data.name && each.data.page === data.page);
    // Save waits until Streamlit itself confirms a gesture.
    if (!connection || connection.unheard.length) return release();
    connection.update({ ...connection.component, data });
    await connection.player.rendering;
    requestAnimationFrame(() => setTimeout(release));
  }
}

const express = new Express();


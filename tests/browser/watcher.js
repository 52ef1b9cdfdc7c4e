// Runs before the app, and keeps count of all that is under way: reruns, requests and short timers.
(() => {
  const SHORT_MS = 500; // Widgets and the player wait less than this before they send a change.
  const [RERUN, NEW_SESSION, FINISHED, FOR_RERUN] = [11, 4, 6, 2]; // From Streamlit's protocol.
  const { setTimeout, clearTimeout, fetch, WebSocket } = window;
  const timers = new Set();
  let [script, requests, depth] = ["idle", 0, 0];

  // The top-level fields of a protocol buffer: a number's value, or a message's length.
  function fields(bytes) {
    let at = 0;
    const varint = () => {
      let [value, scale] = [0, 1];
      do [value, scale] = [value + (bytes[at] & 127) * scale, scale * 128];
      while (bytes[at++] & 128);
      return value;
    };
    const found = {};
    while (at < bytes.length) {
      const [tag, value] = [varint(), varint()];
      found[tag >> 3] = value;
      if ((tag & 7) === 2) at += value;
    }
    return found;
  }

  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      watcher.socket = this;
      this.addEventListener("message", ({ data }) => {
        const message = fields(new Uint8Array(data));
        if (NEW_SESSION in message) script = "running";
        const ended = FINISHED in message && message[FINISHED] !== FOR_RERUN;
        if (ended && script === "running") script = "idle";
      });
    }

    send(bytes) {
      if (RERUN in fields(bytes)) script = "asked";
      super.send(bytes);
    }
  };

  window.setTimeout = (callback, delay = 0, ...rest) => {
    const level = depth + 1;
    const id = setTimeout(() => {
      timers.delete(id);
      depth = level;
      try {
        callback(...rest);
      } finally {
        depth = 0;
      }
    }, delay);
    // A timer that keeps setting itself again is a clock, and never ends.
    if (delay <= SHORT_MS && level <= 3) timers.add(id);
    return id;
  };
  window.clearTimeout = (id) => (timers.delete(id), clearTimeout(id));

  window.fetch = (...given) => (requests++, fetch(...given).finally(() => requests--));
  const { send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.send = function (...given) {
    requests++;
    this.addEventListener("loadend", () => requests--);
    send.apply(this, given);
  };

  const all = (selector) => [...document.querySelectorAll(selector)];
  const waitingFor = () =>
    Object.entries({
      script: script !== "idle" || !all('[data-test-script-state="notRunning"]').length,
      page: !all(".st-key-page").length || all('[data-testid="stSkeleton"]').length,
      tab: all(".st-key-tab").length && !window.shrinklabTab,
      players: all('[class*="st-key-player-"]').some(
        (node) => !node.querySelector('.sl-player[aria-busy="false"]'),
      ),
      requests,
      timers: timers.size,
    }).flatMap(([name, busy]) => (busy ? [name] : []));

  window.watcher = {
    // One thing sets off the next within a frame or two, so several quiet frames mean the end.
    async settled(limit) {
      const end = performance.now() + limit;
      for (let quiet = 0; quiet < 4; ) {
        await new Promise(requestAnimationFrame);
        const busy = waitingFor();
        quiet = busy.length ? 0 : quiet + 1;
        if (busy.length && performance.now() > end) throw Error(`Still waiting for ${busy}`);
        if (busy.length) await new Promise((done) => setTimeout(done, 30));
      }
    },
    visit(url) {
      history.replaceState({}, "", url);
      dispatchEvent(new PopStateEvent("popstate"));
    },
    travel: (steps) =>
      new Promise((done) => {
        addEventListener("popstate", () => done(), { once: true });
        history.go(steps);
      }),
  };
})();

// Connects the player to Streamlit, which calls this module's default export on every rerun.

function loadPlotly(url) {
  return (window.shrinklabPlotly ??= new Promise((onload, onerror) =>
    Object.assign(element("script", { src: url }, document.head), { onload, onerror }))
    .then(() => window.Plotly)
    .catch((error) => {
      window.shrinklabPlotly = null;
      throw error;
    }));
}

function appRoot(page) {
  const path = location.pathname.replace(/\/$/, "");
  return path.endsWith(`/${page}`) ? path.slice(0, -page.length - 1) : path;
}

function update(mount, plotly) {
  const { data, parentElement } = mount.component;
  if (!parentElement.isConnected) return;
  const send = (name, message) => {
    mount.sent = Date.now();
    mount.component.setStateValue(name, { ...message, time: mount.sent });
  };
  const player = (mount.player ??= new Player(parentElement, plotly, {
    position: (frame) => send("position", { value: player.scene.scrubber.values[frame] }),
    gesture: (name, point) => send("gesture", { name, point }),
  }));
  const before = player.scene?.scrubber?.values[player.frame];
  if (mount.id !== data.id) {
    mount.id = data.id;
    player.load(JSON.parse(data.scene));
  }
  // Python's frame is out of date while the user is still moving, or has moved again since.
  const userLeads = (player.busy || data.heard < mount.sent) && before !== undefined;
  const { scrubber } = player.scene;
  player.show(userLeads && scrubber ? nearest(scrubber.values, before) : data.frame);
}

export default function (component) {
  const { data, parentElement } = component;
  const mount = (parentElement.shrinklab ??= { sent: 0 });
  mount.component = component;
  loadPlotly(`${appRoot(data.page)}/${data.plotly}`).then(
    (plotly) => update(mount, plotly),
    () => (parentElement.textContent = "The picture could not be loaded. Reload the page."),
  );
  return () => setTimeout(() => {
    if (parentElement.isConnected) return;
    mount.player?.dispose();
    parentElement.shrinklab = null;
  });
}

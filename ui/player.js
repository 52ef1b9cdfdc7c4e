// Streamlit sends this module with every rerun and calls its default export. So it only fetches
// the player, which a browser keeps.

function appRoot(page) {
  const path = location.pathname.replace(/\/$/, "");
  return path.endsWith(`/${page}`) ? path.slice(0, -page.length - 1) : path;
}

function fetched(tag, properties) {
  return new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })));
}

function loadPlayer(root, files) {
  const address = (name) => `${location.origin}${root}/${files[name]}`;
  return (window.shrinklabPlayer ??= Promise.all([
    import(address("script")),
    fetched("script", { src: address("plotly") }),
    fetched("link", { rel: "stylesheet", href: address("style") }),
  ]).catch((error) => {
    window.shrinklabPlayer = null;
    throw error;
  }));
}

export default function (component) {
  const { data, parentElement } = component;
  const mount = (parentElement.shrinklab ??= {});
  const root = appRoot(data.page);
  if (!data.scene) return void loadPlayer(root, data.files).catch(() => {});
  mount.component = component;
  loadPlayer(root, data.files).then(
    ([{ Connection }]) => {
      if (!parentElement.isConnected) return;
      (mount.connection ??= new Connection(parentElement, window.Plotly, root)).update(mount.component);
    },
    () => (parentElement.textContent = "The picture could not be loaded. Reload the page."),
  );
  return () => setTimeout(() => {
    if (parentElement.isConnected) return;
    mount.connection?.dispose();
    parentElement.shrinklab = null;
  });
}

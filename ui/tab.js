// What concerns the whole browser tab. Streamlit calls the default export on every rerun.

const byTestId = (id) => `[data-testid="${id}"]`;

// Streamlit adds an entry for each change of address, and a change of page is two of them.
// An embed's entries would land in its host's history.
function addOneEntryAnAction(embedded) {
  const push = history.pushState.bind(history);
  let acted = false;
  for (const type of ["pointerup", "click", "keydown", "change", "drop"]) {
    addEventListener(type, () => (acted = !embedded), true);
  }
  addEventListener("popstate", () => (acted = false));
  history.pushState = (...entry) => {
    if (acted) push(...entry);
    else history.replaceState(...entry);
    acted = false;
  };
}

// On a phone the menu is in the sidebar, which covers the page that was chosen.
function closeMenuOnChoice() {
  addEventListener("click", ({ target }) => {
    if (!target.closest?.(byTestId("stSidebarNavLink"))) return;
    document.querySelector(`${byTestId("stSidebarCollapseButton")} button`)?.click();
  });
}

// Streamlit reconnects without a rerun, and so without noticing that the session has ended.
function rerunOnReconnection(tab) {
  const app = document.querySelector(byTestId("stApp"));
  let lost;
  new MutationObserver(() => {
    if (app.dataset.testConnectionState !== "CONNECTED") lost ??= tab.component.data.session;
    else if (lost) {
      tab.component.setTriggerValue("resumed", lost);
      lost = undefined;
    }
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

// Inside another site's page the browser withholds the cookie that an upload must carry.
function canUpload() {
  try {
    return Boolean(top.location.href);
  } catch {
    return document.cookie.includes("_streamlit_xsrf=");
  }
}

export default function (component) {
  const first = !window.shrinklabTab;
  const tab = Object.assign((window.shrinklabTab ??= {}), { component });
  if (first) {
    addOneEntryAnAction(component.data.embedded);
    closeMenuOnChoice();
    rerunOnReconnection(tab);
    document.documentElement.classList.toggle("sl-no-uploads", !canUpload());
  }
  component.parentElement.querySelector("a").href = publicAddress(component.data.query);
}

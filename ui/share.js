// The Share button: copies the link to this view, and shows it beside the code to embed it.

const EMBED_WIDTH = 1060; // What a page has on a laptop. Below it, panels start to stack.

// A picture fits itself to the embed, down to its sentence. What stands below that adds its height.
function embedHeight() {
  const bottom = (selector) =>
    Math.max(...[...document.querySelectorAll(selector)].map((n) => n.getBoundingClientRect().bottom));
  const sentence = document.querySelector(".sl-readout")?.getBoundingClientRect().bottom;
  const needed = sentence
    ? 600 + bottom(".sl-player, .st-key-page .stDataFrame") - sentence
    : 80 + bottom(".st-key-page") - bottom(".st-key-heading, .st-key-notices");
  return 20 * Math.ceil(Math.min(Math.max(needed, 620), 1600) / 20);
}

export default function ({ data, parentElement }) {
  const find = (selector) => parentElement.querySelector(selector);
  const fill = () => {
    find(".link").value = publicAddress(data.query);
    find(".embed").value =
      `<iframe src="${publicAddress(data.query, "embed=true")}" ` +
      `width="${EMBED_WIDTH}" height="${embedHeight()}" allow="fullscreen"></iframe>`;
  };
  const copy = async () => {
    find(".link").select();
    // The clipboard is closed to pages on plain HTTP; the link is selected for those.
    const copied = await navigator.clipboard?.writeText(find(".link").value).then(() => true, () => false);
    find(".status").textContent = copied ? "Link copied" : "Copy this link";
  };
  const box = find("[popover]");
  fill();
  find(".reveals").textContent = data.reveals;
  find(".embed").onfocus = (event) => event.target.select();
  // A setting changed just before the click arrives just after it.
  if (box.matches(":popover-open") && box.query !== data.query) copy();
  box.query = data.query;
  box.ontoggle = (event) => {
    if (event.newState !== "open") return;
    // Python hears of a frame only when its player rests.
    for (const node of document.querySelectorAll(".sl-player")) node.player.rest();
    fill();
    copy();
  };
}

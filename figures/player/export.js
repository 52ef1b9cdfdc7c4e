// A panel as a file for print: on white, with whole names, and the same on every screen.

const PRINT = { width: 672, height: 420, header: 30, font: "Arial, Helvetica, sans-serif", dpi: 300 };
const CSS_DPI = 96;

async function downloadFigure(view, format) {
  const { scene, frame, plotly } = view.player;
  const { panel } = view;
  const moving = scene.scrubber && panel.marks.some(moves);
  const words = [panel.title || scene.title, moving ? textAt(scene.scrubber.texts, frame) : ""];
  const picture = await printed(panel, frame, new Look(scene.palette, false, 1, PRINT.font), plotly, words);
  const svg = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "svg" ? svg : await rasterised(svg));
  element("a", { href, download: `${fileName(scene.title, ...words)}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function fileName(...parts) {
  const text = [...new Set(parts)].join(" ").toLowerCase().replaceAll("λ", "lambda").replace(/−(?=\d)/g, "minus ");
  const words = text.normalize("NFKC").match(/[\p{L}\p{N}]+(\.\d+)?/gu) ?? ["figure"];
  return words.filter((word, i) => word !== words[i - 1]).join("-").slice(0, 120);
}

async function printed(panel, frame, look, plotly, words) {
  const whole = new Map(Object.entries(panel.whole));
  const spelled = (label) => whole.get(label) ?? label;
  const { data, layout } = look.figure(panel.figure);
  spellFigure(data, layout, spelled);
  sizeForNames(layout);
  const plot = element("div", { style: "position:fixed;left:-9999px;top:0" }, document.body);
  try {
    const draw = async () => {
      await plotly.newPlot(plot, data, layout, { ...PLOTLY_CONFIG, staticPlot: true });
      const layer = svgElement("svg", { width: layout.width, height: layout.height }, plot);
      const canvas = { ...canvasOver(plot, look, layer), left: -Infinity, right: Infinity, spelled };
      marksPainter(panel.marks.toSorted((a, b) => Boolean(b.under) - Boolean(a.under)), canvas, layer)(frame);
      for (const handle of panel.handles) {
        for (const [x, y] of handle.points) assign(pointNode(handle, look, layer), { transform: `translate(${canvas.X(x)},${canvas.Y(y)})` });
      }
      return layer;
    };
    let layer = await draw();
    if (widenForLabels(layout, plot._fullLayout, layer)) {
      layer.remove();
      layer = await draw();
    }
    // Unlike toImage, this keeps the layout that the marks were placed on.
    const picture = new DOMParser().parseFromString(plotly.Snapshot.toSVG(plot), "image/svg+xml").documentElement;
    picture.append(...layer.children);
    return portable(framed(picture, layout, look, words));
  } finally {
    plotly.purge(plot);
    plot.remove();
  }
}

const plain = (html) => new DOMParser().parseFromString(html, "text/html").body.textContent;
const escaped = (text) => Object.assign(element("i"), { textContent: text }).innerHTML;

function spellFigure(data, { xaxis, yaxis }, spelled) {
  const spell = (html) => escaped(spelled(plain(html)));
  for (const trace of data) trace.name &&= spell(trace.name);
  for (const { title } of [xaxis, yaxis]) title.text &&= spell(title.text);
  yaxis.ticktext &&= yaxis.ticktext.map(spell);
}

function sizeForNames(layout) {
  const { yaxis, margin } = layout;
  const names = yaxis.ticktext?.map(plain) ?? [];
  const widest = Math.max(0, ...names.map((name) => textWidth(name, yaxis.tickfont.size, PRINT.font)));
  const extra = yaxis.visible === false ? 0 : Math.max(0, Math.ceil(widest) + (yaxis.title.text ? 36 : 14) - margin.l);
  margin.l += extra;
  Object.assign(layout, { width: PRINT.width + extra, height: Math.max(PRINT.height, 90 + 17 * names.length) });
}

// Lengthens the x axis, at its present scale, until it holds every label. False if it does already.
function widenForLabels(layout, { xaxis, width }, layer) {
  const boxes = [...layer.querySelectorAll("text")].filter((text) => text.textContent).map((text) => text.getBBox());
  const left = Math.ceil(Math.max(0, ...boxes.map((box) => xaxis._offset + 4 - box.x)));
  const right = Math.ceil(Math.max(0, ...boxes.map((box) => box.x + box.width + 4 - width)));
  const [first, last] = xaxis.range;
  const pixel = (last - first) / xaxis._length;
  for (const axis of [layout.xaxis, layout.xaxis2]) if (axis) axis.range = [first - left * pixel, last + right * pixel];
  layout.width += left + right;
  return left + right > 0;
}

// Adds the white ground, and above the plot its title and where the scrubber stood.
function framed(picture, layout, look, [title, position]) {
  const headerWidth = 1.1 * textWidth(title, 14, look.font) + textWidth(position, 13, look.font) + 40;
  const [width, height] = [Math.ceil(Math.max(layout.width, headerWidth)), layout.height + PRINT.header];
  const svg = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": look.font });
  svgElement("title", {}, svg).textContent = title;
  svgElement("rect", { width, height, fill: "#ffffff" }, svg);
  const line = { y: 19, fill: look.colour("ink") };
  svgElement("text", { ...line, x: 8, "font-size": 14, "font-weight": "bold" }, svg).textContent = title;
  svgElement("text", { ...line, x: width - 12, "font-size": 13, "text-anchor": "end" }, svg).textContent = position;
  svgElement("g", { transform: `translate(0,${PRINT.header})` }, svg).append(...picture.children);
  return svg;
}

// Drawing programs read SVG 1.1, which has neither rgba() nor paint-order.
function portable(svg) {
  for (const labels of svg.querySelectorAll("[paint-order]")) {
    labels.removeAttribute("paint-order");
    const halo = labels.cloneNode(true);
    assign(halo, { fill: "none", "aria-hidden": true });
    labels.setAttribute("stroke", "none");
    labels.before(halo);
  }
  for (const paint of ["fill", "stroke"]) {
    for (const node of svg.querySelectorAll(`[${paint}^="rgba"]`)) {
      const [red, green, blue, opacity] = node.getAttribute(paint).match(/[\d.]+/g);
      assign(node, { [paint]: `rgb(${red},${green},${blue})`, [`${paint}-opacity`]: opacity });
    }
  }
  return svg;
}

async function rasterised(svg) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(await svg.text())}` });
  await image.decode();
  const [width, height] = [image.width, image.height].map((side) => Math.round(side * PRINT.dpi / CSS_DPI));
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return withResolution(await new Promise((done) => canvas.toBlob(done, "image/png")));
}

// A canvas records no resolution. This is the PNG chunk that says 11,811 pixels a metre, or 300 dpi:
// its length, "pHYs", x, y, the unit, and the checksum. It goes after the 33 bytes of the header.
const RESOLUTION = "00000009 70485973 00002e23 00002e23 01 78a53f76";

function withResolution(png) {
  const chunk = Uint8Array.from(RESOLUTION.match(/\w\w/g), (byte) => parseInt(byte, 16));
  return new Blob([png.slice(0, 33), chunk, png.slice(33)], { type: png.type });
}

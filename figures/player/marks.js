// Draws one frame of a panel's marks as SVG. All coordinates come from Python.

const DASHES = { solid: [], dash: [7, 5], dot: [2, 4] };

function floats(packed) {
  if (!packed.values) {
    const text = atob(packed.bdata);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    packed.values = new Float32Array(bytes.buffer);
  }
  return packed.values;
}

const rowOf = (packed, frame) => (packed.frames ? (packed.index?.[frame] ?? frame) : 0);
const textAt = (packed, frame) => packed.rows[rowOf(packed, frame)];
const moves = (mark) => [mark.x, mark.y, mark.reveal, mark.labels, mark.series?.order].some((part) => part?.frames);

function numbersAt(packed, frame) {
  if (!packed.frames) return floats(packed);
  const start = rowOf(packed, frame) * packed.width;
  return floats(packed).subarray(start, start + packed.width);
}

// The mark that looks like a still Plotly trace; null unless the trace is a line, dots or bars.
function markOf({ type, x, y, line, marker, fillcolor, orientation, width }) {
  if (!x?.bdata || !["scatter", "bar"].includes(type)) return null;
  const mark = { x, y, under: true };
  if (line) return { ...mark, kind: "line", colour: line.color, width: line.width, dash: line.dash, fill: fillcolor };
  if (type === "bar") return { ...mark, kind: "bars", colour: marker.color, horizontal: orientation === "h", thickness: width };
  const [symbol, hollow] = marker.symbol.split("-");
  return { ...mark, kind: "dots", colour: marker.color, size: marker.size, symbol, hollow };
}

// Data to pixels. Infinity, and zero on a log axis, land on the edge of the panel.
function toPixels(axis) {
  const [first, last] = axis.range;
  const [low, high] = [Math.min(first, last), Math.max(first, last)];
  const [start, end] = [axis.l2p(first), axis.l2p(last)];
  const scale = (end - start) / (last - first);
  return (value) => {
    let place = axis.type === "log" ? Math.log10(Math.max(value, 0)) : value;
    if (Math.abs(place) === Infinity) place = place > 0 ? high : low;
    return Math.round(10 * (axis._offset + start + (place - first) * scale)) / 10;
  };
}

function eachPoint(mark, frame, visit) {
  const [xs, ys] = [numbersAt(mark.x, frame), numbersAt(mark.y, frame)];
  let count = xs.length && ys.length ? Math.max(xs.length, ys.length) : 0;
  if (mark.reveal) count = Math.min(count, numbersAt(mark.reveal, frame)[0]);
  for (let i = 0; i < count; i++) visit(xs[i % xs.length], ys[i % ys.length], i);
}

// Visits the points that exist, with the series of each and whether a gap came before it.
function eachDrawn(mark, frame, visit) {
  const order = mark.series?.order && numbersAt(mark.series.order, frame);
  const count = mark.series?.names.length ?? 1;
  let [gaps, afterGap] = [0, true];
  eachPoint(mark, frame, (x, y, i) => {
    const missing = Number.isNaN(x) || Number.isNaN(y);
    const place = mark.kind === "line" ? gaps : i;
    if (missing) gaps++;
    else visit(x, y, order ? order[place] : place % count, afterGap);
    afterGap = missing;
  });
}

const SYMBOLS = {
  circle: (r) => `m${-r},0a${r},${r} 0 1 1 ${2 * r},0a${r},${r} 0 1 1 ${-2 * r},0z`,
  square: (r) => `m${-r},${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  diamond: (half, r = 1.3 * half) => `m0,${-r}l${r},${r}l${-r},${r}l${-r},${-r}z`,
};

// Hundreds of bars must still be visible, so none is thinner than a pixel and a half.
function barPixels(mark, { X, Y }) {
  const across = mark.horizontal ? Y : X;
  return Math.max(1.5, Math.abs(across(1000 * mark.thickness) - across(0)) / 1000);
}

// Each returns the outline of one point, given whether the point before it was missing.
const OUTLINES = {
  line: (mark, { X, Y }) => (x, y, afterGap) => `${afterGap ? "M" : "L"}${X(x)},${Y(y)}`,
  dots: (mark, { X, Y, look }) => {
    const symbol = SYMBOLS[mark.symbol](look.zoom * mark.size / 2);
    return (x, y) => `M${X(x)},${Y(y)}${symbol}`;
  },
  bars: (mark, { X, Y }) => {
    const size = barPixels(mark, { X, Y });
    return mark.horizontal
      ? (x, y) => (x ? `M${X(0)},${Y(y) - size / 2}H${X(x)}v${size}H${X(0)}z` : "")
      : (x, y) => (y ? `M${X(x) - size / 2},${Y(0)}V${Y(y)}h${size}V${Y(0)}z` : "");
  },
};

const seriesColour = (mark, series) => mark.series?.colours?.[series] ?? mark.colour;

function shapeNode(mark, colour, { look, clip }, group) {
  const stroked = mark.kind === "line" || mark.hollow;
  const fill = stroked ? mark.fill : colour;
  return svgElement("path", {
    class: mark.series ? "sl-series" : "",
    fill: fill ? look.colour(fill) : "none",
    stroke: stroked ? look.colour(colour) : "none",
    "stroke-width": look.zoom * (mark.width ?? 1.6),
    "stroke-dasharray": DASHES[mark.dash ?? "solid"].map((length) => length * look.zoom).join(" ") || "none",
    "stroke-linejoin": "round",
    "clip-path": clip,
  }, group);
}

// One path for each colour that the mark has.
function shapePainter(mark, canvas, group) {
  const colours = [...new Set(mark.series?.colours ?? [mark.colour])];
  const paths = colours.map((colour) => shapeNode(mark, colour, canvas, group));
  const pathOf = mark.series?.colours?.map((colour) => colours.indexOf(colour));
  const outline = OUTLINES[mark.kind](mark, canvas);
  return (frame) => {
    const outlines = paths.map(() => "");
    eachDrawn(mark, frame, (x, y, series, afterGap) => (outlines[pathOf?.[series] ?? 0] += outline(x, y, afterGap)));
    paths.forEach((path, i) => path.getAttribute("d") !== outlines[i] && path.setAttribute("d", outlines[i]));
  };
}

const ruler = element("canvas").getContext("2d");

function textWidth(text, size, font) {
  const wanted = `${size}px ${font}`;
  if (ruler.wanted !== wanted) ruler.font = ruler.wanted = wanted;
  return ruler.measureText(text).width;
}

// `canvas.spelled` may put a label in other words, and labels stay between `left` and `right`.
function textPainter(mark, { X, Y, look, left, right, spelled }, parent) {
  const size = look.fontSize(mark.size);
  const group = svgElement("g", {
    fill: look.colour(mark.colour),
    stroke: look.colour("paper/0.85"),
    "stroke-width": 3 * look.zoom,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
    "font-size": size,
    "font-family": look.font,
    "text-anchor": mark.anchor,
  }, parent);
  const share = { start: 0, middle: 0.5, end: 1 }[mark.anchor];
  return (frame) => {
    const labels = textAt(mark.labels, frame);
    eachPoint(mark, frame, (x, y, i) => {
      const node = group.children[i] ?? svgElement("text", { dy: 0.35 * size }, group);
      const missing = Number.isNaN(x) || Number.isNaN(y);
      const label = missing ? "" : spelled(typeof labels === "string" ? labels : (labels[i] ?? ""));
      if (node.textContent !== label) node.textContent = label;
      if (!label) return;
      const width = textWidth(label, size, look.font);
      const start = clamp(X(x) + look.zoom * mark.shift[0] - share * width, left + 2, right - width - 2);
      assign(node, { x: start + share * width, y: Math.max(0.6 * size, Y(y) + look.zoom * mark.shift[1]) });
    });
  };
}

// What a painter needs to draw over a Plotly plot. The clipping path goes into `svg`.
function canvasOver(plot, look, svg) {
  const { xaxis, yaxis, width } = plot._fullLayout;
  // Several copies of this code can share a page, as in a notebook.
  const id = `sl-clip-${(window.shrinklabClips = (window.shrinklabClips ?? 0) + 1)}`;
  svgElement("rect", {
    x: xaxis._offset - 1, y: yaxis._offset - 1, width: xaxis._length + 2, height: yaxis._length + 2,
  }, svgElement("clipPath", { id }, svg));
  const [X, Y] = [xaxis, yaxis].map(toPixels);
  return { X, Y, look, clip: `url(#${id})`, left: xaxis._offset, right: width, spelled: (label) => label };
}

// A function that paints a frame of the marks into a new group in `svg`.
function marksPainter(marks, canvas, svg) {
  const group = svgElement("g", {}, svg);
  const painters = marks.map((mark) => (mark.kind === "text" ? textPainter : shapePainter)(mark, canvas, group));
  painters.forEach((paint, i) => moves(marks[i]) || paint(0));
  const moving = painters.filter((_, i) => moves(marks[i]));
  return (frame) => moving.forEach((paint) => paint(frame));
}

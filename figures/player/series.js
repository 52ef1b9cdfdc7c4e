// Pointing at a named curve or bar: finding it, and drawing it lit.

const POINTING_PIXELS = 10;

function distanceToSegment([x, y], [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
}

// The name of the series nearest to a pixel, or null. A bar counts all along its row.
function seriesAt(marks, frame, canvas, pixel) {
  let [name, least] = [null, POINTING_PIXELS * canvas.look.zoom];
  for (const mark of marks.filter(({ series }) => series)) {
    const across = Number(mark.horizontal);
    const halfWidth = (mark.kind === "bars" ? barPixels(mark, canvas) : (mark.size ?? 2 * mark.width)) / 2;
    let before;
    eachDrawn(mark, frame, (x, y, series, afterGap) => {
      const here = [canvas.X(x), canvas.Y(y)];
      const distance = mark.kind === "bars"
        ? Math.abs(here[across] - pixel[across])
        : distanceToSegment(pixel, mark.kind === "line" && !afterGap ? before : here, here);
      if (distance - halfWidth < least) [name, least] = [mark.series.names[series], distance - halfWidth];
      before = here;
    });
  }
  return name;
}

// Draws the parts of the marks that belong to one series, opaque and bold. False if there are none.
function paintLit(marks, frame, canvas, group, name) {
  for (const mark of marks) {
    const wanted = mark.series?.names.indexOf(name) ?? -1;
    if (wanted < 0) continue;
    const outline = OUTLINES[mark.kind](mark, canvas);
    let d = "";
    eachDrawn(mark, frame, (x, y, series, afterGap) => series === wanted && (d += outline(x, y, afterGap)));
    const colour = seriesColour(mark, wanted).split("/")[0];
    assign(shapeNode({ ...mark, width: mark.dash === "dot" ? mark.width : Math.max(3.5, mark.width ?? 0) }, colour, canvas, group), { d, class: "" });
  }
  return group.childElementCount > 0;
}

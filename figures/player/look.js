// Colours for a light or a dark page, and sizes for a small or a large screen.

const SMALLEST_FONT = 12;

class Look {
  constructor(palette, dark, zoom, font) {
    Object.assign(this, { palette, dark, zoom, font });
  }

  colour(colour) {
    const [name, opacity = 1] = colour.split("/");
    const hex = this.palette[name]?.[Number(this.dark)];
    if (!hex) return colour;
    return `rgba(${[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16))},${opacity})`;
  }

  fontSize(size) {
    return Math.max(size, SMALLEST_FONT) * this.zoom;
  }

  // A copy of a Plotly figure in this look. `path` holds the last two keys that lead to `part`.
  figure(part, path = "") {
    if (Array.isArray(part)) return part.map((item) => this.figure(item, path));
    if (typeof part === "string") {
      if (path.endsWith("font.family")) return this.font;
      return /color(scale)?$/.test(path) ? this.colour(part) : part;
    }
    if (typeof part === "number") {
      if (path.endsWith("font.size")) return this.fontSize(part);
      return /^margin\.|marker\.size|line\.width|standoff|thickness/.test(path) ? part * this.zoom : part;
    }
    if (!part || typeof part !== "object") return part;
    const parent = path.slice(path.indexOf(".") + 1);
    return Object.fromEntries(Object.entries(part).map(([key, value]) =>
      [key, this.figure(value, `${parent}.${key}`)]));
  }
}

// Sizes are given for a laptop. They are half as large again in a window on a 1920 × 1080 screen.
function zoomFor(playerWidth) {
  const zoom = Math.min(innerWidth / 1280, innerHeight / 620, playerWidth / 700);
  return zoom < 1.1 ? 1 : Math.round(20 * zoom) / 20;
}

function isLight(colour) {
  const [red, green, blue] = colour.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

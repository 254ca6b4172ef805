// The colours of the scene.

/** As in the original game, each layer has a colour. Green is for advice, and red for an overflow. */
const LAYER_HUES = [228, 194, 272, 28, 318, 52];

/** @type {(layer: number) => number} */
const hueOf = (layer) => LAYER_HUES[Math.round(layer) % LAYER_HUES.length];

/** @type {(layer: number, opacity?: number) => string} */
export const layerColour = (layer, opacity = 1) => `hsl(${hueOf(layer)} 72% 56% / ${opacity})`;

/** The lines around a block, by the kind of its cubes. */
export const OUTLINES = {
  played: { colour: "#fff", width: 1.5, dash: [] },
  landing: { colour: "#fff9", width: 1, dash: [] },
  candidate: { colour: "#5dff9f", width: 3, dash: [] },
  overflow: { colour: "#ffb0b0", width: 2, dash: [] },
};

/**
 * How a cube is painted. `side` is its size, as a share of its cell.
 * @param {import("#web/scene/cubes.js").Cube} cube
 * @param {boolean} isSeenThrough
 */
export function lookOf({ kind, at, flash }, isSeenThrough) {
  const plain = { hue: 0, saturation: 72, light: 56, opacity: 1, side: 0.97, edge: "transparent" };
  if (flash > 0) {
    return { ...plain, saturation: 0, light: 100, side: 0.97 * Math.min(1, 2 - 2 * flash) };
  }
  switch (kind) {
    case "settled":
      if (isSeenThrough) return { ...plain, hue: hueOf(at[1]), opacity: 0.2, edge: "#fff3" };
      return { ...plain, hue: hueOf(at[1]), light: 48, edge: "#0007" };
    case "played":
      return { ...plain, saturation: 8, light: 84, edge: "#0005" };
    case "landing":
      return { ...plain, saturation: 0, light: 92, opacity: 0.42 };
    case "candidate":
      return { ...plain, hue: 140, opacity: 0.55, side: 0.99 };
    case "overflow":
      return { ...plain, opacity: 0.85, edge: "#fff8" };
    case "hole":
      return { ...plain, hue: 340, light: 72, opacity: 0.9, side: 0.3, edge: "#fffa" };
  }
}

// The stack's height, the risk and the marks over a stretch of the game, with a cursor to drag.

import { cleanContext, element, show } from "viewer/dom.js";
import { clamp, game, marks, number, riskText, roundNumber, TURNS, verdictOf } from "viewer/game.js";

const FEWEST_TURNS = 10;
/** Room for the scales and the marks, in pixels. */
const MARGIN = { left: 22, right: 58, top: 13, bottom: 15 };
const TICK_SPACING = 80;
const HAS_RISK = game.risks.some((risk) => risk !== null);

export class Timeline {
  /** The first turn in view, and how many. */
  first = 0;
  span = TURNS;
  cursor = 0;
  canvas = element("timeline", HTMLCanvasElement);

  /** @param {(index: number, isDragged: boolean) => void} seek */
  constructor(seek) {
    const { canvas } = this;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      seek(this.turnAt(event.offsetX), false);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) seek(this.turnAt(event.offsetX), true);
      this.describe(event.offsetX);
    });
    canvas.addEventListener("pointerleave", () => show("hover", ""));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 300), this.turnAt(event.offsetX));
    });
  }

  /**
   * @param {number} factor
   * @param {number} index The turn that stays in its place.
   */
  zoom(factor, index = this.cursor) {
    const span = clamp((factor > 1 ? Math.floor : Math.ceil)(this.span / factor), Math.min(FEWEST_TURNS, TURNS), TURNS);
    this.showTurns(index + 0.5 - ((index + 0.5 - this.first) * span) / this.span, span);
  }

  /**
   * @param {number} first
   * @param {number} span
   */
  showTurns(first, span) {
    this.span = Math.min(span, TURNS);
    this.first = clamp(Math.round(first), 0, TURNS - this.span);
    this.draw();
  }

  /** @param {number} index The view follows, if the turn is outside it. */
  moveCursor(index) {
    this.cursor = index;
    const isInView = index >= this.first && index < this.first + this.span;
    this.showTurns(isInView ? this.first : index - this.span / 2, this.span);
  }

  get width() {
    return Math.max(1, this.canvas.clientWidth - MARGIN.left - MARGIN.right);
  }

  /** @param {number} position In turns. */
  x(position) {
    return MARGIN.left + ((position - this.first) / this.span) * this.width;
  }

  /** @param {number} share Of the chart's height. */
  y(share) {
    return MARGIN.top + (1 - clamp(share, 0, 1)) * (this.canvas.clientHeight - MARGIN.top - MARGIN.bottom);
  }

  /** @param {number} x */
  turnAt(x) {
    return this.first + clamp(Math.floor(((x - MARGIN.left) / this.width) * this.span), 0, this.span - 1);
  }

  /** @param {number} x */
  describe(x) {
    const index = this.turnAt(x);
    const risk = HAS_RISK ? `, risk ${riskText(game.risks[index])}` : "";
    const luck = game.unlucky.includes(index) ? ", bad luck" : "";
    show("hover", `Turn ${number(index + 1)}: stack ${game.heights[index]}${risk}, ${verdictOf(index)}${luck}`);
    const label = element("hover", HTMLElement);
    label.style.left = `${clamp(x - label.offsetWidth / 2, 0, this.canvas.clientWidth - label.offsetWidth)}px`;
  }

  /** At most one for each pixel. Each has the worst of its turns, so that no spike is lost. */
  bins() {
    const count = Math.min(this.span, this.width);
    const bins = Array.from({ length: count }, () => ({ height: 0, risk: Infinity }));
    for (let offset = 0; offset < this.span; offset++) {
      const bin = bins[Math.floor((offset * count) / this.span)];
      bin.height = Math.max(bin.height, game.heights[this.first + offset]);
      bin.risk = Math.min(bin.risk, game.risks[this.first + offset] ?? 0);
    }
    return bins;
  }

  draw() {
    const context = cleanContext(this.canvas);
    const style = getComputedStyle(this.canvas);
    /** @param {string} name */
    const colour = (name) => style.getPropertyValue(`--${name}`);
    const bins = this.bins();
    const step = this.width / bins.length;

    context.fillStyle = `${colour("stack")}55`;
    context.moveTo(MARGIN.left, this.y(0));
    bins.forEach(({ height }, index) => {
      context.lineTo(MARGIN.left + index * step, this.y(height / game.size[1]));
      context.lineTo(MARGIN.left + (index + 1) * step, this.y(height / game.size[1]));
    });
    context.lineTo(MARGIN.left + this.width, this.y(0));
    context.fill();
    context.fillStyle = colour("stack");
    context.textAlign = "right";
    [0, 1].forEach((share) => context.fillText(String(share * game.size[1]), MARGIN.left - 4, this.y(share)));

    if (HAS_RISK) this.drawRisk(context, bins.map(({ risk }) => risk), colour("risk"));
    this.drawTicks(context, colour("muted"));
    this.drawMarks(context, colour);
    context.fillStyle = "#fff";
    context.fillRect(this.x(this.cursor + 0.5) - 1, this.y(1), 2, this.y(0) - this.y(1));
    this.canvas.dataset.turns = `${this.first + 1}-${this.first + this.span}`;
  }

  /**
   * On a log scale, from the lowest risk in view up to a certain loss.
   * @param {CanvasRenderingContext2D} context
   * @param {number[]} risks
   * @param {string} colour
   */
  drawRisk(context, risks, colour) {
    const decades = 2 * Math.max(1, Math.ceil(Math.max(...risks) / 200));
    context.beginPath();
    risks.forEach((risk, index) => context.lineTo(MARGIN.left + ((index + 0.5) * this.width) / risks.length, this.y(1 - risk / 100 / decades)));
    context.strokeStyle = context.fillStyle = colour;
    context.lineWidth = 1.5;
    context.stroke();
    context.textAlign = "left";
    for (const share of [0, 0.5, 1]) {
      const label = share === 1 ? "lost" : `1 in ${roundNumber(10 ** (decades * (1 - share)))}`;
      context.fillText(label, MARGIN.left + this.width + 4, this.y(share), MARGIN.right - 6);
    }
  }

  /**
   * At multiples of 1, 2 or 5 times a power of ten.
   * @param {CanvasRenderingContext2D} context
   * @param {string} colour
   */
  drawTicks(context, colour) {
    const least = Math.max(1, (this.span * TICK_SPACING) / this.width);
    const power = 10 ** Math.floor(Math.log10(least));
    const every = [1, 2, 5].map((factor) => factor * power).find((turns) => turns >= least) ?? 10 * power;
    context.fillStyle = colour;
    context.textAlign = "center";
    for (let turn = every * Math.ceil((this.first + 1) / every); turn <= this.first + this.span; turn += every) {
      context.fillRect(this.x(turn - 0.5), this.y(0), 1, 3);
      context.fillText(number(turn), this.x(turn - 0.5), this.y(0) + 9);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {(name: string) => string} colour
   */
  drawMarks(context, colour) {
    const inView = marks.filter(({ index }) => index >= this.first && index < this.first + this.span);
    for (const kind of ["luck", "mistake", "blunder", "gap"]) {
      context.fillStyle = colour(kind);
      const pixels = new Set(inView.filter((mark) => mark.kind === kind).map(({ index }) => Math.round(this.x(index + (kind === "gap" ? 1 : 0.5)))));
      const [top, height] = { luck: [7, 5], gap: [0, this.y(0)] }[kind] ?? [1, 5];
      pixels.forEach((x) => context.fillRect(x - 2, top, 5, height));
    }
  }
}

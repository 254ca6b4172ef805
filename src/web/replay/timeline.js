// The stack's height, the risk and the marks over a stretch of the game, with a cursor to drag.

import { cleanContext, element, show } from "#web/common/dom.js";
import { number, riskPhrase, roundNumber } from "#web/common/words.js";
import { clamp } from "#web/scene/geometry.js";

const FEWEST_TURNS = 10;
/** Room for the scales and the marks, in pixels. */
const MARGIN = { left: 22, right: 58, top: 13, bottom: 15 };
const TICK_SPACING = 80;
/** A finger that has moved no further than this may yet become a pinch. */
const STEADY = 12;

/** @typedef {import("#web/replay/game.js").Game} Game */

export class Timeline {
  /** @type {Game[]} */
  games = [];
  turns = 0;
  /** The first turn in view, and how many. */
  first = 0;
  span = 0;
  cursor = 0;
  canvas = element("timeline", HTMLCanvasElement);
  /** @type {Map<number, number>} Where each finger is. */
  fingers = new Map();
  isPinched = false;

  /** @param {(index: number) => void} seek */
  constructor(seek) {
    const { canvas, fingers } = this;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      fingers.set(event.pointerId, event.offsetX);
      this.isPinched = fingers.size > 1;
      // A touch may yet become a pinch, so it seeks only once it has moved far, or is lifted.
      if (event.pointerType !== "touch") seek(this.turnAt(event.offsetX));
    });
    canvas.addEventListener("pointermove", (event) => {
      const from = fingers.get(event.pointerId);
      if (from !== undefined) this.drag(event, from, seek);
      this.describe(event.offsetX);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (event.pointerType === "touch" && !this.isPinched) seek(this.turnAt(event.offsetX));
    });
    canvas.addEventListener("lostpointercapture", (event) => fingers.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => show("hover", ""));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const turns = Math.ceil((Math.abs(event.deltaX) * this.span) / this.width);
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
        this.showTurns(this.first + Math.sign(event.deltaX) * turns, this.span);
      else this.zoom(Math.exp(-event.deltaY / 300), this.turnAt(event.offsetX));
    });
  }

  /** @param {Game[]} games */
  open(games) {
    this.games = games;
    this.turns = Math.max(...games.map((game) => game.turns));
    this.cursor = 0;
    this.showTurns(0, this.turns);
  }

  /** @type {(event: PointerEvent, from: number, seek: (index: number) => void) => void} */
  drag(event, from, seek) {
    const isSteadyFinger =
      event.pointerType === "touch" && Math.abs(event.offsetX - from) <= STEADY;
    if (this.fingers.size === 2) this.pinch(event.pointerId, from, event.offsetX);
    else if (!this.isPinched && !isSteadyFinger) seek(this.turnAt(event.offsetX));
  }

  /** @type {(finger: number, from: number, to: number) => void} */
  pinch(finger, from, to) {
    const other = [...this.fingers].find(([id]) => id !== finger)?.[1] ?? from;
    this.fingers.set(finger, to);
    this.zoom((Math.abs(to - other) + 1) / (Math.abs(from - other) + 1), this.turnAt(other));
  }

  /** @param {number} index */
  isInView(index) {
    return index >= this.first && index < this.first + this.span;
  }

  /**
   * @param {number} factor
   * @param {number} index The turn that stays in its place.
   */
  zoom(factor, index = this.isInView(this.cursor) ? this.cursor : this.first + this.span / 2) {
    const span = clamp(
      (factor > 1 ? Math.floor : Math.ceil)(this.span / factor),
      Math.min(FEWEST_TURNS, this.turns),
      this.turns,
    );
    this.showTurns(index + 0.5 - ((index + 0.5 - this.first) * span) / this.span, span);
  }

  /**
   * @param {number} first
   * @param {number} span
   */
  showTurns(first, span) {
    this.span = Math.min(span, this.turns);
    this.first = clamp(Math.round(first), 0, this.turns - this.span);
    this.draw();
  }

  /** @param {number} index The view follows, if the turn is outside it. */
  moveCursor(index) {
    this.cursor = index;
    this.showTurns(this.isInView(this.cursor) ? this.first : index - this.span / 2, this.span);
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
    return (
      MARGIN.top +
      (1 - clamp(share, 0, 1)) * (this.canvas.clientHeight - MARGIN.top - MARGIN.bottom)
    );
  }

  /** @param {number} x */
  turnAt(x) {
    return (
      this.first + clamp(Math.floor(((x - MARGIN.left) / this.width) * this.span), 0, this.span - 1)
    );
  }

  /** @param {number} x */
  describe(x) {
    const index = this.turnAt(x);
    const texts = this.games.map((game) => {
      const { risks, unlucky, heights } = game.data;
      if (index >= game.turns) return "over";
      const luck = unlucky.includes(index) ? ", bad luck" : "";
      return `stack ${heights[index]}${riskPhrase(risks[index])}, ${game.verdictOf(index)}${luck}`;
    });
    const text = texts.length > 1 ? `A ${texts[0]}; B ${texts[1]}` : texts[0];
    show("hover", `Turn ${number(index + 1)}: ${text}`);
    const label = element("hover", HTMLElement);
    label.style.left = `${clamp(x - label.offsetWidth / 2, 0, this.canvas.clientWidth - label.offsetWidth)}px`;
  }

  /**
   * At most one for each pixel, up to the game's end. Each has the worst of its turns, so that no spike is lost.
   * @param {Game} game
   */
  bins(game) {
    const count = Math.min(this.span, this.width);
    /** @type {{height: number, risk: number}[]} */
    const bins = [];
    for (let offset = 0; offset < Math.min(this.span, game.turns - this.first); offset++) {
      const bin = (bins[Math.floor((offset * count) / this.span)] ??= {
        height: 0,
        risk: Infinity,
      });
      bin.height = Math.max(bin.height, game.data.heights[this.first + offset]);
      bin.risk = Math.min(bin.risk, game.data.risks[this.first + offset] ?? 0);
    }
    return bins;
  }

  get binWidth() {
    return this.width / Math.min(this.span, this.width);
  }

  draw() {
    const context = cleanContext(this.canvas);
    const style = getComputedStyle(this.canvas);
    /** @param {string} name */
    const colour = (name) => style.getPropertyValue(`--${name}`);
    const [game] = this.games;
    const curves = this.games.map((game) => this.bins(game));

    context.fillStyle = `${colour("stack")}${curves.length > 1 ? "30" : "55"}`;
    for (const bins of curves) {
      context.beginPath();
      context.moveTo(MARGIN.left, this.y(0));
      for (const [index, { height }] of bins.entries()) {
        const y = this.y(height / game.size[1]);
        context.lineTo(MARGIN.left + index * this.binWidth, y);
        context.lineTo(MARGIN.left + (index + 1) * this.binWidth, y);
      }
      context.lineTo(MARGIN.left + bins.length * this.binWidth, this.y(0));
      context.fill();
    }
    context.fillStyle = colour("stack");
    context.textAlign = "right";
    context.fillText("0", MARGIN.left - 4, this.y(0));
    context.fillText(String(game.size[1]), MARGIN.left - 4, this.y(1));

    if (game.data.risks[0] !== null) {
      const risks = curves.map((bins) => bins.map((bin) => bin.risk));
      this.drawRisks(context, risks, [colour("risk"), colour("other-risk")]);
    }
    this.drawTicks(context, colour("muted"));
    this.drawMarks(context, colour);
    context.fillStyle = "#fff";
    context.fillRect(this.x(this.cursor + 0.5) - 1, this.y(1), 2, this.y(0) - this.y(1));
    this.canvas.dataset.turns = `${this.first + 1}-${this.first + this.span}`;
  }

  /**
   * On a log scale, from the lowest risk in view up to a certain loss.
   * @param {CanvasRenderingContext2D} context
   * @param {number[][]} curves
   * @param {string[]} colours
   */
  drawRisks(context, curves, colours) {
    const decades = clamp(2 * Math.ceil(Math.max(...curves.flat()) / 200), 2, 16);
    context.lineWidth = 1.5;
    curves.forEach((risks, side) => {
      context.beginPath();
      risks.forEach((risk, index) =>
        context.lineTo(
          MARGIN.left + (index + 0.5) * this.binWidth,
          this.y(1 - risk / 100 / decades),
        ),
      );
      context.strokeStyle = colours[side];
      context.stroke();
    });
    context.fillStyle = colours[0];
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
    const every =
      [1, 2, 5].map((factor) => factor * power).find((turns) => turns >= least) ?? 10 * power;
    context.fillStyle = colour;
    context.textAlign = "center";
    for (
      let turn = every * Math.ceil((this.first + 1) / every);
      turn <= this.first + this.span;
      turn += every
    ) {
      context.fillRect(this.x(turn - 0.5), this.y(0), 1, 3);
      context.fillText(number(turn), this.x(turn - 0.5), this.y(0) + 9);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {(name: string) => string} colour
   */
  drawMarks(context, colour) {
    const inView = this.games
      .flatMap((game) => game.marks)
      .filter((mark) => this.isInView(mark.index));
    for (const kind of ["luck", "mistake", "blunder", "gap"]) {
      context.fillStyle = colour(kind);
      const pixels = new Set(
        inView
          .filter((mark) => mark.kind === kind)
          .map(({ index }) => Math.round(this.x(index + (kind === "gap" ? 1 : 0.5)))),
      );
      const [top, height] = { luck: [7, 5], gap: [0, this.y(0)] }[kind] ?? [1, 5];
      pixels.forEach((x) => context.fillRect(x - 2, top, 5, height));
    }
    context.fillStyle = "#fff";
    context.textAlign = "center";
    for (const game of this.games.filter((game) => game.isLost)) {
      const [worst] = game.data.decisive;
      if (this.isInView(worst)) context.fillText("▼", this.x(worst + 0.5), MARGIN.top + 6);
    }
  }
}

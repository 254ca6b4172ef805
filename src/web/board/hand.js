// The block in the user's hand. It only ever steps from one of the server's moves to another.

import { boxOf, cellsOf, parseLayers } from "#web/scene/geometry.js";

/**
 * @typedef {import("#web/board/server.js").Move} Move
 * @typedef {import("#web/scene/geometry.js").Vector} Vector
 * @typedef {import("#web/scene/camera.js").Direction} Direction
 * @typedef {{move: Move, cells: Vector[], centre: Vector}} Place
 */

export class Hand {
  /**
   * @param {import("#web/board/server.js").Block} block
   * @param {Vector} size Of the pit.
   */
  constructor(block, size) {
    this.block = block;
    /** @type {Place[]} */
    this.places = block.moves.map((move) => {
      const cells = cellsOf(parseLayers(move.layers), size[0]);
      return { move, cells, centre: boxOf(cells).centre };
    });
    /**
     * Where the user wants the block. A turn leaves it alone, so four turns end where they began.
     * @type {Vector}
     */
    this.anchor = [size[0] / 2, 0, size[2] / 2];
    this.held = nearest(this.placesOf(block.moves[0].rotation), this.anchor);
    this.hold(this.held);
  }

  /** @param {number} rotation */
  placesOf(rotation) {
    return this.places.filter((place) => place.move.rotation === rotation);
  }

  /** @param {Place} [place] */
  hold(place) {
    if (!place) return;
    this.held = place;
    this.anchor = place.centre;
  }

  /** @param {string} [answer] */
  holdAnswer(answer) {
    this.hold(this.places.find((place) => place.move.answer === answer));
  }

  /** @param {Direction} direction */
  shift({ axis, sign }) {
    const { move, centre } = this.held;
    const sideways = 2 - axis;
    /** @type {(place: Place) => boolean} */
    const isOneStep = (place) =>
      place.centre[axis] === centre[axis] + sign && place.centre[sideways] === centre[sideways];
    this.hold(this.placesOf(move.rotation).find(isOneStep));
  }

  /**
   * Where a turn by the right-hand rule leads, if anywhere.
   * @param {Direction} direction
   */
  turning({ axis, sign }) {
    return this.block.turns[this.held.move.rotation][axis][sign > 0 ? 0 : 1];
  }

  /** @param {number} rotation */
  turnTo(rotation) {
    this.held = nearest(this.placesOf(rotation), this.anchor);
  }

  nextRotation() {
    const later = this.places.find((place) => place.move.rotation > this.held.move.rotation);
    this.turnTo((later ?? this.places[0]).move.rotation);
  }

  /**
   * Puts a cube over a tile of the floor, or as near to it as the walls allow.
   * @type {(x: number, z: number) => void}
   */
  cover(x, z) {
    const places = this.placesOf(this.held.move.rotation);
    const covering = places.filter(({ cells }) =>
      cells.some((cell) => cell[0] === x && cell[2] === z),
    );
    this.hold(nearest(covering.length ? covering : places, [x + 0.5, 0, z + 0.5]));
  }
}

/** @type {(places: Place[], point: Vector) => Place} */
function nearest(places, point) {
  /** @type {(place: Place) => number} */
  const distance = ({ centre }) => Math.hypot(centre[0] - point[0], centre[2] - point[2]);
  return places.reduce((best, place) => (distance(place) < distance(best) ? place : best));
}

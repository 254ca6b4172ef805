// The tree of moves. Every position is a node, and no node is ever taken out.
//
// It knows neither the page nor the rules: a turn and its outcome are kept as the server gave them.

/**
 * @typedef {{block: number, answer: string, landing: ?{y: number, cleared: number}}} Turn As in a replay file.
 * @typedef {{result: "stopped" | "win" | "loss", cause?: string}} Outcome A game that is `stopped` can go on.
 *
 * @typedef {object} Node
 * @property {number} id Its place among the tree's nodes.
 * @property {number} depth How many moves lead to it.
 * @property {?Node} parent
 * @property {Node[]} children
 * @property {?Node} next The child that was last visited, which redo goes to.
 * @property {?Turn} turn The move that leads to it.
 * @property {Outcome} outcome
 * @property {?string} verdict The move's grade, once it is known.
 *
 * @typedef {[parent: number, block: number, answer: string, landing: ?[number, number], verdict: ?string, ending?: Outcome]} StoredNode
 */

/** @type {Outcome} */
export const GOES_ON = { result: "stopped" };

export class Tree {
  /** @type {Node} */
  root = {
    id: 0,
    depth: 0,
    parent: null,
    children: [],
    next: null,
    turn: null,
    outcome: GOES_ON,
    verdict: null,
  };
  /** A parent comes before its children. */
  nodes = [this.root];

  /**
   * The node after a move. It is a new one unless that move was made before.
   * @type {(parent: Node, turn: Turn, outcome: Outcome) => Node}
   */
  add(parent, turn, outcome) {
    const known = parent.children.find((child) => child.turn?.answer === turn.answer);
    if (known) return known;
    const id = this.nodes.length;
    /** @type {Node} */
    const node = {
      id,
      depth: parent.depth + 1,
      parent,
      children: [],
      next: null,
      turn,
      outcome,
      verdict: null,
    };
    this.nodes.push(node);
    parent.children.push(node);
    parent.next ??= node;
    return node;
  }

  /**
   * Only moves are stored, as lists with no keys, so that long games fit a browser's storage.
   * @returns {StoredNode[]}
   */
  toStored() {
    /** @type {StoredNode[]} */
    const stored = [];
    for (const { parent, turn, verdict, outcome } of this.nodes) {
      if (!parent || !turn) continue;
      const { block, answer, landing } = turn;
      /** @type {StoredNode} */
      const node = [parent.id, block, answer, landing && [landing.y, landing.cleared], verdict];
      if (outcome.result !== "stopped") node.push(outcome);
      stored.push(node);
    }
    return stored;
  }

  /** @param {StoredNode[]} stored */
  static fromStored(stored) {
    const tree = new Tree();
    for (const [parent, block, answer, place, verdict, ending] of stored) {
      const landing = place && { y: place[0], cleared: place[1] };
      tree.add(tree.nodes[parent], { block, answer, landing }, ending ?? GOES_ON).verdict = verdict;
    }
    return tree;
  }
}

/**
 * The nodes from the root to this one.
 * @param {Node} node
 */
export function pathTo(node) {
  const path = [node];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

/**
 * The path to a node, and on from there as redo would go.
 * @param {Node} node
 */
export function lineThrough(node) {
  const line = pathTo(node);
  for (let below = node.next; below; below = below.next) line.push(below);
  return line;
}

/**
 * Makes redo lead to a node from all those above it.
 * @param {Node} node
 */
export function select(node) {
  for (let child = node; child.parent; child = child.parent) child.parent.next = child;
}

/** @type {(nodes: Node[]) => Turn[]} */
export const turnsOf = (nodes) => nodes.flatMap((node) => node.turn ?? []);

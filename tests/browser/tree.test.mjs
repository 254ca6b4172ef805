// The board's game without a browser: random actions, with answers that come late and in any order.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Game } from "#web/board/game.js";
import { lineThrough, pathTo, Tree, turnsOf } from "#web/board/tree.js";

const MOVES = ["0 0 0", "0 1 0", "0 2 0"].map((answer) => ({
  answer,
  landing: { y: 0, cleared: 0 },
}));
const LENGTH = 12;

const answersTo = (node) => turnsOf(pathTo(node)).map((turn) => turn.answer);
/** What the stand-in server says depends on the whole line, so an answer on a wrong node shows. */
const verdictOf = (answers) => `after ${answers}`;
const adviceFor = (answers) => MOVES[answers.join("").split("1").length % MOVES.length];

function answerTo(question, { answers }) {
  if (question === "advice") return { move: adviceFor(answers) };
  const result = answers.length + 1 === LENGTH ? "win" : "stopped";
  const block = { index: answers.length, moves: MOVES, if_it_fits: { result } };
  const last = answers.length ? { verdict: verdictOf(answers) } : null;
  return { pit: String(answers), last, block: answers.length < LENGTH ? block : null };
}

/** Lehmer's generator, so that a failing run can be repeated. */
function randomOf(seed) {
  let state = seed;
  return (list) => {
    state = (state * 48271) % 2147483647;
    return list[state % list.length];
  };
}

async function randomRun(seed) {
  const pick = randomOf(seed);
  const pending = [];
  const ask = (question, { line }) =>
    new Promise((resolve, reject) => {
      pending.push(() =>
        pick([0, 1, 1, 1, 1, 1, 1]) ? resolve(answerTo(question, line)) : reject(new Error("gone")),
      );
    });
  const game = new Game({ deal: {}, empty_replay: {} }, new Tree(), 0, ask);
  game.jump(game.tree.root);
  const deliver = () => pending.length && pending.splice(pending.indexOf(pick(pending)), 1)[0]();
  const userActions = [
    () => game.play(pick(MOVES)),
    () => game.jump(pick(game.tree.nodes)),
    () => game.jump(game.current.parent ?? game.current),
    () => game.jump(game.current.next ?? game.current),
    () =>
      void game.playOn(
        "ours",
        () => ({}),
        async () => {},
      ),
  ];
  let botMoves = 0;
  for (let step = 0; step < 300; step++) {
    const lines = game.tree.nodes.map((node) => String(answersTo(node)));
    const action = pick([...userActions, ...Array(10).fill(deliver)]);
    const before = game.current;
    const wasPlayingOn = game.run !== null;
    action();
    await new Promise(setImmediate);

    if (action === deliver && game.current !== before) {
      assert.ok(wasPlayingOn, "only a player that plays on moves the cursor");
      assert.equal(game.current.parent === null, false);
      for (const node of pathTo(game.current).slice(before.depth + 1)) {
        assert.equal(node.turn.answer, adviceFor(answersTo(node.parent)).answer);
        botMoves++;
      }
      assert.ok(pathTo(game.current).includes(before));
    }
    const now = game.tree.nodes.map((node) => String(answersTo(node)));
    assert.deepEqual(now.slice(0, lines.length), lines, "no move is ever lost");
    assert.equal(new Set(now).size, now.length, "no line is there twice");
    assert.ok(lineThrough(game.tree.root).includes(game.current));
    const position = game.position().value;
    if (position) assert.equal(position.pit, String(answersTo(game.current)));
  }
  for (const node of game.tree.nodes) {
    assert.ok([null, verdictOf(answersTo(node))].includes(node.verdict));
  }
  return { game, botMoves };
}

test("no late answer lands on another node, moves the cursor, or loses a move", async () => {
  let botMoves = 0;
  for (let seed = 1; seed <= 40; seed++) botMoves += (await randomRun(seed)).botMoves;
  assert.ok(botMoves > 100, `the bot moved only ${botMoves} times`);
});

test("a tree comes back from its stored form, and a line is saved from its first turn", async () => {
  const { game } = await randomRun(99);
  const stored = JSON.stringify(game.tree.toStored());
  assert.ok(game.tree.nodes.length > 10);
  assert.equal(JSON.stringify(Tree.fromStored(JSON.parse(stored)).toStored()), stored);
  const { turns } = JSON.parse(game.replayFile());
  assert.deepEqual(turns, turnsOf(lineThrough(game.current)));
  assert.equal(turns[0].block, 0);
});

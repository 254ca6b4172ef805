#!/usr/bin/env python3
"""Fits the weights of tunable.py to `blockout positions`, which it reads from standard input.

The softmax of the bot's scores should match that of the judge's log odds. That is logistic
regression, so a few of Newton's steps solve it.
"""

import json
import sys

import numpy as np
from numpy.typing import NDArray
from tunable import GUESS, Pit, moves

Array = NDArray[np.float64]
TEMPERATURE = 0.1


def softmax(scores: Array) -> Array:
    powers: Array = np.exp(scores - scores.max())
    return powers / float(powers.sum())


def read(line: str) -> tuple[Array, Array]:
    """The features and the risks of a position's moves that fit."""
    position = json.loads(line)
    risks = {move["answer"]: move["risk"] for move in position["moves"]}
    lines = iter(position["input"].splitlines())
    fitting = [(features, risks[answer]) for answer, features in moves(Pit(next(lines)), lines.__next__) if features]
    return np.array([features for features, _ in fitting], float), np.array([risk for _, risk in fitting])


lessons = [
    (features, softmax(-np.log(risks / (1 - risks)) / TEMPERATURE))
    for features, risks in map(read, sys.stdin)
    if len(risks) > 1
]
weights = np.zeros(len(GUESS))
for _ in range(15):
    # A small ridge keeps the weight of a rare feature finite.
    gradient, curvature = weights.copy(), np.eye(len(GUESS))
    for features, wanted in lessons:
        chosen = softmax(-features @ weights)
        centred = features - chosen @ features
        gradient += wanted @ centred
        curvature += centred.T @ (centred * chosen[:, None])
    step = np.linalg.solve(curvature, gradient)
    # Far from the solution, a full step overshoots.
    weights -= step / max(1, np.abs(step).max())
print(*(f"{name}={weight:.3g}" for name, weight in zip(GUESS, weights, strict=True)), sep="\n")

#!/usr/bin/env python3
"""A BlockOut bot with eight plain features, whose weights come from the environment."""

import os
import sys
from collections.abc import Callable, Iterator

# What one of each costs. `blockout tune` sets the variables, and `blockout paste` rewrites the marked lines.
GUESS = {
    "landing": 1.0,  # tune: landing
    "holes": 4.0,  # tune: holes
    "hole_layers": 2.0,  # tune: hole_layers
    "bumps": 0.5,  # tune: bumps
    "stack": 1.0,  # tune: stack
    "clears": -1.0,  # tune: clears
    "wells": 0.0,  # tune: wells
    "cover": 0.0,  # tune: cover
}
WEIGHTS = [float(os.environ.get(name, guess)) for name, guess in GUESS.items()]


class Pit:
    """One integer for each layer, with a bit for each cell."""

    def __init__(self, line: str) -> None:
        *sides, cells = line.split()
        self.width, self.height, self.depth = map(int, sides)
        self.full = (1 << self.width * self.depth) - 1
        self.has_west = self.full & ~(self.full // ((1 << self.width) - 1))
        self.layers = self.layers_of(self.width, self.height, cells)

    def layers_of(self, width: int, height: int, cells: str) -> list[int]:
        layers = [0] * height
        for i, cell in enumerate(cells):
            if cell == "#":
                layers[i // width % height] |= 1 << (i // (width * height) * self.width + i % width)
        return [layer for layer in layers if layer]

    def features(self, block: list[int]) -> list[int] | None:
        """What dropping a block leaves, in the order of GUESS. None if it overflows."""
        base = len(self.layers)
        while base and not any(a & b for a, b in zip(block, self.layers[base - 1 :], strict=False)):
            base -= 1
        if base + len(block) > self.height:
            return None
        landed = self.layers + [0] * (base + len(block) - len(self.layers))
        for y, cubes in enumerate(block):
            landed[base + y] |= cubes
        kept = [layer for layer in landed if layer != self.full]

        full, width, has_west = self.full, self.width, self.has_west
        solid = holes = hole_layers = bumps = wells = cover = 0
        for depth, layer in enumerate(reversed(kept)):
            solid |= layer
            if solid != layer:
                holes += (solid ^ layer).bit_count()
                hole_layers += 1
                cover = depth
            if solid != full:
                bumps += ((solid ^ solid << 1) & has_west).bit_count() + ((solid ^ solid >> width) & full >> width).bit_count()
                free = full ^ solid
                wells += (free & ~(free << 1 & has_west | (free & has_west) >> 1 | free << width | free >> width)).bit_count()
        return [base + len(block), holes, hole_layers, bumps, len(kept), len(landed) - len(kept), wells, cover]


def moves(pit: Pit, read: Callable[[], str]) -> Iterator[tuple[str, list[int] | None]]:
    """Reads the rest of a turn, and yields each answer with its features."""
    for _ in range(int(read())):
        index, *sides, cells = read().split()
        width, height, depth = map(int, sides)
        block = pit.layers_of(width, height, cells)
        for z in range(pit.depth - depth + 1):
            for x in range(pit.width - width + 1):
                yield f"{index} {x} {z}", pit.features([cubes << z * pit.width + x for cubes in block])


def cost(move: tuple[str, list[int] | None]) -> float:
    _, features = move
    return float("inf") if features is None else sum(w * f for w, f in zip(WEIGHTS, features, strict=True))


if __name__ == "__main__":
    for line in sys.stdin:
        print(min(moves(Pit(line), input), key=cost)[0], flush=True)

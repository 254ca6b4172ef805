#!/usr/bin/env python3
"""A weak BlockOut bot to start from: it puts each block as low as it can, and ignores holes."""

import sys


def cubes(width, height, shape):
    """The filled cells of a shape as (x, y, z)."""
    width, height = int(width), int(height)
    return [(i % width, i // width % height, i // (width * height)) for i, cell in enumerate(shape) if cell == "#"]


for line in sys.stdin:
    pit_width, pit_height, pit_depth, pit_shape = line.split()
    tops = {}
    for x, y, z in cubes(pit_width, pit_height, pit_shape):
        tops[x, z] = max(tops.get((x, z), 0), y + 1)

    moves = []
    for _ in range(int(input())):
        index, width, height, depth, shape = input().split()
        block = cubes(width, height, shape)
        for left in range(int(pit_width) - int(width) + 1):
            for back in range(int(pit_depth) - int(depth) + 1):
                base = max(tops.get((left + x, back + z), 0) - y for x, y, z in block)
                moves.append((sum(base + y for _, y, _ in block), int(index), left, back))

    cost, index, left, back = min(moves)
    print(f"{len(moves)} moves, the lowest costs {cost}", file=sys.stderr, flush=True)
    print(index, left, back, flush=True)

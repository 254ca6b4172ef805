"""Draws the sweep's chart: `python3 docs/sweep.py < sweep.json > docs/sweep.svg`."""

import json
import math
import sys

WIDTHS, HEIGHTS, SETS = range(3, 7), range(6, 13), ["flat", "basic", "extended"]
PANEL_WIDTH, PANEL_HEIGHT, LEFT, TOP, GAP = 190, 130, 70, 60, 34
DECADES = (1, 6)

results = json.load(sys.stdin)
players = [("network", "#d9480f", -4, results["cases"]), ("heuristic", "#1c64c4", 4, results["against"]["cases"])]


def text(x, y, content, anchor="middle", colour="#222"):
    print(f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{content}</text>')


def panel(left, top, width, block_set):
    def level(value):
        share = (math.log10(value) - DECADES[0]) / (DECADES[1] - DECADES[0])
        return round(top + PANEL_HEIGHT * (1 - min(share, 1)), 1)

    text(left + PANEL_WIDTH / 2, top - 6, f"{width}x{width} {block_set}")
    for decade in range(DECADES[0], DECADES[1] + 1):
        print(f'<path d="M{left} {level(10**decade)}h{PANEL_WIDTH}" stroke="#ddd"/>')
        if width == WIDTHS[0]:
            text(left - 6, level(10**decade) + 4, f"{10**decade:,}", "end")
    for index, height in enumerate(HEIGHTS):
        x = left + 17 + 26 * index
        if block_set == SETS[-1]:
            text(x, top + PANEL_HEIGHT + 16, height)
        for _, colour, shift, cases in players:
            figure = next(c for c in cases if c["case"] == f"{width}x{width}x{height}-{block_set}")["blocks_per_loss"]
            if figure["value"] is None:
                print(f'<path d="M{x + shift - 4} {level(figure["low"])}h8l-4-8z" fill="none" stroke="{colour}"/>')
            else:
                print(f'<path d="M{x + shift} {level(figure["low"])}V{level(figure["high"])}" stroke="{colour}"/>')
                print(f'<circle cx="{x + shift}" cy="{level(figure["value"])}" r="3" fill="{colour}"/>')


print('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 910 560" font-family="sans-serif" font-size="12">')
print('<rect width="910" height="560" fill="#fff"/>')
text(LEFT, 22, "Blocks per loss by pit height, with 95% intervals. A triangle is a lower bound: no loss.", "start")
for index, (name, colour, _, _) in enumerate(players):
    text(720 + 85 * index, 22, f"&#9679; {name}", "start", colour)
for row, block_set in enumerate(SETS):
    for column, width in enumerate(WIDTHS):
        panel(LEFT + column * (PANEL_WIDTH + 20), TOP + row * (PANEL_HEIGHT + GAP), width, block_set)
print("</svg>")

#!/usr/bin/env bash
# The method behind the shipped weights: one more round of it, from the files in this folder.
#
# Run it in an empty folder, with `blockout` on the PATH. It takes about three and a half hours on
# two cores, and leaves the three files. Budgets are times, so no two runs end alike. A section
# plays more pits than it is tuned on, so compare them all before you ship it:
#
#   blockout risk --weights heuristic.txt --network network.txt \
#     --against "--weights shipped --network shipped"
set -euo pipefail
cp --no-clobber "$(dirname "$0")"/{heuristic,network,judge-network}.txt .

# Tunes a section on one case. `tune` writes only sections that have their case's name, so it gets
# that name meanwhile.
tune() {
  local section=$1 case=$2 time=$3
  sed "s/^\[$section\]/[$case]/" heuristic.txt > "$case.txt"
  blockout tune "$case" --time "$time" --from "$case.txt" -o "$case.txt"
  sed "s/^\[$case\]/[$section]/" "$case.txt" > heuristic.txt
}

train() {
  blockout train "$@" --weights heuristic.txt --from network.txt -o network.txt
}

# A case that is named N times gets N shares of the samples.
times() { for _ in $(seq "$1"); do echo "$2"; done; }

tune "3x3 extended" 3x3x12-extended 1m
tune "3x3 basic" 3x3x6-basic 1m
tune "3x3 flat" 3x3x8-flat 2m
tune "4x4 extended" 4x4x6-extended 1m
# At its official height it loses too seldom to measure.
tune "4x4 basic" 4x4x7-basic 1m
tune "5x5 extended" 5x5x12-extended 3m
tune "5x5x6 extended" 5x5x6-extended 1m
tune "6x6 extended" 6x6x6-extended 3m
tune "10x1 classic" 10x1x20-classic 3m

# Flat blocks too lose slowly, and need a milder discount than the usual one.
train $(times 3 3x3x8-flat) $(times 5 3x3x6-basic) $(times 8 3x3x12-extended) \
  --drop-others --heights 6-12 --discount 94 --time 10m
train $(times 20 4x4x6-extended) 4x4x7-basic --time 15m
train $(times 5 5x5x6-extended) 5x5x12-extended --time 15m
# This pit is often lost slowly, over some 70 blocks, which takes long to learn.
train $(times 15 6x6x6-extended) 6x6x9-extended --drop-others --heights 6-12 --time 30m
train $(times 5 10x1x10-classic) $(times 3 10x1x20-classic) 10x1x20-tetris --time 10m

# The judge's network. It is never uploaded, so its size hardly matters. Hold the result to play-outs
# with `cargo bench --bench judge`.
judge() {
  blockout train "$@" --judge --characters 50000 --from judge-network.txt -o judge-network.txt
  # It is there to judge, so it is kept even where the gate finds it the weaker player.
  if [ -f judge-network.txt.last ]; then mv judge-network.txt.last judge-network.txt; fi
}

judge $(times 4 3x3x6-basic) $(times 4 3x3x12-extended) $(times 4 3x3x8-flat) --time 10m
judge $(times 8 4x4x6-extended) $(times 2 4x4x12-extended) $(times 3 4x4x10-basic) --time 15m
judge $(times 5 5x5x6-extended) $(times 5 5x5x12-extended) 5x5x12-flat 5x5x12-basic --time 45m
judge $(times 12 6x6x6-extended) 6x6x9-extended 6x6x12-extended --time 20m
judge $(times 4 10x1x10-classic) $(times 3 10x1x20-classic) $(times 3 10x1x20-tetris) --time 10m

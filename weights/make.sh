#!/usr/bin/env bash
# The method behind the shipped weights: one more round of it, from the files in this folder.
#
# Run it in an empty folder, with `blockout` on the PATH. It takes over two hours, and the last
# files that it names are the result. Budgets are times, so no two runs end alike: compare each case
# with `blockout risk --against ""` before you ship it.
set -euo pipefail
shipped=$(dirname "$0")
cp "$shipped/heuristic.txt" heuristic-0.txt
cp "$shipped/network.txt" network-0.txt
tuned=0
trained=0

tune() {
  blockout tune "$@" --keep-zeros --from "heuristic-$tuned.txt" -o "heuristic-$((tuned + 1)).txt"
  tuned=$((tuned + 1))
}

train() {
  blockout train "$@" --weights "heuristic-$tuned.txt" --from "network-$trained.txt" -o "network-$((trained + 1)).txt"
  trained=$((trained + 1))
}

# A case that is named N times gets N shares of the samples.
times() { for _ in $(seq "$1"); do echo "$2"; done; }

tune 3x3x8-flat --time 4m
tune 4x4x10-basic --time 4m
tune 5x5x12-extended --losses 50 --time 20m
tune 6x6x6-extended --losses 60 --time 13m
# The shipped Tetris weights began as DT-20's, and were adjusted with `blockout risk` too.
tune 10x1x20-classic --time 10m

# A floor's first model can be a copy of a similar floor's, as 6x6 began from 5x5.
train $(times 4 3x3x6-basic) $(times 9 3x3x12-extended) $(times 3 3x3x8-flat) --heights 6-12 --time 26m
train $(times 31 4x4x6-extended) 4x4x7-basic --heights 6-12 --time 15m
train $(times 4 5x5x6-extended) $(times 2 5x5x12-extended) --heights 6-12 --time 12m
train $(times 15 6x6x6-extended) 6x6x9-extended --heights 6-12 --time 13m
train $(times 5 10x1x10-classic) $(times 3 10x1x20-classic) 10x1x10-tetris --heights 10-20 --time 10m

echo "The result: heuristic-$tuned.txt and network-$trained.txt"

"""Checks the file for CodinGame: `python3 tests/upload.py FOLDER_WITH_THE_BINARIES`. RUSTC picks the compiler."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BINARIES = Path(sys.argv[1])
# So long that no noisy machine can break it. This checks the play, not the speed.
ALLOWANCE = ["--timeout-ms", "20000"]


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def build(folder, name, source, level):
    path = folder / f"{name}.rs"
    path.write_text(source, encoding="utf-8")
    rustc = os.environ.get("RUSTC", "rustc")
    run(rustc, "--edition=2021", "-Dwarnings", f"-Copt-level={level}", path, "-o", folder / name)
    return ["--bot", shlex.quote(str(folder / name)), *ALLOWANCE]


def upload_at_depth_1(copy):
    """The upload takes no flags, so this bundles a copy of the project whose default is depth 1."""
    shutil.copytree(".", copy, ignore=shutil.ignore_patterns("target", "node_modules", ".git"))
    agent, clock = copy / "src/bot/agent.rs", "Limit::Time(TURN_BUDGET)"
    source = agent.read_text(encoding="utf-8")
    assert source.count(clock) == 1
    agent.write_text(source.replace(clock, f"[{clock}, Limit::Depth(1)][1]"), encoding="utf-8")
    return run(BINARIES / "bundler", copy, "-o", "-")


def answers(folder, player):
    run(BINARIES / "blockout", "arena", "1", "2", "4", "7", "8", "--turns", "40", "--save", folder, *player)
    return [[turn["answer"] for turn in json.loads(game.read_text())["turns"]] for game in sorted(folder.iterdir())]


with tempfile.TemporaryDirectory() as scratch:
    scratch = Path(scratch)
    upload = run(BINARIES / "bundler", "--minify", "-o", "-")
    for unwanted in ["///", "#[doc", "#[test]", "cfg(test)", "feature=\"lab\"", "mod lab"]:
        assert unwanted not in upload, f"the upload holds {unwanted}"

    for level in [3, 0]:
        bot = build(scratch, f"level{level}", upload, level)
        table = run(BINARIES / "blockout", "arena", "2", "8", *bot)
        print(f"opt-level={level}\n{table}")
        assert "Won 2 of 2 games" in table

    fixed = build(scratch, "fixed", upload_at_depth_1(scratch / "copy"), 3)
    theirs, ours = answers(scratch / "upload", fixed), answers(scratch / "built-in", ["--depth", "1"])
    assert len(ours) == 5 and theirs == ours, "the upload moves differently"
    print("At depth 1 the upload makes the same moves as the built-in bot.")

"""Checks the files for CodinGame: `python3 tests/upload.py FOLDER_WITH_THE_BINARIES`. RUSTC picks the compiler."""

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


def copy_of_project(copy):
    shutil.copytree(".", copy, ignore=shutil.ignore_patterns("target", "node_modules", ".git"))
    return copy


def edited(text, old, new):
    assert text.count(old) == 1, old
    return text.replace(old, new)


def answers(folder, player):
    run(BINARIES / "blockout", "arena", "1", "2", "4", "7", "8", "--turns", "40", "--save", folder, *player)
    return [[turn["answer"] for turn in json.loads(game.read_text())["turns"]] for game in sorted(folder.iterdir())]


def check_play(scratch, name, upload):
    for level in [3, 0]:
        # A player may change the time in the editor. A short one keeps this check quick.
        quick = edited(upload, "const TURN_MS: u64 = 100;", "const TURN_MS: u64 = 10;")
        table = run(BINARIES / "blockout", "arena", "2", "8", *build(scratch, f"{name}{level}", quick, level))
        print(f"{name}, opt-level={level}\n{table}")
        assert "Won 2 of 2 games" in table


def check_same_moves(scratch, copy):
    """The upload takes no flags, so this bundles a copy of the project whose default is depth 1."""
    main, clock = copy / "src/bin/upload.rs", "Limit::Time(Duration::from_millis(TURN_MS))"
    main.write_text(edited(main.read_text(encoding="utf-8"), clock, f"[{clock}, Limit::Depth(1)][1]"), encoding="utf-8")
    fixed = build(scratch, "fixed", run(BINARIES / "bundler", copy, "-o", "-"), 1)
    theirs, ours = answers(scratch / "upload", fixed), answers(scratch / "built-in", ["--depth", "1"])
    assert len(ours) == 5 and theirs == ours, "the upload moves differently"
    print("At depth 1 the upload makes the same moves as the built-in bot.")


def check_typo_is_refused(copy):
    (copy / "weights/heuristic.txt").write_text("blockout-weights 2\n[3x3]\nhoels = -4\n")
    command = [BINARIES / "bundler", copy, "--bin", "blockout-heuristic", "-o", "-"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 1 and "weights/heuristic.txt: line 3" in result.stderr, result.stderr


def check_published_controllers(scratch):
    """They last as long as their papers say, and a bot like them goes through the bundler."""
    bot = scratch / "bot"
    (bot / "src").mkdir(parents=True)
    shutil.copy("examples/published_tetris.rs", bot / "src/main.rs")
    library = f"blockout = {{ path = {json.dumps(os.getcwd())}, default-features = false }}"
    (bot / "Cargo.toml").write_text(f'[package]\nname = "bot"\nedition = "2024"\n[dependencies]\n{library}\n')
    _, program, *allowance = build(scratch, "published", run(BINARIES / "bundler", bot, "-o", "-"), 3)
    for controller, lines in [("bcts", 3800), ("dt10", 5000), ("dt20", 4300)]:
        games = ["10x1x10-classic", "--turns", "0", "--games", "80", "--json", "--bot", f"{program} {controller}"]
        lasts = json.loads(run(BINARIES / "blockout", "arena", *games, *allowance))["cases"][0]["blocks_per_loss"]
        assert 1 / 1.5 < lasts["value"] / (2.5 * lines) < 1.5, (controller, lasts)


with tempfile.TemporaryDirectory() as scratch:
    scratch = Path(scratch)
    upload = run(BINARIES / "bundler", "-o", "-")
    length = len(upload.encode("utf-16-le")) // 2
    assert length <= 94_000, f"the upload has {length} characters, and leaves a user too little room"
    assert f"It has {length} of" in Path("README.md").read_text(encoding="utf-8"), f"the README should say {length}"
    assert "const ECHO_INPUT: bool = false;" in upload[:2000] and "const TURN_MS" in upload[:2000]
    for unwanted in ['#[doc="', "#[doc(", "#[test]", "cfg(test)", 'feature="lab"']:
        assert unwanted not in upload, f"the upload holds {unwanted}"
    check_play(scratch, "network", upload)

    readable = run(BINARIES / "bundler", "--bin", "blockout-heuristic", "-o", "-")
    assert "\nhole_layers = " in readable and "fn hole_layers" in readable and "blockout-network" not in readable
    assert "Layers that a hole keeps from clearing." in readable, "the features have lost their comments"
    assert len(readable) <= 94_000, "the heuristic upload leaves too little room to be edited and stay readable"
    check_play(scratch, "heuristic", readable)

    project = copy_of_project(scratch / "copy")
    check_same_moves(scratch, project)
    check_typo_is_refused(project)
    check_published_controllers(scratch)

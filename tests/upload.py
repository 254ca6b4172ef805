"""Checks the files for CodinGame: `python3 tests/upload.py FOLDER_WITH_THE_BINARIES`.

RUSTC picks the compiler.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BINARIES = Path(sys.argv[1])
# So long that no noisy machine can break it. This checks the play, not the speed.
PATIENT = ["--timeout-ms", "20000"]
# The rest of CodinGame's 100,000 characters is the user's room.
MOST_CHARACTERS = 94_000
# Each controller's mean number of lines in 10x10 Tetris, as its paper gives it.
PUBLISHED_LINES = {"bcts": 3800, "dt10": 5000, "dt20": 4300}
BLOCKS_PER_LINE = 2.5


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def bundle(*arguments):
    return run(BINARIES / "bundler", *arguments, "-o", "-")


def arena(*arguments):
    return run(BINARIES / "blockout", "arena", *arguments)


def edited(text, old, new):
    assert text.count(old) == 1, old
    return text.replace(old, new)


def build(program, source, opt_level):
    """Compiles a bundle, and returns the shell command that runs it."""
    file = program.with_suffix(".rs")
    file.write_text(source, encoding="utf-8")
    rustc = os.environ.get("RUSTC", "rustc")
    run(rustc, "--edition=2021", "-Dwarnings", f"-Copt-level={opt_level}", file, "-o", program)
    return shlex.quote(str(program))


def with_turn_ms(upload, time):
    """A player may change the time in the editor."""
    return edited(upload, "const TURN_MS: u64 = 100;", f"const TURN_MS: u64 = {time};")


def check_unoptimised(program, upload):
    """A move then takes a thousand times as long, and a short backstop keeps this check quick."""
    bot = build(program, with_turn_ms(upload, 10), opt_level=0)
    table = arena("2", "8", "--turns", "40", "--bot", bot, *PATIENT)
    print(f"{program.name}, unoptimised\n{table}")
    assert "Won 2 of 2 games" in table


def check_default_upload(scratch):
    upload = bundle()
    length = len(upload.encode("utf-16-le")) // 2
    assert length <= MOST_CHARACTERS, f"{length} characters leave a user too little room"
    for shown in re.findall(r"It has (\d+) of", Path("README.md").read_text(encoding="utf-8")):
        assert abs(int(shown) / length - 1) < 0.05, f"the README's {shown} is far from {length}"
    for setting in ["const ECHO_INPUT: bool = false;", "const TURN_MS"]:
        assert setting in upload[:2000], f"the upload does not open with {setting}"
    for unwanted in ['#[doc="', "#[doc(", "#[test]", "cfg(test)", 'feature="lab"']:
        assert unwanted not in upload, f"the upload holds {unwanted}"
    check_unoptimised(scratch / "network", upload)
    check_same_moves(scratch, upload)


def check_heuristic_upload(scratch):
    upload = bundle("--bin", "blockout-heuristic")
    assert "\nhole_layers = " in upload and "fn hole_layers" in upload
    assert "blockout-network" not in upload
    features = Path("src/bot/evaluator/heuristic/features.rs").read_text(encoding="utf-8")
    comment = re.search(r"/// (.*)\n *fn hole_layers", features)[1]
    assert comment in upload, "the features have lost their comments"
    assert len(upload) <= MOST_CHARACTERS, "there is too little room to edit it and stay readable"
    check_unoptimised(scratch / "heuristic", upload)
    check_same_moves(scratch, upload, "--eval", "heuristic")


def answers(folder, *player):
    """Those of each game, in five official cases and a dangerous one."""
    arena("1", "2", "4", "7", "8", "3x3x8-extended", "--turns", "40", "--save", folder, *player)
    games = [json.loads(file.read_text()) for file in sorted(folder.iterdir())]
    return [[turn["answer"] for turn in game["turns"]] for game in games]


def check_same_moves(scratch, upload, *flags):
    """With its backstop out of reach, a compiled upload plays as `--as-uploaded` does."""
    bot = build(scratch / "optimised", with_turn_ms(upload, 20000), opt_level=3)
    folder = Path(tempfile.mkdtemp(dir=scratch))
    uploaded = answers(folder / "uploaded", "--bot", bot, *PATIENT)
    built_in = answers(folder / "built-in", "--as-uploaded", *flags)
    assert len(built_in) == 6 and uploaded == built_in, "the upload moves differently"
    assert built_in != answers(folder / "depth-1", "--depth", "1", *flags)
    print("It makes the same moves as --as-uploaded", *flags)


def check_typo_is_refused(copy):
    (copy / "weights/heuristic.txt").write_text("blockout-weights 2\n[3x3]\nhoels = -4\n")
    command = [BINARIES / "bundler", copy, "--bin", "blockout-heuristic", "-o", "-"]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert ran.returncode == 1 and "weights/heuristic.txt: line 3" in ran.stderr, ran.stderr


def check_published_controllers(scratch):
    """They last as long as their papers say, and a bot like them goes through the bundler."""
    package = scratch / "bot"
    (package / "src").mkdir(parents=True)
    shutil.copy("examples/published_tetris.rs", package / "src/main.rs")
    library = f"blockout = {{ path = {json.dumps(os.getcwd())}, default-features = false }}"
    manifest = f'[package]\nname = "bot"\nedition = "2024"\n[dependencies]\n{library}\n'
    (package / "Cargo.toml").write_text(manifest)
    bot = build(scratch / "published", bundle(package), opt_level=3)
    # The mean of these games has a standard error of 16%.
    games = ["10x1x10-classic", "--turns", "0", "--games", "40", "--json", *PATIENT]
    for controller, published in PUBLISHED_LINES.items():
        case = json.loads(arena(*games, "--bot", f"{bot} {controller}"))["cases"][0]
        lines = case["blocks_per_loss"]["value"] / BLOCKS_PER_LINE
        print(f"{controller} clears {lines:.0f} lines, and {published} in its paper.")
        assert 1 / 1.5 < lines / published < 1.5


def main():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        check_default_upload(scratch)
        check_heuristic_upload(scratch)
        copy = scratch / "copy"
        shutil.copytree(".", copy, ignore=shutil.ignore_patterns("target", "node_modules", ".git"))
        check_typo_is_refused(copy)
        check_published_controllers(scratch)


main()

//! What the latest release's docs show keeps working, and what any release stored still opens.

use crate::support::*;
use serde_json::Value;

fn samples() -> Folder {
    let folder = Folder::new();
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples")).unwrap();
    for path in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        folder.write(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
    }
    folder
}

#[test]
fn the_documented_flags_are_taken() {
    let folder = samples();
    let player = "--weights weights-1.txt --network network-1.txt --eval network --portable";
    let learning = "--seed 1 --threads 1 --time 0.2s";
    for command in [
        format!("--depth 1 --echo-input {player}"),
        format!("play --time-ms 5 {player}"),
        format!("arena 3x3x4-basic@1 --games 2 --turns 9 --blocks 99 --time 9s --seed 1 --threads 1 {player}"),
        "arena 1 --save g --losses-only --cancel-luck --json --against '--depth 1' --turns 9".into(),
        "arena 1 --timeout-ms 9000 --first-timeout-ms 9000".into(),
        "arena 3x3x4-basic --turns 0 --against '--eval heuristic' --sprt 10".into(),
        format!("risk 3x3x4-basic --replicas 1 --turns 9 --walkers 2 --danger volume --save lost --against '' {learning}"),
        format!("replay replay-1.json --turn 1 --explain --depth 1 {player}"),
        "replay replay-1.json --turn 2 --input --history".into(),
        "replay replay-1.json --html page".into(),
        "replay replay-1.json replay-2.json --review".into(),
        format!("tune 3x3x4-basic --from weights-1.txt --generations 1 --losses 2 --keep-zeros --eval network -o w {learning}"),
        "features 3x3x4-basic --time 0.2s".into(),
        format!("train 3x3x4-basic --from network-1.txt --heights 4-5 --units 32 --discount 80 --characters 2000 -o n {learning}"),
        "puzzle --explain".into(),
    ] {
        folder.run(&command).ok();
    }
}

/// `keys` are in the object at each JSON pointer.
#[track_caller]
fn assert_keys(json: &Value, keys: &[(&str, &str)]) {
    for (pointer, keys) in keys {
        for key in keys.split_whitespace() {
            assert!(json.pointer(&format!("{pointer}/{key}")).is_some(), "{pointer}/{key} is gone");
        }
    }
}

const ESTIMATE: &str = "value low high";

#[test]
fn the_documented_keys_of_the_arena_are_there() {
    let duel = "arena 3x3x4-basic --weights weights-1.txt --against '--eval heuristic' --json";
    let case = "case official games wins losses censored blocks layers causes median_ms slowest_ms share_over_50_ms";
    assert_keys(
        &samples().run(&format!("{duel} --games 50 --against '--depth 1'")).json(),
        &[
            ("", "player seed turns cancel_luck interrupted"),
            ("/cases/0", case),
            ("/cases/0/win_rate", ESTIMATE),
            ("/cases/0/blocks_per_loss", ESTIMATE),
            ("/cases/0/depth_reached", "mean max"),
            ("/cases/0/first_losses/0", "game seed turn cause detail stderr repeat"),
            ("/against", "player cases"),
            ("/comparison/0", "case ratio verdict"),
            ("/comparison/0/first_differences/0", "game seed blocks lost repeat"),
            ("/overall", "ratio verdict"),
            ("/ranking/0", "player cases ratio_to_first comparison"),
        ],
    );
    let sequential = samples().run(&format!("{duel} --sprt 50")).json();
    assert_keys(&sequential, &[("/sprt", "percent llr bound decision")]);
}

#[test]
fn the_documented_keys_of_the_estimator_and_the_review_are_there() {
    let folder = samples();
    assert_keys(
        &folder.run("risk 3x3x4-basic --replicas 4 --walkers 2 --against '' --json").json(),
        &[
            ("", "player seed turns danger interrupted submission against"),
            ("/cases/0", "case reliability replicas replica_range causes faults"),
            ("/cases/0/loss_chance", ESTIMATE),
            ("/cases/0/blocks_per_loss", ESTIMATE),
            ("/comparison/0", "case ratio verdict"),
            ("/opponents/0", "player cases comparison"),
        ],
    );
    let game = "file result evaluator remarks blame decisive_turns totals";
    let totals = ("/totals", "luck error verdicts kinds");
    let turn = ("/turns/0", "turn luck error played best verdict kind risk");
    assert_keys(
        &folder.run("replay replay-1.json --review --json").json(),
        &[("", game), totals, turn],
    );
    let several = folder.run("replay replay-1.json replay-2.json --review --json").json();
    assert_keys(&several, &[("/games/1", game), totals]);
}

/// `tests/upload.py` bundles a whole program on the library, and the doc tests build the manual's.
#[test]
fn the_documented_library_plays_and_measures() {
    use blockout::{estimate_risk, measure, Agent, Case, Evaluator, Limit, Pit, Placement};

    #[derive(Clone)]
    struct Low;

    impl Evaluator for Low {
        fn cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
            let mut after = *pit;
            after.place(placement);
            after.layers().len() as f64
        }
    }

    let _: fn(&mut dyn blockout::Player, bool) -> std::process::ExitCode = blockout::answer_turns;
    let case: Case = "3x3x4-basic".parse().unwrap();
    let [weights, network] =
        ["weights-2", "network-2"].map(|name| project_file(&format!("tests/samples/{name}.txt")));
    let plain = || Agent::with_weights(weights.parse().unwrap(), Limit::Depth(0));
    let learned =
        || Agent::with_network(weights.parse().unwrap(), network.parse().unwrap(), Limit::Depth(0));
    let low = measure(&case, 100, None, 1, || Agent::with_evaluator(Low, Limit::Depth(0)))
        .blocks_per_loss;
    let better = estimate_risk(&case, 4, 1, plain).blocks_per_loss;
    assert!(low.high.unwrap() < better.low, "{low} against {better}");
    assert!(better.value < measure(&case, 100, None, 1, learned).blocks_per_loss.value);
}

#[test]
fn stored_weights_play_move_for_move_as_they_did() {
    let flags = "--weights weights-1.txt --network network-1.txt --against '--eval heuristic --weights weights-1.txt'";
    let json = samples().run(&format!("arena 3x3x4-basic --games 50 {flags} --json")).json();
    let totals = ["/cases/0/blocks", "/cases/0/layers", "/against/cases/0/blocks"];
    assert_eq!(totals.map(|total| number(json.pointer(total).unwrap())), [7330.0, 3062.0, 1039.0]);
}

#[test]
fn weights_and_networks_of_every_version_open() {
    for (version, network_version) in [(1, 1), (2, 2), (3, 2)] {
        let [network, heuristic] =
            [format!("--network network-{network_version}.txt"), "--eval heuristic".into()].map(
                |flags| {
                    let games = "arena 3x3x4-basic --turns 0 --games 100 --json";
                    let json = samples()
                        .run(&format!("{games} --weights weights-{version}.txt {flags}"))
                        .json();
                    number(&json["cases"][0]["blocks"])
                },
            );
        // The network plays far better than the weights that pick its candidates only if it is read right.
        assert!(heuristic > 1500.0 && network > 2.0 * heuristic, "{network} against {heuristic}");
    }
}

#[test]
fn replays_of_every_version_open() {
    for version in 1..=4 {
        let summary = samples().run(&format!("replay replay-{version}.json --verify")).ok();
        has(&summary, &["loss: The pit is full"]);
    }
}

/// With no time left, a run hands over what its checkpoint holds.
fn resumed(folder: &Folder, sample: &str, command: &str) -> String {
    let ran = folder
        .write("out.checkpoint", folder.read(sample))
        .run(&format!("{command} --time 0.001s -o out"));
    has(&ran.stderr, &["Resuming"]);
    ran.ok();
    folder.result("out")
}

#[test]
fn checkpoints_of_tuning_of_every_version_resume() {
    for (version, start, result) in [
        (1, "", "/result"),
        (2, "--from weights-2.txt", "/result"),
        (3, "--from weights-2.txt", "/state/0/result"),
    ] {
        let (folder, sample) = (samples(), format!("tune-{version}.json"));
        let stored: Value = serde_json::from_str(&folder.read(&sample)).unwrap();
        let holes = number(&stored.pointer(result).unwrap()["holes"]);
        let candidate = resumed(&folder, &sample, &format!("tune 3x3x4-basic {start}"));
        has(candidate.rsplit_once("[3x3x4-basic]").unwrap().1, &[&format!("\nholes = {holes}\n")]);
        folder
            .write("out.checkpoint", folder.read(&sample))
            .run(&format!("tune 3x3x4-basic {start} --generations 30 --losses 2 --time 5s -o out"))
            .ok();
    }
}

#[test]
fn checkpoints_of_training_of_every_version_resume() {
    for (version, start) in
        [(1, ""), (2, ""), (3, "--from network-2.txt"), (4, "--from network-2.txt")]
    {
        let (folder, sample) = (samples(), format!("train-{version}.json"));
        folder.write("out.checkpoint", folder.read(&sample));
        folder.starts_afresh(&format!("train 3x3x4-basic {start} --units 64"), "out", "--units");
        folder.write("net", resumed(&folder, &sample, &format!("train 3x3x4-basic {start}")));
        let [network, heuristic] = ["--network net", "--eval heuristic"].map(|player| {
            number(
                &folder
                    .run(&format!("arena 3x3x4-basic --turns 0 --games 100 --json {player}"))
                    .json()["cases"][0]["blocks"],
            )
        });
        assert!(network > 1.5 * heuristic, "version {version}: {network} against {heuristic}");
    }
}

#[cfg(unix)]
#[test]
fn parameters_and_their_checkpoints_of_every_version_open() {
    for version in 1..=2 {
        let (folder, sample) = (samples(), format!("parameters-{version}.json"));
        folder.write("bot", folder.read("bot.sh"));
        let bot = "--bot 'sh bot' --timeout-ms 30000";
        let candidate =
            resumed(&folder, &sample, &format!("tune 3x3x6-basic {bot} --param holes=-0.2"));
        assert!(
            candidate.starts_with("holes = -") && !candidate.starts_with("holes = -0.2\n"),
            "{candidate}"
        );
        let played = folder.run(&format!("arena 1 --bot 'echo $holes {{bumps}} >&2' --params params-{version}.txt --timeout-ms 30000"));
        has(&played.ok(), &["stderr | 5.12 0.5"]);
    }
}

#[test]
fn scores_of_every_version_open_and_take_more() {
    for version in 1..=2 {
        let folder = samples();
        let file = format!("--file scores-{version}.db --json");
        let rows = |command: &str| {
            let json = folder.run(&format!("{command} {file}")).json();
            Vec::from_iter(
                json["standings"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| format!("{} {}", it["name"], it["losses"])),
            )
        };
        assert_eq!(rows("score"), ["\"network\" 20", "\"heuristic\" 20"]);
        assert_eq!(rows("score again --eval heuristic --games 1").len(), 3);
        assert_eq!(rows("score --remove again"), rows("score"));
        assert_eq!(rows("score"), ["\"network\" 20", "\"heuristic\" 20"]);
    }
}

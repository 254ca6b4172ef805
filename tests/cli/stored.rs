//! What any release stored still opens. `tests/samples` has each version of each format.

use crate::support::*;

fn samples() -> Folder {
    let folder = Folder::new();
    folder.copy_files("tests/samples", ".");
    folder
}

/// The mean length of a player's games in the samples' case.
fn mean_blocks(folder: &Folder, player: &str) -> f64 {
    let case = folder.first_case(&format!("arena 3x3x4-basic --turns 0 --games 40 {player}"));
    number(&case["blocks"]) / number(&case["games"])
}

/// With no time left, a run hands over what its checkpoint holds.
fn resumed_result(folder: &Folder, checkpoint: &str, command: &str) -> String {
    folder.write("out.checkpoint", sample(checkpoint));
    let ran = folder.run(&format!("{command} {NO_TIME} -o out"));
    has(&ran.stderr, &["Resuming"]);
    ran.ok();
    folder.result("out")
}

#[test]
fn stored_weights_play_move_for_move_as_they_did() {
    let players = "--weights weights-1.txt --network network-1.txt \
                   --against '--eval heuristic --weights weights-1.txt'";
    let json = samples().json(&format!("arena 3x3x4-basic --games 50 {players}"));
    assert_eq!(json["cases"][0]["blocks"], 7330);
    assert_eq!(json["cases"][0]["layers"], 3062);
    assert_eq!(json["against"]["cases"][0]["blocks"], 1039);
}

#[test]
fn weights_and_networks_of_every_version_open() {
    let folder = samples();
    for (weights_version, network_version) in [(1, 1), (2, 2), (3, 2)] {
        let weights = format!("--weights weights-{weights_version}.txt");
        let heuristic = mean_blocks(&folder, &format!("{weights} --eval heuristic"));
        let network =
            mean_blocks(&folder, &format!("{weights} --network network-{network_version}.txt"));
        // Only a network that is read right plays far better than the weights that pick its moves.
        assert!(heuristic > 15.0 && network > 2.0 * heuristic, "{network} against {heuristic}");
    }
}

#[test]
fn replays_of_every_version_open() {
    let folder = samples();
    for version in 1..=4 {
        let summary = folder.run(&format!("replay replay-{version}.json --verify")).ok();
        has(&summary, &["loss: The pit is full"]);
    }
}

#[test]
fn checkpoints_of_tuning_of_every_version_resume() {
    for (checkpoint, start, result) in [
        ("tune-1.json", "", "/result"),
        ("tune-2.json", "--from weights-2.txt", "/result"),
        ("tune-3.json", "--from weights-2.txt", "/state/0/result"),
    ] {
        let folder = samples();
        let tune = format!("tune 3x3x4-basic {start}");
        let holes = number(&folder.read_json(checkpoint).pointer(result).unwrap()["holes"]);
        let candidate = resumed_result(&folder, checkpoint, &tune);
        let (_, section) = candidate.rsplit_once("[3x3x4-basic]").unwrap();
        has(section, &[&format!("\nholes = {holes}\n")]);

        // Given time, its search goes on.
        folder.write("on.checkpoint", sample(checkpoint));
        let _run = folder.start_learning(&format!("{tune} --generations 99999 --losses 2"), "on");
        wait_until(|| folder.read("on.checkpoint") != sample(checkpoint));
    }
}

#[test]
fn checkpoints_of_training_of_every_version_resume() {
    let heuristic = mean_blocks(&Folder::new(), "--eval heuristic");
    for (checkpoint, start) in [
        ("train-1.json", ""),
        ("train-2.json", ""),
        ("train-3.json", "--from network-2.txt"),
        ("train-4.json", "--from network-2.txt"),
    ] {
        let folder = samples();
        let train = format!("train 3x3x4-basic {start}");
        folder.write("out.checkpoint", sample(checkpoint));
        folder.starts_afresh(&format!("{train} --units 64"), "out", "--units");
        folder.write("net", resumed_result(&folder, checkpoint, &train));
        let network = mean_blocks(&folder, "--network net");
        assert!(network > 1.5 * heuristic, "{checkpoint}: {network} against {heuristic}");
    }
}

#[cfg(unix)]
#[test]
fn parameters_and_their_checkpoints_of_every_version_open() {
    for version in 1..=2 {
        let folder = samples();
        folder.write("bot", sample("bot.sh"));
        let tune = format!("tune 3x3x6-basic --bot 'sh bot' {PATIENT} --param holes=-0.2");
        let candidate = resumed_result(&folder, &format!("parameters-{version}.json"), &tune);
        assert!(candidate.starts_with("holes = -"), "{candidate}");
        assert!(!candidate.starts_with("holes = -0.2\n"), "{candidate}");

        let arena = format!("arena 1 --bot 'echo $holes {{bumps}} >&2' {PATIENT}");
        let report = folder.run(&format!("{arena} --params params-{version}.txt")).ok();
        has(&report, &["stderr | 5.12 0.5"]);
    }
}

#[test]
fn scores_of_every_version_open_and_take_more() {
    for version in 1..=2 {
        let folder = samples();
        let standings = |command| {
            folder.json(&format!("{command} --file scores-{version}.db"))["standings"].take()
        };
        let stored = standings("score");
        assert_eq!(column(&stored, "name"), ["network", "heuristic"]);
        assert_eq!(column(&stored, "losses"), [20, 20]);
        assert_eq!(array(&standings("score again --eval heuristic --games 1")).len(), 3);
        assert_eq!(standings("score --remove again"), stored);
        assert_eq!(standings("score"), stored);
    }
}

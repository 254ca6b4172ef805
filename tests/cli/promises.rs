//! The flags, JSON keys and library names that the latest release's docs show keep working.

use crate::support::*;
use serde_json::Value;
use std::io::{BufRead, BufReader};

const ESTIMATE: &str = "value low high";

fn samples() -> Folder {
    let folder = Folder::new().with_small_network();
    folder.copy_files("tests/samples", ".");
    folder
}

/// Each row has a JSON pointer, and keys that the object there must have.
#[track_caller]
fn assert_keys(json: &Value, rows: &[(&str, &str)]) {
    for (pointer, keys) in rows {
        for key in keys.split_whitespace() {
            assert!(json.pointer(&format!("{pointer}/{key}")).is_some(), "{pointer}/{key} is gone");
        }
    }
}

#[test]
fn the_documented_flags_are_taken() {
    let folder = samples();
    let player = "--weights weights-1.txt --network network-1.txt --eval network --portable";
    let run = "--seed 1 --threads 1 --time 0.05s";
    let risk = "--replicas 1 --turns 9 --walkers 2 --danger volume --save lost --against ''";
    let tune = "--from weights-1.txt --generations 1 --losses 2 --keep-zeros --eval network";
    let steering = "--hold holes --bound wells=-3..0 --only slopes --depth 1";
    let train = "--from network-1.txt --heights 4-5 --units 32 --discount 80 --characters 2000";
    for command in [
        &format!("--depth 1 --echo-input {player}"),
        &format!("play --time-ms 5 {player}"),
        &format!("arena 3x3x4-basic@1 --games 2 --turns 9 --blocks 99 {run} {player}"),
        "arena 3x3x4-basic --save g --losses-only --cancel-luck --json --against '--depth 1'",
        "arena 1 --timeout-ms 9000 --first-timeout-ms 9000 --name ours",
        "arena 3x3x4-basic --turns 0 --against '--eval heuristic' --sprt 10",
        "arena --from replay-1.json --turn 2 --games 2",
        &format!("risk 3x3x4-basic {risk} {run}"),
        &format!("replay replay-1.json --turn 1 --explain --depth 1 {player}"),
        "replay replay-1.json --turn 2 --input --history",
        "replay replay-1.json --html page",
        "replay replay-1.json replay-2.json --review",
        &format!("tune 3x3x4-basic {tune} -o w {run}"),
        &format!("tune {TINY} {steering} --candidate weights-2.txt {run}"),
        "features 3x3x4-basic --weights weights-1.txt --only holes --time 0.05s",
        &format!("train 3x3x4-basic {train} --drop-others -o n {run}"),
        "positions 3x3x4-basic --count 1",
        "puzzle --explain",
    ] {
        folder.run(command).ok();
    }
}

#[cfg(unix)]
#[test]
fn the_documented_flags_for_a_users_bot_are_taken() {
    let folder = crate::bots::folder_with_bot().with_small_network();
    folder.write("p", "holes = -2\nheight = -1");
    folder.write("source", "export holes=${holes:--9} # tune: holes\nexec sh bot");
    folder.write("params.txt", "holes = -2");
    let bot = format!("--bot 'sh bot {{height}}' {PATIENT}");
    let kinds = "--param holes=-4 --param height=-1:-3..0 --param beam=5:1..20:whole \
                 --param c=0.01:0.0001..10:log --param mode=fast:fast,safe";
    let steering = "--param holes=-9..0 --hold height --bound holes=-5..0 --only holes";
    let budget = format!("--generations 1 {NO_TIME}");
    for command in [
        &format!("tune 3x3x4-basic {bot} {kinds} {budget} -o first"),
        &format!("tune 3x3x4-basic {bot} --from p {steering} {budget} -o second"),
        &format!("grade 3x3x4-basic {NO_TIME} {bot} --params p --against 'sh bot'"),
        &format!("score one --games 1 --case 3x3x4-basic {bot} --params p --file s.db"),
        "score ours --games 1 --depth 1 --eval heuristic --file s.db",
        "score --rename one two --file s.db",
        "score --remove two --file s.db",
        "paste source",
        "paste source -o copy --run 'sh copy' --bot 'sh source' --case 3x3x4-basic",
    ] {
        folder.run(command).ok();
    }
}

/// It prints its address only once it has taken its flags. `board.rs` tries `--port`.
#[test]
fn the_documented_flags_of_the_board_are_taken() {
    let folder = samples();
    folder.write("holes.txt", "holes = -0.2");
    for flags in [
        "",
        "10x1x20-tetris --port 0 --time 5s",
        "replay-1.json --turn 2",
        "1 --bot 'sh bot.sh' --params holes.txt",
    ] {
        let mut board = Running(folder.spawn(&format!("board --no-open {flags}")));
        let mut address = String::new();
        BufReader::new(board.0.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        assert!(address.starts_with("http://127.0.0.1:"), "board {flags} prints {address:?}");
    }
}

#[test]
fn the_documented_keys_of_the_arena_are_there() {
    let folder = samples();
    let duel = "arena 3x3x4-basic --weights weights-1.txt --against '--eval heuristic'";
    assert_keys(
        &folder.json(&format!("{duel} --games 9 --against '--depth 1'")),
        &[
            ("", "player seed turns cancel_luck interrupted"),
            ("/cases/0", "case official games wins losses censored blocks layers causes"),
            ("/cases/0", "median_ms slowest_ms slowest_first_turn_ms share_over_50_ms"),
            ("/cases/0/win_rate", ESTIMATE),
            ("/cases/0/blocks_per_loss", ESTIMATE),
            ("/cases/0/depth_reached", "mean max"),
            ("/cases/0/first_losses/0", "game seed turn cause detail stderr repeat"),
            ("/against", "player cases"),
            ("/comparison/0", "case ratio verdict finding"),
            ("/comparison/0/first_parting", "game seed turn"),
            ("/comparison/0/first_differences/0", "game seed blocks lost repeat"),
            ("/overall", "ratio verdict"),
            ("/ranking/0", "player cases ratio_to_first comparison"),
        ],
    );
    let sequential = folder.json(&format!("{duel} --sprt 50"));
    assert_keys(&sequential, &[("/sprt", "percent llr bound decision")]);
    let taken_over = folder.json("arena --from replay-1.json --turn 2 --games 2");
    assert_keys(&taken_over, &[("", "turn real/cases fresh/cases")]);
}

#[test]
fn the_documented_keys_of_the_estimator_and_the_review_are_there() {
    let folder = samples();
    assert_keys(
        &folder.json(&format!("risk {TINY} --replicas 4 --walkers 2 --against ''")),
        &[
            ("", "player seed turns danger interrupted submission against"),
            ("/cases/0", "case reliability replicas replica_range at_most causes faults"),
            ("/cases/0/loss_chance", ESTIMATE),
            ("/cases/0/blocks_per_loss", ESTIMATE),
            ("/comparison/0", "case ratio verdict"),
            ("/opponents/0", "player cases comparison"),
        ],
    );
    let game = "file result evaluator remarks blame decisive_turns totals";
    let totals = ("/totals", "luck error verdicts kinds causes");
    let turn = "turn luck error played best best_at_first_sight best_ahead verdict kind risk";
    let one = folder.json("replay replay-1.json --review");
    assert_keys(&one, &[("", game), totals, ("/turns/0", turn)]);
    let several = folder.json("replay replay-1.json replay-2.json --review");
    assert_keys(&several, &[("/games/1", game), totals]);
}

#[test]
fn the_documented_keys_of_the_other_commands_are_there() {
    let folder = samples();
    let worth = "feature weight fitted_weight misfit_percent strength_without time_share";
    let features = folder.json("features 3x3x4-basic --only holes --time 0.01s");
    assert_keys(&features, &[("/features/0", worth)]);

    let grades = folder.json("grade 3x3x4-basic --against '--eval heuristic' --time 0.01s");
    let figures = "error first_less_this ratio verdict finding";
    assert_keys(&grades, &[("", "moves"), ("/players/1", "player fault")]);
    assert_keys(&grades, &[("/players/1/overall", figures)]);
    assert_keys(&grades, &[("/players/1/cases/3x3x4-basic", figures)]);

    let standing = "name player games losses ratio_to_first ratio_to_best";
    let scores = folder.json("score --file scores-2.db");
    assert_keys(&scores, &[("", "conditions"), ("/standings/1", standing)]);

    let position = folder.run("positions 3x3x4-basic --count 1").json();
    assert_keys(&position, &[("", "input"), ("/moves/0", "answer risk")]);

    let explained = folder.json("replay replay-1.json --turn 1 --explain");
    assert_keys(&explained, &[("", "set evaluator answer played legal fitting")]);
    assert_keys(&explained, &[("/moves/0", "rank move risk score features")]);

    folder.run("arena 6 --eval heuristic --against '--weights weights-1.txt' --save .").ok();
    let parting = folder.json("replay 1-3x3x8-flat-seed0.json 1-3x3x8-flat-seed0-b.json");
    assert_keys(&parting, &[("", "turn odds_ratio"), ("/moves/0", "answer risk result")]);
    assert_keys(&parting, &[("/swings/0", "feature counts weights")]);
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
    let weights: blockout::WeightsFile = sample("weights-2.txt").parse().unwrap();
    let network: blockout::NetworkFile = sample("network-2.txt").parse().unwrap();
    let low_bot = || Agent::with_evaluator(Low, Limit::Depth(0));
    let heuristic_bot = || Agent::with_weights(weights.clone(), Limit::Depth(0));
    let network_bot = || Agent::with_network(weights.clone(), network.clone(), Limit::Depth(0));
    let low = measure(&case, 50, None, 1, low_bot).blocks_per_loss;
    let heuristic = estimate_risk(&case, 4, 1, heuristic_bot).blocks_per_loss;
    let learned = measure(&case, 50, None, 1, network_bot).blocks_per_loss;
    assert!(low.high.unwrap() < heuristic.low, "{low} against {heuristic}");
    assert!(heuristic.value < learned.value, "{heuristic} against {learned}");
}

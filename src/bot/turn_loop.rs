//! The conversation with the referee, on standard input and output.

use super::agent::{Agent, Decision, Settings};
use super::heuristic::Moves;
use super::vector::Isa;
use crate::game::{read_turn, InputError, LineReader, Turn};
use std::io::{stderr, stdin, stdout, IsTerminal, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Answers turns until the input ends. With `echo`, each turn's input goes to stderr as well.
pub fn run(settings: &Settings, echo: bool) -> ExitCode {
    if stdin().is_terminal() {
        log("Waiting for a turn on standard input (`width height depth shape`, then the block).\n\
             Ctrl-D ends. To watch a game instead, try `blockout arena` or `blockout --help`.\n");
    }
    match answer_turns(settings, echo) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log(&format!("error: standard input: {error}\n"));
            ExitCode::from(2)
        }
    }
}

fn answer_turns(settings: &Settings, echo: bool) -> Result<(), InputError> {
    let mut lines = LineReader::new(stdin().lock());
    let mut agent = Agent::new(settings);
    let mut is_first = true;
    while let Some(first_line) = lines.next_line()? {
        let arrival = Instant::now();
        let (pit, block) = read_turn(&first_line, &mut lines)?;
        let turn = Turn { pit: &pit, block: &block };
        if echo {
            log(&turn.to_string());
        }
        let build = if std::mem::take(&mut is_first) {
            describe_build(settings, turn)
        } else {
            String::new()
        };
        let decision = agent.decide(turn, &arrival);
        // CodinGame shows what stderr got before the answer with this turn.
        log(&format!("{}{build}\n", summary(&decision, arrival.elapsed())));
        if writeln!(stdout(), "{}", decision.mv).is_err() {
            break;
        }
    }
    Ok(())
}

pub fn summary(Decision { found, judge, .. }: &Decision, time: Duration) -> String {
    let value = match found.best {
        Some(best) if judge.network.is_some() => format!("risk {:.1e}", best.cost),
        Some(best) => format!("score {:.0}", -best.cost),
        None => "no way out".into(),
    };
    format!(
        "depth {}, {} placements, {:.1} ms, {value}",
        found.depth,
        found.placements,
        time.as_secs_f64() * 1e3
    )
}

/// Times the heuristic for a millisecond: an unoptimised build is about a hundred times slower.
fn describe_build(settings: &Settings, Turn { pit, block }: Turn) -> String {
    let moves = Moves::new(settings.isa, pit.size().floor, block);
    let heuristic = settings.judge(pit.size(), None).heuristic;
    let (start, mut scores, mut scored) = (Instant::now(), Vec::new(), 0);
    while start.elapsed() < Duration::from_millis(1) {
        heuristic.score(pit, &moves, &mut scores);
        scored += scores.len().max(1);
    }
    let path = if settings.isa == Isa::Portable { "off" } else { "on" };
    format!(
        "; vector path {path}, {} ns a placement",
        start.elapsed().as_nanos() / scored.max(1) as u128
    )
}

/// A closed stderr is no reason to stop playing.
fn log(text: &str) {
    let _ = stderr().write_all(text.as_bytes());
}

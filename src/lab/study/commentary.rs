//! A review in words, for the terminal, the page and the board. They suit a person as well as a bot.

use super::replay::Replay;
use super::review::THOROUGH_TURNS;
use super::review::{Blame, Conclusion, Flaw, Mark, Reason, Review, Totals, TurnReview};
use crate::lab::common::text::{count, counted, listed, rarity, times};
use crate::lab::measure::arena::referee::Loss;

/// From this risk on, a factor says little, so the words give both risks.
const HIGH_RISK: f64 = 0.1;

/// A turn in a sentence or two. It names the best move as an answer, such as `4 3 0`.
pub fn of_turn(turn: &TurnReview) -> String {
    let mut text = of_move(turn);
    if let (Some(best), true) = (turn.assessment.best(), turn.mark != Mark::Best) {
        text += &format!(" Best is {}.", best.placement.mv);
    }
    text + &of_block(turn)
}

/// What the move was like.
pub fn of_move(turn: &TurnReview) -> String {
    let article = if turn.mark == Mark::Inaccuracy { "An" } else { "A" };
    match (turn.mark, turn.flaw) {
        (_, Some(Flaw::Loss(Loss::Overflow))) => {
            "A blunder: it overflows, and another move fits.".into()
        }
        (mark, Some(flaw @ Flaw::Loss(_))) => format!("{article} {mark}: it {flaw}."),
        (mark, Some(flaw)) => format!("{article} {mark}: it {flaw}.{}", harm(turn)),
        (Mark::Unknown, _) => "The move is not known, or may be meant for another turn.".into(),
        (Mark::Forced, _) => "Every move overflows.".into(),
        (Mark::Best, _) => "The best move.".into(),
        _ => "A good move.".into(),
    }
}

/// A sentence after a space, if the block was bad luck.
pub fn of_block(turn: &TurnReview) -> String {
    let (Some(luck), true) = (turn.luck, turn.is_unlucky()) else { return String::new() };
    match turn.assessment.best().and_then(|best| best.risk) {
        Some(risk) if risk < HIGH_RISK => format!(
            " The block was bad luck: it made a loss {} times as likely.",
            times((-luck).exp2())
        ),
        _ => " The block was bad luck.".into(),
    }
}

fn harm(turn: &TurnReview) -> String {
    let best = turn.assessment.best().and_then(|best| best.risk);
    let (Some(risk), Some(best)) = (turn.risk, best) else { return String::new() };
    if risk >= HIGH_RISK {
        return format!(" This move raised the risk from {} to {}.", rarity(best), rarity(risk));
    }
    let comfort = if turn.is_at_stake() { "" } else { ", though the pit is still safe" };
    format!(" This move made a loss {} times as likely{comfort}.", times(turn.error.exp2()))
}

/// As in "2 blunders, 1 mistake and 3 unlucky blocks".
pub fn of_totals(totals: &Totals) -> String {
    let counts = [
        (totals.count(Mark::Blunder), "blunder"),
        (totals.count(Mark::Mistake), "mistake"),
        (totals.count(Mark::Inaccuracy), "inaccurate move"),
        (totals.unlucky_blocks, "unlucky block"),
    ];
    let present = counts.iter().filter(|(number, _)| *number > 0);
    let parts: Vec<String> = present.map(|&(number, noun)| counted(number, noun)).collect();
    if parts.is_empty() {
        return "no bad move".into();
    }
    listed(&parts)
}

/// Why the game ended as it did, and then what limits the review.
pub fn remarks(replay: &Replay, review: &Review, conclusion: &Conclusion) -> Vec<String> {
    let mut remarks = vec![of_ending(conclusion)];
    remarks.extend(of_judge(review));
    if review.has_network && review.turns.len() > THOROUGH_TURNS {
        let turns = count(THOROUGH_TURNS as u64);
        remarks.push(format!("Luck is measured in the last {turns} turns only."));
    }
    if replay.lacks_start() {
        remarks.push("The file begins in the middle of a game.".into());
    }
    if replay.steps.iter().any(|step| step.is_before_gap) {
        remarks.push("Some turns are missing from the file.".into());
    }
    remarks
}

/// What the reader must know before trusting any grade, if anything.
pub fn of_judge(review: &Review) -> Option<String> {
    if !review.has_network {
        return Some(
            "The judge does not cover this pit, so there are no figures. The grades are the \
             heuristic's rough opinion. `blockout train` can teach it this pit."
                .into(),
        );
    }
    of_set(review)
}

/// Which set was assumed, if the blocks fit several.
pub fn of_set(review: &Review) -> Option<String> {
    let (Some(set), Some(rival)) = (&review.set, review.rival_sets.first()) else { return None };
    let rivals: Vec<String> = review.rival_sets.iter().map(ToString::to_string).collect();
    Some(format!(
        "The set is assumed to be {set}. These blocks fit {} too, and the risk depends on which: \
         name another as in --set {rival}.",
        listed(&rivals)
    ))
}

pub fn of_ending(conclusion: &Conclusion) -> String {
    match &conclusion.reason {
        Reason::NotLost => "The game was not lost.".into(),
        Reason::Unknown => "The file does not say how the game ended.".into(),
        Reason::StaleAnswers(turn) => format!(
            "The bot lost by printing more than one line in turn {}: every later answer was stale.",
            count(*turn)
        ),
        Reason::Fault(Some((cause, detail))) if !detail.is_empty() => {
            format!("The last answer lost the game, and no block did: {cause} ({detail}).")
        }
        Reason::Fault(Some((cause, _))) => {
            format!("The last answer lost the game, and no block did: {cause}.")
        }
        Reason::Fault(None) => "The last answer lost the game: it was late or malformed.".into(),
        Reason::LastMove => {
            "The last move lost the game: it overflows, and another move fits.".into()
        }
        Reason::StartMissing => {
            "The pit is in trouble from the file's first turn on, so the cause cannot be told."
                .into()
        }
        Reason::NoJudge => "The pit overflowed.".into(),
        Reason::Collapse { first, totals } => {
            let cause = match conclusion.blame() {
                Some(Blame::Player) => "Bad moves",
                Some(Blame::Luck) => "Bad luck",
                _ => "Bad moves and bad luck",
            };
            format!(
                "{cause} lost this game. From turn {} on the pit was never safe again, and those \
                 turns had {}.",
                count(*first as u64 + 1),
                of_totals(totals)
            )
        }
    }
}

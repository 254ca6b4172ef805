//! How the players of one run compare: case by case, overall, and by the sequential test.

use super::Report;
use crate::arena::{duels, letter, replay_name, Case, Difference, Parting};
use crate::cli::terminal::{row, table};
use crate::stats::{standings, Decision, Duel, Estimate, Sprt};
use crate::text::{count, counted, figure, printable, shell_word};
use serde_json::{json, Value};

/// How many of the games that ended differently the text lists.
const LISTED: usize = 3;

impl Report<'_> {
    pub(super) fn comparison_text(&self) -> String {
        let mut text =
            if self.arena.entrants.len() == 2 { self.duel_text(1) } else { self.ranking_text() };
        if let Some(sprt) = self.arena.sprt {
            text += &format!("\n{}\n", self.sprt_text(sprt));
        }
        text
    }

    fn ranking_text(&self) -> String {
        let mut rows = vec![row!["blocks per loss"]];
        rows[0].extend((0..self.arena.entrants.len()).map(|index| letter(index).to_string()));
        rows[0].push(String::new());
        for (case, tallies) in self.arena.cases.iter().zip(self.tallies) {
            let figures = tallies.iter().map(|tally| tally.blocks_per_loss());
            let cells = figures.map(|it| it.value.map_or(format!("> {}", figure(it.low)), figure));
            rows.push([case.label()].into_iter().chain(cells).collect());
        }
        let names: Vec<String> = self
            .arena
            .entrants
            .iter()
            .enumerate()
            .map(|(index, it)| format!("{}: {}", letter(index), it.name))
            .collect();
        format!("\n{}\n{}", table(rows), standings_table(&self.ranking(), &names, "A"))
    }

    /// Where two players first part, and how to look at that.
    fn parting_text(&self, other: usize) -> String {
        let partings = self
            .results(other)
            .enumerate()
            .filter_map(|(index, (_, it))| Some((index, it.first_parting?)));
        let Some((index, Parting { game, seed, turn })) = partings.min() else {
            return String::new();
        };
        let turn = turn + self.arena.start.as_ref().map_or(0, |start| start.turns_before);
        let mut text = format!(
            "\nThey first part in {}, game {game}, at turn {}.",
            self.arena.cases[index].label().trim(),
            count(turn)
        );
        match self.arena.save.as_ref().filter(|saving| !saving.losses_only) {
            Some(saving) => {
                let path =
                    |entrant| saving.folder.join(replay_name(self.arena, index, seed, entrant));
                let [first, second] =
                    [0, other].map(|entrant| shell_word(&path(entrant).to_string_lossy()));
                text += &format!("\n  look at it: blockout replay {first} {second}\n");
            }
            None => text += " With --save, `replay` shows both games there.\n",
        }
        text
    }

    /// The first player against another.
    fn duel_text(&self, other: usize) -> String {
        let name = letter(other);
        let mut rows = vec![row!["blocks per loss (95%)", "A", name, "ratio", "verdict"]];
        let duels = duels(self.tallies, 0, other);
        for (index, case) in self.arena.cases.iter().enumerate() {
            let [first, second] = [0, other].map(|it| self.tallies[index][it].blocks_per_loss());
            let duel = &duels[index..=index];
            rows.push(row![case.label(), first, second, duel[0].ratio(), verdict(duel)]);
        }
        if duels.len() > 1 {
            rows.push(row!["overall", "", "", Duel::overall(&duels), verdict(&duels)]);
        }
        let mut text = table(rows) + &self.parting_text(other);
        for (case, difference) in
            self.differences(other).take(LISTED).filter(|_| self.arena.start.is_none())
        {
            let [first, second] = [0, 1].map(|side| ending(difference, side));
            text += &format!(
                "\n{}, game {}: A {first}, and {name} {second}\n",
                case.label(),
                difference.game
            );
            for (name, command) in
                ['A', name].into_iter().zip(self.repeat_commands(case, other, difference))
            {
                text += &format!("  repeat {name}: {command}\n");
            }
        }
        text
    }

    fn sprt_text(&self, sprt: Sprt) -> String {
        let duels = duels(self.tallies, 0, 1);
        let evidence = sprt.log_likelihood_ratio(&duels);
        let percent = format!("{}%", sprt.percent());
        let conclusion = match sprt.decide(evidence) {
            Decision::Accepted => format!("A is better: it is nearer to lasting {percent} longer than to lasting equally long"),
            Decision::Rejected => format!("A is not better by {percent}"),
            Decision::Open if duels.iter().all(|duel| duel.losses() == 0) => {
                "undecided, as nobody lost; take a harder case, --turns 0, or `blockout risk`".into()
            }
            Decision::Open => "undecided when the run ended".into(),
        };
        let games = counted(self.results(0).map(|(_, tally)| tally.games()).sum(), "game");
        format!(
            "Sequential test after {games} (LLR {evidence:.2}, bounds ±{:.2}): {conclusion}.",
            Sprt::BOUND
        )
    }

    pub(super) fn add_comparison(&self, json: &mut Value) {
        json["against"] = self.player_json(1);
        json["comparison"] = self.duel_json(1);
        json["overall"] = json!({"ratio": self.overall(1), "verdict": self.overall(1).verdict()});
        if self.arena.entrants.len() > 2 {
            let mut ranking = Vec::new();
            for (index, ratio) in self.ranking() {
                let mut player = self.player_json(index);
                player["ratio_to_first"] = json!(ratio);
                player["comparison"] = if index == 0 { Value::Null } else { self.duel_json(index) };
                ranking.push(player);
            }
            json["ranking"] = ranking.into();
        }
        if let Some(sprt) = self.arena.sprt {
            let llr = sprt.log_likelihood_ratio(&duels(self.tallies, 0, 1));
            json["sprt"] = json!({"percent": sprt.percent(), "llr": llr, "bound": Sprt::BOUND, "decision": sprt.decide(llr)});
        }
    }

    fn duel_json(&self, other: usize) -> Value {
        let mut cases = Vec::new();
        for (case, tallies) in self.arena.cases.iter().zip(self.tallies) {
            let ratio = tallies[0].against(&tallies[other]).ratio();
            let mut differences = Vec::new();
            for difference in tallies[other].first_differences.values() {
                let mut json = json!(difference);
                json["repeat"] = json!(self.repeat_commands(case, other, difference));
                differences.push(json);
            }
            cases.push(json!({"case": case.to_string(), "ratio": ratio, "verdict": ratio.verdict(), "first_parting": tallies[other].first_parting, "first_differences": differences}));
        }
        cases.into()
    }

    /// The first player's blocks per loss over another's.
    fn overall(&self, other: usize) -> Estimate {
        Duel::overall(&duels(self.tallies, 0, other))
    }

    fn ranking(&self) -> Vec<(usize, Estimate)> {
        let rows = |entrant| self.results(entrant).map(|(_, tally)| &tally.rows[..]).collect();
        standings(&(0..self.arena.entrants.len()).map(rows).collect::<Vec<_>>(), 0)
    }

    fn differences(&self, other: usize) -> impl Iterator<Item = (&Case, &Difference)> {
        self.results(other)
            .flat_map(|(case, tally)| tally.first_differences.values().map(move |it| (case, it)))
    }

    fn repeat_commands(&self, case: &Case, other: usize, difference: &Difference) -> [String; 2] {
        [0, other].map(|index| {
            self.repeat_command(case, &self.arena.entrants[index].flags, difference.seed)
        })
    }
}

/// Players by their rank, each with its blocks per loss over those of the `anchor`.
pub fn standings_table(standings: &[(usize, Estimate)], names: &[String], anchor: &str) -> String {
    let mut rows = vec![row![
        "rank",
        format!("blocks per loss, over {}'s (95%)", printable(anchor)),
        "player"
    ]];
    for (rank, (index, ratio)) in (1..).zip(standings) {
        let ratio = if *ratio == Estimate::ONE { "1".into() } else { ratio.to_string() };
        rows.push(row![rank, ratio, printable(&names[*index])]);
    }
    table(rows)
}

fn verdict(cases: &[Duel]) -> String {
    if cases.iter().all(|duel| duel.is_identical) {
        "the same, move for move".into()
    } else if cases.iter().all(|duel| duel.losses() == 0) {
        "neither lost: try a harder case, or `blockout risk`".into()
    } else {
        format!("A is {}", Duel::overall(cases).verdict())
    }
}

fn ending(difference: &Difference, side: usize) -> String {
    match difference.lost[side] {
        true => format!("lost at turn {}", count(difference.blocks[side] + 1)),
        false => "won".into(),
    }
}

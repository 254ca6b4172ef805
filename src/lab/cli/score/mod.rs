//! `score`.

mod report;

use super::shared::players::{plain_name, Players};
use super::shared::run_flags::Threads;
use super::shared::values;
use super::shared::{finish, finish_json, loss_text, note, Notes, Typed};
use crate::lab::common::files::{self, Output};
use crate::lab::common::monitor::{Monitor, Until};
use crate::lab::common::plot::{standings_svg, SIGNATURE};
use crate::lab::measure::arena::{Case, MAX_GAMES};
use crate::lab::measure::scores::{self, Book, Conditions, Standings, Store, Unplayable};
use anyhow::{anyhow, bail, ensure, Context, Result};
use clap::{value_parser, Args};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

/// Low pits, in which a decent bot still loses often enough to count.
const CASES: [&str; 2] = ["4x4x6-extended@0", "5x5x6-extended@0"];
const TURNS: u64 = 500;
const GAMES: u32 = 50;

/// Keep the results of named versions of a bot, and rank them
#[derive(Args)]
#[command(mut_arg("against", |against| against.hide(true)))]
#[command(after_help = "\
With a name, that version plays the games that it lacks, on the blocks that the others got. With \
none, it only prints the standings. The first run fixes the cases, turns and seed.

Examples:
  blockout score v1 --bot \"python3 bot.py\"
  blockout score v2 --bot \"python3 bot.py\" --params params.txt
  blockout score")]
pub struct Arguments {
    /// The version's name
    #[arg(value_parser = plain_name)]
    name: Option<String>,
    /// A case to play, such as 8 or 4x4x6-extended [default: 4x4x6-extended and 5x5x6-extended]
    #[arg(long = "case", value_name = "CASE", requires = "name")]
    cases: Vec<String>,
    /// Games for each case [default: as many as any version has, and at least 50]
    #[arg(
        long,
        value_name = "N",
        requires = "name",
        value_parser = value_parser!(u32).range(1..=MAX_GAMES as i64 / 100)
    )]
    games: Option<u32>,
    /// Stop after this long, such as 90s or 5m, and keep the games so far
    #[arg(long, requires = "name", hide_short_help = true, value_parser = values::duration)]
    time: Option<Duration>,
    /// Blocks after which a game ends [default: 500]
    #[arg(
        long,
        value_name = "N",
        requires = "name",
        hide_short_help = true,
        value_parser = value_parser!(u64).range(1..)
    )]
    turns: Option<u64>,
    /// Another number gives other blocks [default: 0]
    #[arg(
        long,
        value_name = "N",
        requires = "name",
        hide_short_help = true,
        allow_negative_numbers = true,
        value_parser = values::seed
    )]
    seed: Option<u64>,
    /// Take a version and its games out
    #[arg(
        long,
        value_name = "NAME",
        conflicts_with_all = ["name", "rename"],
        value_parser = plain_name
    )]
    remove: Option<String>,
    /// Give a version another name
    #[arg(
        long,
        value_names = ["OLD", "NEW"],
        num_args = 2,
        conflicts_with = "name",
        value_parser = plain_name,
        action = clap::ArgAction::Set
    )]
    rename: Vec<String>,
    /// Where the results are kept; FILE.svg plots them
    #[arg(long, value_name = "FILE", default_value = report::USUAL_FILE, hide_short_help = true)]
    file: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// Print the standings as JSON
    #[arg(long, hide_short_help = true)]
    json: bool,
    #[command(flatten)]
    players: Players,
}

impl Arguments {
    pub fn run(self, typed: Typed) -> Result<ExitCode> {
        ensure!(
            self.players.against.is_empty(),
            "each version is compared with the others, so there is no --against"
        );
        ensure!(
            self.name.is_some() || !self.players.is_given(),
            "give this version a name, as in `{}`",
            typed.with_words(vec!["v1".into()])
        );
        ensure!(
            self.file != Path::new("-"),
            "scores need a file of their own, not standard output"
        );
        let is_changed = self.name.is_some() || self.remove.is_some() || !self.rename.is_empty();
        let book = if is_changed {
            Some(self.change()?)
        } else {
            Book::read(&self.file).with_context(|| files::name(&self.file))?
        };
        let Some(book) = book else {
            bail!(
                "there are no scores yet in {}; name a version, as in `blockout score v1 --bot \
                 COMMAND`",
                self.file.display()
            );
        };
        let standings = Standings::of(&book);
        // Whoever may only read the scores still gets them.
        let plot = self.plot(&standings).unwrap_or_else(|error| {
            note(format!("No plot: {error:#}"));
            None
        });
        if self.json {
            return finish_json(report::json(&book, &standings));
        }
        let text = report::text(&book, &standings, plot.as_deref())?;
        finish(&(text + &report::next_step(&book, &standings, &self.file)))
    }

    fn change(&self) -> Result<Book> {
        let terminal = self.threads.start()?;
        let usual = Conditions { cases: CASES.map(String::from).into(), turns: TURNS, seed: 0 };
        let mut store = Store::open(&self.file, self.conditions(usual)?, &terminal)
            .with_context(|| files::name(&self.file))?;
        let is_same = self.conditions(store.book.conditions.clone())? == store.book.conditions;
        ensure!(
            is_same,
            "{}: its versions played other cases, turns or seeds; choose another --file",
            self.file.display()
        );
        if let Some(name) = &self.name {
            self.play(&mut store, name, &terminal)?;
        } else if let Some(name) = &self.remove {
            store.remove(name)?;
        } else if let [old, new] = &self.rename[..] {
            store.rename(old, new)?;
        }
        if terminal.should_stop() {
            let note =
                "Interrupted. The games so far are kept, and the same command plays the rest.";
            terminal.note(note.into());
        }
        Ok(store.book)
    }

    fn play(&self, store: &mut Store, name: &str, monitor: &dyn Monitor) -> Result<()> {
        // Read once, so that an edit of our weights or of --params changes nothing in this run.
        let mut entrants = self.players.entrants()?;
        self.players.check(&entrants, &store.book.conditions.cases()?)?;
        let entrant = entrants.remove(0);
        let games = self.games.unwrap_or(store.book.most_games().max(GAMES));
        let until = Until::after(self.time, monitor);
        scores::play(store, name, &entrant, games, &until).map_err(|error| {
            match error.downcast_ref() {
                Some(Unplayable(fault)) => {
                    anyhow!("{}", loss_text(&error, fault, entrant.command.as_deref()).trim_end())
                }
                None => error,
            }
        })
    }

    /// The conditions that the flags give, and else the `usual` ones.
    fn conditions(&self, usual: Conditions) -> Result<Conditions> {
        let kinds = Case::kinds(values::cases(&self.cases)?);
        let cases: Vec<String> = kinds.iter().map(|case| case.with_seed(0)).collect();
        Ok(Conditions {
            cases: if cases.is_empty() { usual.cases } else { cases },
            turns: self.turns.unwrap_or(usual.turns),
            seed: self.seed.map_or(usual.seed, u64::cast_signed),
        })
    }

    fn plot(&self, standings: &Standings) -> Result<Option<PathBuf>> {
        let mut names = Vec::new();
        let mut ratios = Vec::new();
        for version in &standings.versions {
            names.push(version.name.clone());
            ratios.push(version.to_first.ratio);
        }
        if names.is_empty() {
            return Ok(None);
        }
        let mut output = Output::open(&files::companion(&self.file, "svg"))?;
        output.adopt_if(|svg| svg.starts_with(SIGNATURE));
        output.write(standings_svg(&names, &ratios)?, &Notes)?;
        Ok(Some(output.path))
    }
}

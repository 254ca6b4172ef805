use super::arena_report::standings_table;
use super::players::Players;
use super::terminal::{finish, note, Terminal};
use super::values::{self, Threads};
use crate::arena::MAX_GAMES;
use crate::files::{self, Output};
use crate::scores::{self, standings_svg, Conditions, Store};
use crate::stats::{standings, Estimate, GameRow};
use crate::text::{count, counted, printable};
use anyhow::{ensure, Context, Result};
use clap::{value_parser, Args};
use serde_json::{json, Value};
use std::path::PathBuf;
use std::process::ExitCode;

/// Low pits, in which a decent bot still loses often enough to count.
const CASES: [&str; 2] = ["4x4x6-extended", "5x5x6-extended"];
const TURNS: u64 = 500;
const GAMES: u64 = 50;
const MAX_NAME: usize = 40;

/// Keep the results of named versions of a player, and rank them
#[derive(Args)]
#[command(mut_arg("against", |it| it.hide(true)), after_help = "\
With a name, that version plays the games that it lacks, on the seeds of the others. With none, it only
prints the standings. They are plotted in FILE.svg. The first run fixes the cases, turns and seed.

Examples:
  blockout score v1 --bot \"python3 bot.py\"
  blockout score tuned --eval heuristic --weights tuned.txt
  blockout score")]
pub struct Arguments {
    /// The version's name
    #[arg(value_parser = name)]
    name: Option<String>,
    /// A case to play, named as for `arena` [default: 4x4x6-extended and 5x5x6-extended]
    #[arg(long = "case", value_name = "CASE", requires = "name")]
    cases: Vec<String>,
    /// Games for each case [default: as many as any version has, and at least 50]
    #[arg(long, value_name = "N", requires = "name", value_parser = value_parser!(u64).range(1..=MAX_GAMES / 100))]
    games: Option<u64>,
    /// Blocks after which a game ends [default: 500]
    #[arg(long, value_name = "N", requires = "name", value_parser = value_parser!(u64).range(1..))]
    turns: Option<u64>,
    /// Decides the games' seeds [default: 0]
    #[arg(long, value_name = "N", requires = "name", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Where the results are kept
    #[arg(long, value_name = "FILE", default_value = "scores.db")]
    file: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// Print the standings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    players: Players,
}

fn name(text: &str) -> Result<String, String> {
    let name = text.trim();
    let is_plain = (1..=MAX_NAME).contains(&name.chars().count())
        && printable(name) == name
        && !name.contains('\n');
    is_plain.then(|| name.into()).ok_or(format!("a name has 1 to {MAX_NAME} printable characters"))
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        ensure!(
            self.players.against.is_empty(),
            "each version is compared with the others, so there is no --against"
        );
        let entrant = self.players.entrants()?.remove(0);
        ensure!(
            self.name.is_some() || entrant.flags == "--depth 0",
            "give this version a name, as in `blockout score v1 {}`",
            entrant.flags
        );
        let store = self.open().with_context(|| self.file.display().to_string())?;
        let terminal = self.threads.start()?;
        if let Some(name) = &self.name {
            self.players.warn_of_crowding()?;
            let mut most = GAMES;
            for version in store.versions()? {
                most = store
                    .games(&version.name)?
                    .iter()
                    .fold(most, |most, rows| most.max(rows.len() as u64));
            }
            scores::play(&store, name, entrant, self.games.unwrap_or(most), &terminal)?;
        }
        if terminal.close() {
            note("Interrupted. The games so far are kept, and the same command plays the rest.");
        }
        finish(&self.report(&store)?)
    }

    fn open(&self) -> Result<Store> {
        let names = |cases: &[String]| -> Result<Vec<String>> {
            Ok(values::kinds(cases)?.iter().map(|it| it.with_seed(0)).collect())
        };
        let cases = if self.cases.is_empty() { None } else { Some(names(&self.cases)?) };
        let wanted = |old: Conditions| Conditions {
            cases: cases.clone().unwrap_or(old.cases),
            turns: self.turns.unwrap_or(old.turns),
            seed: self.seed.unwrap_or(old.seed),
        };
        if !self.file.exists() {
            ensure!(
                self.name.is_some(),
                "there are no scores yet; name a version, as in `blockout score v1 --bot COMMAND`"
            );
            Store::create(
                &self.file,
                &wanted(Conditions {
                    cases: names(&CASES.map(String::from))?,
                    turns: TURNS,
                    seed: 0,
                }),
            )?;
        }
        let store = Store::open(&self.file)?;
        ensure!(
            wanted(store.conditions.clone()) == store.conditions,
            "its versions played other cases, turns or seeds; choose another --file"
        );
        Ok(store)
    }

    fn report(&self, store: &Store) -> Result<String> {
        let versions = store.versions()?;
        let Some(first) = versions.first() else {
            return Ok("No version has played yet.\n".into());
        };
        let games = versions.iter().map(|it| store.games(&it.name)).collect::<Result<Vec<_>>>()?;
        let rows: Vec<Vec<&[GameRow]>> =
            games.iter().map(|cases| cases.iter().map(Vec::as_slice).collect()).collect();
        let ranking = standings(&rows, 0);
        let mut ratios = vec![Estimate::UNKNOWN; versions.len()];
        ranking.iter().for_each(|&(index, ratio)| ratios[index] = ratio);
        let names: Vec<String> = versions.iter().map(|it| it.name.clone()).collect();
        let plot = self.plot(standings_svg(&names, &ratios)?)?;
        let played = |index: usize| games[index].iter().map(Vec::len).sum::<usize>() as u64;
        let lost =
            |index: usize| games[index].iter().flatten().filter(|row| row.lost).count() as u64;
        let over_best = standings(&rows, ranking[0].0);
        if self.json {
            let entry = |&(index, ratio): &(usize, Estimate)| {
                let to_best =
                    over_best.iter().find(|(other, _)| *other == index).map(|(_, ratio)| ratio);
                json!({"name": names[index], "player": versions[index].player, "games": played(index), "losses": lost(index), "ratio_to_first": ratio, "ratio_to_best": to_best})
            };
            return Ok(format!(
                "{:#}\n",
                json!({"conditions": store.conditions, "standings": ranking.iter().map(entry).collect::<Value>()})
            ));
        }
        let label = |index: usize| {
            format!(
                "{}: {}, lost {} of {}",
                names[index],
                versions[index].player,
                count(lost(index)),
                counted(played(index), "game")
            )
        };
        let mut text = standings_table(
            &ranking,
            &(0..names.len()).map(label).collect::<Vec<_>>(),
            &first.name,
        );
        if let Some((second, ratio)) =
            ranking.get(1).and_then(|(second, _)| over_best.iter().find(|(it, _)| it == second))
        {
            let ratio = ratio.reciprocal();
            text += &printable(&format!(
                "{} against {}: {ratio}, which is {}.\n",
                names[ranking[0].0],
                names[*second],
                ratio.verdict()
            ));
        }
        let cases: Vec<String> = store.cases()?.iter().map(ToString::to_string).collect();
        let turns = counted(store.conditions.turns, "block");
        Ok(text
            + &format!(
                "Counted in paired games of up to {turns} in {}. The plot is in {}.\n",
                cases.join(" and "),
                plot.display()
            ))
    }

    /// An earlier plot of ours is replaced, as the scores can always draw it again.
    fn plot(&self, svg: String) -> Result<PathBuf> {
        let path = files::companion(&self.file, "svg");
        let mut output = Output::open(&path)?;
        if let Some(old) =
            std::fs::read_to_string(&path).ok().filter(|old| old.contains("with 95% intervals"))
        {
            output.adopt(old);
        }
        output.write(svg, &Terminal::progress_only()?)?;
        Ok(path)
    }
}

//! The flags that choose a run's players: the first one, and those that it is compared with.

use super::player_flags::{BotFlags, OwnBot, Timeouts, GREEDY};
use super::terminal::note;
use crate::lab::common::text::printable;
use crate::lab::measure::arena::{letter, name, Case, Entrant};
use anyhow::{anyhow, ensure, Context, Result};
use clap::{Args, Parser};

/// Each player has a letter.
const MAX_OPPONENTS: usize = 25;
const MAX_NAME: usize = 40;

#[derive(Args, Clone, Default)]
#[command(mut_arg("bot", |bot| bot.conflicts_with_all(BotFlags::ids())))]
struct PlayerFlags {
    #[command(flatten)]
    own: OwnBot,
    /// What to call the player in replays, pages and scores
    #[arg(
        long = "name",
        id = "player_name",
        value_name = "NAME",
        hide_short_help = true,
        value_parser = plain_name
    )]
    name: Option<String>,
    #[command(flatten)]
    built_in: BotFlags,
}

pub fn plain_name(text: &str) -> Result<String, String> {
    let name = text.trim();
    let is_plain = (1..=MAX_NAME).contains(&name.chars().count())
        && printable(name) == name
        && !name.contains('\n');
    if !is_plain {
        return Err(format!("a name has 1 to {MAX_NAME} printable characters"));
    }
    Ok(name.into())
}

#[derive(Parser)]
#[command(name = "--against", no_binary_name = true, disable_help_flag = true)]
struct Against {
    #[command(flatten)]
    player: PlayerFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Players")]
pub struct Players {
    #[command(flatten)]
    first: PlayerFlags,
    /// Compare with another player: a command, or flags such as "--eval heuristic"
    ///
    /// It inherits --eval and how far to look ahead, and with only --params it inherits --bot. May
    /// be given several times.
    #[arg(long, value_name = "PLAYER", allow_hyphen_values = true)]
    pub against: Vec<String>,
    #[command(flatten)]
    timeouts: Timeouts,
}

impl Players {
    pub fn entrants(&self) -> Result<Vec<Entrant<'static>>> {
        let mut entrants = Vec::new();
        for player in self.all()? {
            let mut entrant = self.entrant(&player)?;
            entrant.name = player.name.unwrap_or(entrant.name);
            entrants.push(entrant);
        }
        name::tell_apart(entrants.iter_mut().map(|entrant| &mut entrant.name));
        Ok(entrants)
    }

    /// Whether any flag chooses a player.
    pub fn is_given(&self) -> bool {
        self.first.own.bot.is_some()
            || self.first.own.params.is_some()
            || self.first.built_in != BotFlags::default()
    }

    /// Looks for what would spoil a measurement of these players' `entrants` in some cases. Call it
    /// once the threads are set up.
    pub fn check(&self, entrants: &[Entrant], cases: &[Case]) -> Result<()> {
        for (player, entrant) in self.all()?.iter().zip(entrants) {
            player.own.check(&self.timeouts, cases)?;
            if let Some(settings) = &entrant.settings {
                player.built_in.note_uncovered(settings, cases);
            }
        }
        self.warn_of_crowding()
    }

    fn warn_of_crowding(&self) -> Result<()> {
        let threads = rayon::current_num_threads();
        let cores = std::thread::available_parallelism().map_or(threads, usize::from);
        let is_timed =
            |player: &PlayerFlags| player.own.bot.is_some() || player.built_in.time_ms.is_some();
        if threads > cores && self.all()?.iter().any(is_timed) {
            note(format!(
                "warning: {threads} bots at once share {cores} cores, which slows them and can \
                 cause timeouts; use --threads {cores} or fewer"
            ));
        }
        Ok(())
    }

    fn all(&self) -> Result<Vec<PlayerFlags>> {
        ensure!(
            self.against.len() <= MAX_OPPONENTS,
            "--against may be given up to {MAX_OPPONENTS} times"
        );
        let mut players = vec![self.first.clone()];
        for flags in &self.against {
            players.push(self.opponent(flags).context("--against")?);
        }
        Ok(players)
    }

    fn opponent(&self, flags: &str) -> Result<PlayerFlags> {
        if flags.trim_start().starts_with(|first| first != '-') {
            let own = OwnBot { bot: Some(flags.into()), params: None };
            return Ok(PlayerFlags { own, ..PlayerFlags::default() });
        }
        let words = shlex::split(flags).context("a quote is not closed")?;
        let Against { mut player } = Against::try_parse_from(words).map_err(|error| {
            anyhow!("{}", error.to_string().trim_start_matches("error: ").trim_end())
        })?;
        if player.own.params.is_some() && player.own.bot.is_none() {
            player.own.bot = self.first.own.bot.clone();
        }
        let first = &self.first.built_in;
        let own = &mut player.built_in;
        if !own.has_limit() {
            own.as_uploaded = first.as_uploaded;
            own.depth = first.depth;
            own.time_ms = first.time_ms;
        }
        if own.network.is_none() {
            own.eval = own.eval.or(first.eval);
        }
        Ok(player)
    }

    fn entrant(&self, PlayerFlags { own, built_in, .. }: &PlayerFlags) -> Result<Entrant<'static>> {
        if let Some(entrant) = own.entrant(&self.timeouts)? {
            return Ok(entrant);
        }
        // A fixed depth has no clock to keep. Beside a command, the limits are meant for that
        // alone.
        let has_command = self.all()?.iter().any(|player| player.own.bot.is_some());
        let has_limits = built_in.time_ms.is_some() || self.timeouts.are_given() && !has_command;
        let mut flags = built_in.spelled();
        let mut limits = None;
        if has_limits {
            flags += &self.timeouts.spelled();
            limits = Some(self.timeouts.limits());
        }
        Ok(Entrant::built_in(flags, built_in.settings(GREEDY)?, limits))
    }
}

/// Who the letters of a report stand for.
pub fn letters(entrants: &[Entrant]) -> String {
    let mut text = String::new();
    for (index, entrant) in entrants.iter().enumerate() {
        text += &format!("{}: {}\n", letter(index), printable(&entrant.name));
    }
    text
}

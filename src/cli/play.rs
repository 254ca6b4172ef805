use crate::bot::agent::Settings;
use crate::bot::clock::{Limit, TURN_BUDGET};
use crate::bot::heuristic::WeightsFile;
use crate::bot::network::NetworkFile;
use crate::bot::turn_loop;
use crate::bot::vector::Isa;
use crate::lab::files;
use crate::lab::text::shell_word;
use anyhow::Result;
use clap::{value_parser, Args, ValueEnum};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Answer the referee's turns on standard input and output
#[derive(Args)]
#[command(after_help = "\
Examples:
  blockout play < turn.txt
  blockout play --depth 0 --eval heuristic --weights tuned.txt")]
pub struct Arguments {
    #[command(flatten)]
    bot: BotFlags,
    /// Copy each turn's input to stderr, in a form that `replay` opens
    #[arg(long)]
    echo_input: bool,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        Ok(turn_loop::run(&self.bot.settings(Limit::Time(TURN_BUDGET))?, self.echo_input))
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Eval {
    Heuristic,
    Network,
}

#[derive(Args)]
pub struct BotFlags {
    /// Think for N milliseconds a turn [play's default: 100]
    #[arg(long, value_name = "N", conflicts_with = "depth", value_parser = value_parser!(u64).range(..=3_600_000))]
    pub time_ms: Option<u64>,
    /// Look N unknown blocks ahead and ignore the clock, which repeats exactly; 0 is greedy
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=6))]
    pub depth: Option<u8>,
    /// What judges a position [default: network, wherever it is trained]
    #[arg(long, ignore_case = true)]
    pub eval: Option<Eval>,
    /// The heuristic's weights, instead of the shipped ones
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// A network from `train`, instead of the shipped one
    #[arg(long, value_name = "FILE")]
    pub network: Option<PathBuf>,
    /// Use the portable code even if the processor has AVX2
    #[arg(long)]
    pub portable: bool,
}

impl BotFlags {
    fn limit(&self, default: Limit) -> Limit {
        let time = self.time_ms.map(|ms| Limit::Time(Duration::from_millis(ms)));
        time.or(self.depth.map(|depth| Limit::Depth(depth.into()))).unwrap_or(default)
    }

    pub fn settings(&self, default: Limit) -> Result<Settings> {
        let network = self.network.as_deref().map(files::read_network).transpose()?;
        Ok(Settings {
            weights: self
                .weights
                .as_deref()
                .map_or_else(|| Ok(WeightsFile::shipped()), files::read_weights)?,
            network: match self.eval {
                Some(Eval::Heuristic) => NetworkFile::default(),
                _ => network.unwrap_or_else(NetworkFile::shipped),
            },
            limit: self.limit(default),
            isa: if self.portable { Isa::Portable } else { Isa::detect() },
        })
    }

    /// The flags as one would type them.
    pub fn spelled(&self, default: Limit) -> String {
        let path = |flag, path: &Option<PathBuf>| {
            Some(format!("{flag} {}", shell_word(&path.as_ref()?.to_string_lossy())))
        };
        let flags = [
            Some(match self.limit(default) {
                Limit::Time(time) => format!("--time-ms {}", time.as_millis()),
                Limit::Depth(depth) => format!("--depth {depth}"),
            }),
            (self.eval == Some(Eval::Heuristic)).then(|| "--eval heuristic".into()),
            path("--weights", &self.weights),
            path("--network", &self.network),
            self.portable.then(|| "--portable".into()),
        ];
        flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

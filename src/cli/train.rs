use super::learning::{is_same_file, upload_file, Run, Start, UPLOAD_NETWORK, UPLOAD_WEIGHTS};
use super::players::{BotFlags, GREEDY};
use super::risk_report::comparison;
use super::terminal::Terminal;
use super::values::{self, Threads, CASE_HELP};
use crate::bot::evaluator::network::model::Width;
use crate::files::{self, Output};
use crate::game::MAX_HEIGHT;
use crate::learn::train::{Trained, Training, NEW, OLD};
use crate::learn::verdict::Standing;
use crate::text::shell_word;
use anyhow::{ensure, Result};
use clap::Args;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Learn the network for one floor by self-play
#[derive(Args)]
#[command(after_help = "\
The output is the network that the run started from, with a new model for the cases' floor. The old
model's other sets and heights are trained too, and the new model is taken only if it is measured as no
weaker in any of them. After a kill, the same command resumes.

Examples:
  blockout train 7x7x5-extended --time 10m --characters 3000
  blockout train 4x4x6-extended 4x4x6-basic --heights 6-12 --from zero -o mine.txt")]
pub struct Arguments {
    #[arg(value_name = "CASE", default_value = "3x3x6-basic", help = CASE_HELP)]
    cases: Vec<String>,
    /// Also play some games at these heights, such as 6-12, so that the model covers them
    #[arg(long, value_name = "LOW-HIGH", value_parser = heights)]
    heights: Option<RangeInclusive<usize>>,
    /// Drop the old model's other sets and heights, and cover only these cases
    #[arg(long)]
    drop_others: bool,
    /// Start from a network file, or from `zero` [default: weights/network.txt, or else the shipped network]
    #[arg(long, value_name = "FILE")]
    from: Option<Start>,
    /// The heuristic's weights, which pick the candidates [default: weights/heuristic.txt, or else the shipped ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The model's width, which is how many numbers describe each part of a pit: 32, 64, ... 256. A new width starts from zero [default: the old one, or 64]
    #[arg(long, value_name = "N")]
    units: Option<Width>,
    /// About how much of the upload the model may take [default: as much as the old one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1000..))]
    characters: Option<u32>,
    /// The discount: the share of a small risk that still counts one block earlier. A higher one sees further, but may not converge [default: the old model's, or 86]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(50..=99))]
    discount: Option<u8>,
    /// A budget of time, such as 90s or 5m
    #[arg(long, default_value = "5m", value_parser = values::duration)]
    time: Duration,
    /// Decides the blocks and the first weights
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Where the best network goes; FILE.svg gets the learning curve
    #[arg(short, long, value_name = "FILE", default_value = "trained.txt")]
    output: PathBuf,
}

fn heights(text: &str) -> Result<RangeInclusive<usize>, String> {
    let range = text
        .split_once('-')
        .and_then(|(low, high)| Some(low.trim().parse().ok()?..=high.trim().parse().ok()?));
    let range = range
        .filter(|range| !range.is_empty() && *range.start() >= 1 && *range.end() <= MAX_HEIGHT);
    range.ok_or(format!("expected a range such as 6-12, within 1-{MAX_HEIGHT}"))
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let start = self.from.clone().unwrap_or_default();
        let old = BotFlags {
            weights: self.weights.as_deref().or(upload_file(UPLOAD_WEIGHTS)).map(Into::into),
            network: start.path().or(upload_file(UPLOAD_NETWORK)).map(Into::into),
            ..BotFlags::default()
        };
        let cases = values::cases(&self.cases)?;
        let floor = cases[0].size.floor;
        ensure!(
            cases.iter().all(|case| case.size.floor == floor),
            "a run trains the model of one floor; train each floor in turn, with --from"
        );
        let training = Training {
            cases,
            heights: self.heights.clone(),
            drops_others: self.drop_others,
            old: old.settings(GREEDY)?,
            origin: start.origin(&self.output),
            width: self.units,
            characters: self.characters.map(|count| count as usize),
            discount: self.discount.map(usize::from),
            seed: self.seed,
        };
        let run = Run {
            time: Some(self.time),
            seed: self.seed,
            threads: &self.threads,
            output: &self.output,
        };
        run.drive(&training, |trained| self.conclude(&training, trained))
    }

    fn conclude(&self, training: &Training, trained: Trained) -> Result<String> {
        let Trained { comparison: measured, rejected, is_unchanged } = trained;
        let mut text = comparison(&measured.cases, &measured.findings, OLD, ["new", "old"]);
        let standings: Vec<Standing> =
            (0..measured.cases.len()).map(|it| measured.standing(it, NEW, OLD)).collect();
        let is_gain =
            standings.contains(&Standing::Better) && standings.iter().all(|it| it.is_no_worse());
        text += "Where the old network has no head, the heuristic plays for it.\n";
        text += match (is_unchanged, is_gain) {
            (true, _) => "The new model was not measured as a gain with no loss, so the output is the old network. Train for longer.\n",
            (false, false) => "The new model failed to beat the old player clearly. Train for longer.\n",
            (false, true) => "The new model beat the old player.\n",
        };
        if !self.output.is_file() {
            return Ok(text);
        }
        if let Some(rejected) = rejected {
            let path = files::companion(&self.output, "last");
            Output::open(&path)?.write(rejected, &Terminal::progress_only()?)?;
            text += &format!("The run's last model was not taken, and is in {}.\n", path.display());
        }
        let file = shell_word(&self.output.to_string_lossy());
        text += &format!("\nThe network is in {file}.\n");
        let upload = upload_file(UPLOAD_NETWORK);
        let is_upload = upload.is_some_and(|upload| is_same_file(upload, &self.output));
        let is_all_measured = !self.drop_others
            && (is_upload || files::read_network(upload)? == training.old.network);
        if is_gain && !is_unchanged && is_all_measured && !is_upload {
            return Ok(text + &match upload {
                Some(_) => format!("Upload it:  cp {file} {UPLOAD_NETWORK} && cargo run --release -p bundler\n"),
                None => format!("To upload it, copy it over {UPLOAD_NETWORK} in a clone of the project, and run the bundler there.\n"),
            });
        }
        if !is_unchanged && !is_upload {
            let against = upload.map_or(String::new(), |_| format!("--network {UPLOAD_NETWORK}"));
            text += &format!("Compare it with the upload's:  blockout risk --network {file} --against '{against}' --time 5m\n");
        }
        Ok(text)
    }
}

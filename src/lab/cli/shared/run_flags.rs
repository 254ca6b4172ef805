//! The flags for the seed, the threads and JSON, which many commands take alike.

use super::terminal::Terminal;
use super::values;
use anyhow::Result;
use clap::{value_parser, Args};

/// The flags of a command that plays on all cores.
#[derive(Args)]
pub struct RunFlags {
    /// Another number gives other blocks
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true,
        hide_short_help = true,
        value_parser = values::seed
    )]
    pub seed: u64,
    #[command(flatten)]
    pub threads: Threads,
}

/// The flags of a command that measures something, and reports it.
#[derive(Args)]
pub struct MeasureFlags {
    #[command(flatten)]
    pub run: RunFlags,
    /// Print the results as JSON
    #[arg(long, hide_short_help = true)]
    pub json: bool,
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        value_parser = value_parser!(u16).range(1..=1024)
    )]
    threads: Option<u16>,
}

impl Threads {
    pub fn set_up(&self) -> Result<()> {
        // With 0, rayon takes one for each core.
        let threads = self.threads.unwrap_or(0).into();
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }

    /// Sets up a long run: the threads, the progress bar, and Ctrl-C as a request to stop.
    pub fn start(&self) -> Result<Terminal> {
        self.set_up()?;
        Terminal::start()
    }
}

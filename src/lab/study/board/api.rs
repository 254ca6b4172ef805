//! The page's questions and their answers. None of them can name a command or a file.

use super::advice::{Advisor, Who};
use super::coach;
use super::line::Line;
use super::measuring::{self, GateRun};
use super::opening::Opening;
use super::setup::Board;
use super::sliders::{self, Values};
use crate::game::BlockSet;
use crate::lab::common::monitor::Monitor;
use crate::lab::measure::arena::{name, Case, Deal};
use crate::lab::study::html::{self, data_element};
use anyhow::{anyhow, ensure, Context, Result};
use serde::Deserialize;
use serde_json::{json, Value};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, RwLock};

const MAX_MEASUREMENTS: usize = 4;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case")]
pub enum Question {
    NewGame { case: String, length: u64 },
    SetUp { case: String, pit: String, block: usize },
    Paste { text: String, set: Option<String> },
    Position { line: Line },
    Hint { line: Line },
    Review { line: Line },
    Rival { line: Line },
    Advice { line: Line, who: Who, values: Values },
    Ranking { line: Line, values: Values, picked: Option<String> },
    Sliders { case: String, who: Who },
    File { case: String, who: Who, values: Values },
    Measure { case: String, who: Who, values: Values },
    Progress { number: usize, stop: bool },
}

pub struct Api {
    board: Board,
    /// Tells this run of the server from earlier ones.
    run: u32,
    measurements: Mutex<Vec<Arc<GateRun>>>,
    is_closing: AtomicBool,
    /// Whatever may run a bot holds it for reading.
    work: RwLock<()>,
}

impl Api {
    pub fn new(board: Board) -> Self {
        Self {
            board,
            run: rand::random(),
            measurements: Mutex::default(),
            is_closing: false.into(),
            work: RwLock::default(),
        }
    }

    /// `port_notice` says why the games of the usual port are missing.
    pub fn page(&self, port_notice: Option<&str>) -> String {
        let Board { invitation, bot, .. } = &self.board;
        let mut official = Vec::new();
        for case in Case::parse("official").unwrap_or_default() {
            official.push(
                json!({"case": case.with_seed(case.seed.unwrap_or(0)), "label": case.label()}),
            );
        }
        let given = json!({
            "invitation": invitation,
            "run": self.run,
            "bot": bot.as_ref().map(|bot| name::of_command(&bot.command)),
            "official": official,
            "port_notice": port_notice,
        });
        html::BOARD.with_data(&data_element("given", &given))
    }

    pub fn answer(self: &Arc<Self>, question: Question) -> Result<Value> {
        let _working = self.work.read();
        ensure!(!self.should_stop(), "the board is closing");
        let board = &self.board;
        let judge = &board.judge;
        let monitor = &**self;
        Ok(match question {
            Question::NewGame { case, length } => {
                json!(Opening::new(Deal { length, ..Deal::new(&parse(&case)?) }, judge)?)
            }
            Question::SetUp { case, pit, block } => {
                let deal =
                    Deal { pit: Some(pit), blocks: vec![block], ..Deal::new(&parse(&case)?) };
                json!(Opening::new(deal, judge)?)
            }
            Question::Paste { text, set } => {
                let set: Option<BlockSet> = set.as_deref().map(parse).transpose()?;
                json!(Opening::of_pasted(&text, set.as_ref(), judge)?)
            }
            Question::Position { line } => json!(coach::position(&line, judge)?),
            Question::Hint { line } => json!(coach::hint(&line, judge)?),
            Question::Review { line } => json!(coach::review(&line, judge, monitor)?),
            Question::Rival { line } => json!(coach::rival(&line, &board.ours, monitor)?),
            Question::Advice { line, who, values } => {
                let replay = line.recent()?.open_replay()?;
                json!(Advisor::new(board, &replay).ask(who, &values, monitor)?)
            }
            Question::Ranking { line, values, picked } => {
                let replay = line.recent()?.open_replay()?;
                json!(Advisor::new(board, &replay).rank(&values, picked.as_deref())?)
            }
            Question::Sliders { who: Who::Bot, .. } => {
                json!(sliders::of_parameters(&board.bot()?.parameters))
            }
            Question::Sliders { case, .. } => {
                let case: Case = parse(&case)?;
                json!(sliders::of_weights(board.ours.weights.weights(case.size, Some(&case.set))))
            }
            Question::File { case, who, values } => {
                json!(measuring::file(board, &parse(&case)?, who, &values)?)
            }
            Question::Measure { case, who, values } => {
                json!(self.measure(parse(&case)?, who, &values)?)
            }
            Question::Progress { number, stop } => {
                let measurements = self.measurements();
                let measurement =
                    measurements.get(number).context("there is no such measurement")?;
                if stop {
                    measurement.stop();
                }
                json!(measurement.progress_so_far())
            }
        })
    }

    /// Stops all work, and waits until its bots have ended.
    pub fn close(&self) {
        self.is_closing.store(true, Relaxed);
        for measurement in self.measurements().iter() {
            measurement.stop();
        }
        drop(self.work.write());
    }

    /// Starts one, and returns its number.
    fn measure(self: &Arc<Self>, case: Case, who: Who, values: &Values) -> Result<usize> {
        let candidate = measuring::file(&self.board, &case, who, values)?;
        let mut all = self.measurements();
        let running = all.iter().filter(|measurement| measurement.is_running()).count();
        ensure!(running < MAX_MEASUREMENTS, "{MAX_MEASUREMENTS} measurements are running already");
        let api = self.clone();
        let measurement = Arc::<GateRun>::default();
        all.push(measurement.clone());
        std::thread::spawn(move || {
            let _working = api.work.read();
            if !api.should_stop() {
                measurement.run(&api.board, case, who, &candidate);
            }
        });
        Ok(all.len() - 1)
    }

    fn measurements(&self) -> MutexGuard<'_, Vec<Arc<GateRun>>> {
        self.measurements.lock().expect("no thread panics")
    }
}

fn parse<T: std::str::FromStr<Err = String>>(text: &str) -> Result<T> {
    text.parse().map_err(|cause: String| anyhow!(cause))
}

impl Monitor for Api {
    fn should_stop(&self) -> bool {
        self.is_closing.load(Relaxed)
    }
}

//! The page's questions and their answers. None of them can name a command or a file.

use super::advice::{Advisor, Who};
use super::coach::{self, Coach};
use super::line::{Line, LinePosition};
use super::measuring::{self, GateRun};
use super::setup::Board;
use super::sliders::{self, Values};
use crate::lab::common::monitor::Monitor;
use crate::lab::measure::arena::Case;
use crate::lab::study::page::Page;
use crate::lab::study::review::Reviewer;
use anyhow::{anyhow, ensure, Context, Result};
use serde::Deserialize;
use serde_json::{json, Value};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, RwLock};

const MAX_MEASUREMENTS: usize = 4;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case")]
pub enum Question {
    NewGame { case: String },
    TakeOver { position: LinePosition },
    Paste { line: Line, text: String },
    SetUp { line: Line, pit: String, block: usize },
    Show { line: Line },
    Rival { line: Line },
    Input { position: LinePosition },
    Advice { position: LinePosition, who: Who, values: Values },
    Ranking { position: LinePosition, values: Values, picked: Option<String> },
    Sliders { position: LinePosition, who: Who },
    File { position: LinePosition, who: Who, values: Values },
    Measure { position: LinePosition, who: Who, values: Values },
    Progress { number: usize, stop: bool },
}

pub struct Api {
    board: Board,
    coach: Coach,
    measurements: Mutex<Vec<Arc<GateRun>>>,
    is_closing: AtomicBool,
    /// Whatever may run a bot holds it for reading.
    work: RwLock<()>,
}

impl Api {
    pub fn new(board: Board) -> Self {
        Self {
            board,
            coach: Coach::default(),
            measurements: Mutex::default(),
            is_closing: false.into(),
            work: RwLock::default(),
        }
    }

    pub fn page(&self) -> String {
        let Board { first, real, bot, .. } = &self.board;
        let mut page = Page::default();
        real.iter().for_each(|(replay, review, _)| page.add(replay, review));
        let cases = Case::parse("official").unwrap_or_default();
        page.board_html(json!({
            "first": first,
            "turn": real.as_ref().map(|it| it.2),
            "bot": bot.as_ref().map(|bot| crate::lab::measure::arena::name::of_command(&bot.command)),
            "cases": cases.iter().map(|case| [case.with_seed(case.seed.unwrap_or(0)), case.label()]).collect::<Vec<_>>(),
        }))
    }

    pub fn answer(self: &Arc<Self>, question: Question) -> Result<Value> {
        let _working = self.work.read();
        ensure!(!self.should_stop(), "the board is closing");
        let Self { board, .. } = &**self;
        let show = |line: Line| self.coach.show(&line, &board.judge);
        match question {
            Question::NewGame { case } => {
                show(Line::new(&case.parse().map_err(|cause| anyhow!("{cause}"))?))
            }
            Question::TakeOver { position } => {
                show(Line::taken_over(&board.open(&position)?.0, position.turn, &board.judge)?)
            }
            Question::Paste { line, text } => show(line.pasted(&text, &board.judge)?),
            Question::SetUp { line, pit, block } => show(line.set_up(pit, block)?),
            Question::Show { line } => show(line),
            Question::Rival { line } => Ok(coach::rival(&line, &board.ours, &**self)?.into()),
            Question::Input { position } => {
                let (replay, index) = board.open(&position)?;
                Ok(replay.turn(index).map(|turn| turn.to_string()).into())
            }
            Question::Advice { position, who, values } => {
                let (replay, index) = board.open(&position)?;
                Advisor::new(board, &replay, index)?.ask(who, &values, &**self)
            }
            Question::Ranking { position, values, picked } => {
                let (replay, index) = board.open(&position)?;
                Advisor::new(board, &replay, index)?.rank(&values, picked.as_deref())
            }
            Question::Sliders { who: Who::Bot, .. } => {
                Ok(json!(sliders::of_parameters(&board.bot()?.parameters)))
            }
            Question::Sliders { position, .. } => {
                let case = self.case_of(&position)?;
                Ok(json!(sliders::of_weights(
                    board.ours.weights.weights(case.size, Some(&case.set))
                )))
            }
            Question::File { position, who, values } => {
                Ok(measuring::file(board, &self.case_of(&position)?, who, &values)?.into())
            }
            Question::Measure { position, who, values } => {
                Ok(self.measure(self.case_of(&position)?, who, &values)?.into())
            }
            Question::Progress { number, stop } => {
                let measurement = self
                    .measurements()
                    .get(number)
                    .cloned()
                    .context("there is no such measurement")?;
                if stop {
                    measurement.stop();
                }
                Ok(json!(measurement.state()))
            }
        }
    }

    /// Stops all work, and waits until its bots have ended.
    pub fn close(&self) {
        self.is_closing.store(true, Relaxed);
        self.measurements().iter().for_each(|it| it.stop());
        drop(self.work.write());
    }

    fn case_of(&self, position: &LinePosition) -> Result<Case> {
        let (replay, _) = self.board.open(position)?;
        Ok(Reviewer::new(&replay, &self.board.judge).position(position.turn)?.0)
    }

    /// Starts one, and returns its number.
    fn measure(self: &Arc<Self>, case: Case, who: Who, values: &Values) -> Result<usize> {
        let candidate = measuring::file(&self.board, &case, who, values)?;
        let mut all = self.measurements();
        let running = all.iter().filter(|it| it.state().result.is_none()).count();
        ensure!(running < MAX_MEASUREMENTS, "{MAX_MEASUREMENTS} measurements are running already");
        let (api, measurement) = (self.clone(), Arc::<GateRun>::default());
        all.push(measurement.clone());
        std::thread::spawn(move || {
            let _working = api.work.read();
            if !api.should_stop() {
                measurement.run(&api.board, case, who, &candidate);
            }
        });
        Ok(all.len() - 1)
    }

    fn measurements(&self) -> std::sync::MutexGuard<'_, Vec<Arc<GateRun>>> {
        self.measurements.lock().expect("no thread panics")
    }
}

impl Monitor for Api {
    fn should_stop(&self) -> bool {
        self.is_closing.load(Relaxed)
    }
}

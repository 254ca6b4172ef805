//! Opens CodinGame's replays, which hold only the animation: cubes that appear, move and go.

use super::{Ending, Replay};
use crate::game::{quote, Block, BlockSet, Floor, Pit, Shape, Size, Turn, MAX_SIDE};
use crate::lab::common::files::parse_json;
use crate::lab::measure::arena::record::Outcome;
use crate::lab::measure::arena::referee::{Loss, TURNS_TO_WIN};
use anyhow::{anyhow, bail, ensure, Context, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;

/// The SDK's runner writes `views`, with lists beside them. The site has `frames`, perhaps wrapped.
#[derive(Deserialize)]
struct Download {
    views: Option<Vec<Option<String>>>,
    #[serde(default)]
    errors: Value,
    #[serde(default)]
    outputs: Value,
    #[serde(default)]
    summaries: Value,
    frames: Option<Vec<Frame>>,
    #[serde(rename = "gameResult", alias = "success")]
    wrapped: Option<Box<Download>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    view: Option<String>,
    stdout: Option<String>,
    stderr: Option<String>,
    summary: Option<String>,
    game_information: Option<String>,
}

impl Download {
    fn frames(self) -> Option<Vec<Frame>> {
        let Some(views) = self.views else { return self.frames.or_else(|| self.wrapped?.frames()) };
        let mut frames = Vec::new();
        for (index, view) in views.into_iter().enumerate() {
            let entry_of = |list: &Value| list[index].as_str().map(String::from);
            frames.push(Frame {
                view,
                stdout: entry_of(&self.outputs["0"]),
                stderr: entry_of(&self.errors["0"]),
                summary: entry_of(&self.summaries),
                game_information: None,
            });
        }
        // The summaries may leave out frames, but the cause of a loss is always the last.
        if let (Some(frame), Some(summaries)) = (frames.last_mut(), self.summaries.as_array()) {
            frame.game_information = summaries.last().and_then(Value::as_str).map(String::from);
        }
        Some(frames)
    }
}

pub fn read(text: &str) -> Result<Replay> {
    let frames = parse_json::<Download>(text)?
        .frames()
        .context("this JSON is no replay: it lacks `format`, `views` and `frames`")?;
    let mut game = None;
    for (number, frame) in frames.into_iter().enumerate() {
        read_frame(frame, &mut game).with_context(|| format!("frame {number}"))?;
    }
    game.context("no frame has a BlockOut pit, so this is a replay of another game")?.finish()
}

/// `game` is `None` until a frame has made the pit.
fn read_frame(frame: Frame, game: &mut Option<Animation>) -> Result<()> {
    let view = match parse_view(frame.view.as_deref().unwrap_or_default()) {
        Ok(view) => view,
        Err(error) if game.is_some() => bail!("its view is broken: {error}"),
        Err(_) => Value::Null,
    };
    let mut falling = Vec::new();
    for command in view["board"].as_str().unwrap_or_default().split(';') {
        match game {
            Some(game) => game.run_command(command, &mut falling)?,
            None => *game = Animation::started_by(command)?,
        }
    }
    let Some(game) = game else { return Ok(()) };
    game.add_messages(frame);
    if !falling.is_empty() {
        game.drop_block(falling)?;
    }
    Ok(())
}

/// A view is JSON, perhaps after some other text.
fn parse_view(view: &str) -> serde_json::Result<Value> {
    match view.find('{') {
        Some(start) => serde_json::from_str(&view[start..]),
        None => Ok(Value::Null),
    }
}

/// A cube of the block that falls in one frame.
struct FallingCube {
    id: String,
    /// The x, y and z at which it lands.
    place: [i32; 3],
}

/// A game as far as its frames have been read.
struct Animation {
    replay: Replay,
    /// The pit and the loss as the rules give them.
    pit: Pit,
    loss: Option<Loss>,
    /// The loss that a message names.
    reported: Option<Loss>,
    /// What the bot wrote since the last block fell.
    stderr: String,
    stdout: Option<String>,
    /// Where the file has put each cube, by its id.
    cubes: HashMap<String, [i32; 3]>,
    /// Every official block, with its rotations in the referee's order.
    known_blocks: Vec<Block>,
}

impl Animation {
    /// `None` unless the command is the one that makes the pit.
    fn started_by(command: &str) -> Result<Option<Self>> {
        let words: Vec<&str> = command.split_whitespace().collect();
        let ["P", width, height, depth] = words[..] else { return Ok(None) };
        let size = Size::parse(width, height, depth).map_err(|cause| anyhow!(cause))?;
        Ok(Some(Self::new(size)))
    }
    fn new(size: Size) -> Self {
        let roomy = Size { floor: Floor { width: MAX_SIDE, depth: MAX_SIDE }, height: MAX_SIDE };
        let replay = Replay { origin: format!("{size}, from CodinGame"), ..Replay::default() };
        Self {
            replay,
            pit: Pit::empty(size),
            loss: None,
            reported: None,
            stderr: String::new(),
            stdout: None,
            cubes: HashMap::new(),
            known_blocks: BlockSet::Extended.blocks(roomy),
        }
    }

    /// `S` spawns a cube that falls, `R` removes one, and `M` moves one to another layer.
    fn run_command(&mut self, command: &str, falling: &mut Vec<FallingCube>) -> Result<()> {
        let number = |word: &str| {
            // The limit keeps differences from overflowing.
            let number = word.parse::<i32>().ok().filter(|number| number.unsigned_abs() < 1 << 29);
            number.with_context(|| format!("bad number in {}", quote(command)))
        };
        let words: Vec<&str> = command.split_whitespace().collect();
        match words[..] {
            [] => {}
            ["S", id, _, x, y, z, drop] => {
                let place = [number(x)?, number(y)? - number(drop)?, number(z)?];
                falling.push(FallingCube { id: id.into(), place });
            }
            ["R", id, _] => {
                self.cubes.remove(id);
            }
            ["M", id, new_y, _, _] => {
                let new_y = number(new_y)?;
                let [_, y, _] = self.cubes.get_mut(id).context("an unknown cube moves")?;
                *y = new_y;
            }
            _ => bail!("unknown command {}", quote(command)),
        }
        Ok(())
    }

    /// Takes what the referee and the bot wrote in a frame.
    fn add_messages(&mut self, frame: Frame) {
        for message in [frame.summary, frame.game_information].iter().flatten() {
            self.reported = self.reported.or(Loss::named_in(message));
        }
        self.stderr += &frame.stderr.unwrap_or_default();
        self.stdout = frame.stdout.and_then(|text| text.lines().next().map(String::from));
    }

    fn drop_block(&mut self, cubes: Vec<FallingCube>) -> Result<()> {
        ensure!(self.loss.is_none(), self.replay.disagreement("it loses, but the file goes on"));
        self.check_cubes()?;
        let places: Vec<[i32; 3]> = cubes.iter().map(|cube| cube.place).collect();
        let shape = Shape::from_cubes(&places)
            .with_context(|| format!("its block is more than {MAX_SIDE} cubes long"))?;
        let known = self.known_blocks.iter().find(|block| block.rotations().contains(&shape));
        let block = known.cloned().unwrap_or_else(|| Block::in_space(shape));
        let rotation =
            block.rotations().iter().position(|rotation| *rotation == shape).unwrap_or(0);
        let [x, y, z] = [0, 1, 2].map(|axis| places.iter().map(|at| at[axis]).min().unwrap_or(0));

        let step = self.replay.push(Turn { pit: &self.pit, block: &block })?;
        step.stderr = std::mem::take(&mut self.stderr);
        self.stdout = None;
        match self.replay.answer(format!("{rotation} {x} {z}")) {
            Ok((after, _)) => {
                let placement = self.replay.steps.last().and_then(|step| step.placement);
                let landing = placement.map_or(0, |placement| self.pit.landing(&placement));
                let cause = format!("the block lands at y = {landing}, but in the file at y = {y}");
                ensure!(landing as i32 == y, self.replay.disagreement(cause));
                self.pit = after;
            }
            Err(loss) => {
                let is_inside = places.iter().all(|&[_, y, _]| y < self.pit.size().height as i32);
                ensure!(
                    loss != Loss::Overflow || !is_inside,
                    self.replay.disagreement("the block overflows, but not in the file")
                );
                self.loss = Some(loss);
            }
        }
        self.cubes.extend(cubes.into_iter().map(|cube| (cube.id, cube.place)));
        Ok(())
    }

    /// Whether the file has cleared what the rules clear.
    fn check_cubes(&self) -> Result<()> {
        let sides = self.pit.size().sides();
        let is_filled = |at: &[i32; 3]| {
            (0..3).all(|axis| (0..sides[axis] as i32).contains(&at[axis]))
                && self.pit.is_filled(at.map(|n| n as usize))
        };
        let count: u32 = self.pit.layers().iter().map(|layer| layer.count_ones()).sum();
        let agrees = self.cubes.len() == count as usize && self.cubes.values().all(is_filled);
        ensure!(
            agrees,
            self.replay
                .disagreement("after it, the file's cubes are not where clearing leaves them")
        );
        Ok(())
    }

    fn finish(mut self) -> Result<Replay> {
        // A game may end before its last clearing is shown.
        if let Some((_, 0)) = self.replay.steps.last().and_then(|step| step.result()) {
            self.check_cubes()?;
        }
        let is_won = self.replay.steps.len() as u64 >= TURNS_TO_WIN;
        self.replay.ending = match self.loss.or(self.reported) {
            Some(loss) => Ending::loss(loss),
            None if is_won => Ending::Known(Outcome::Win),
            None => Ending::UnknownLoss,
        };
        let has_left_a_trace =
            self.reported.is_some() || self.stdout.is_some() || !self.stderr.is_empty();
        if self.loss.is_none() && !is_won && (has_left_a_trace || self.replay.steps.is_empty()) {
            // The animation has no block for a turn that got no usable answer.
            let step = self.replay.push(Turn { pit: &self.pit, block: &Block::new(Vec::new()) })?;
            step.loss = self.reported;
            step.answer = self.stdout;
        }
        self.replay.last_step().stderr += &self.stderr;
        Ok(self.replay)
    }
}

//! One HTML file with the viewer and a game, which works offline.

use super::Replay;
use crate::bot::agent::{Agent, Settings};
use serde::Serialize;
use serde_json::{json, Map, Value};

const MODULES: [(&str, &str); 6] = [
    ("camera.js", include_str!("viewer/camera.js")),
    ("game.js", include_str!("viewer/game.js")),
    ("main.js", include_str!("viewer/main.js")),
    ("renderer.js", include_str!("viewer/renderer.js")),
    ("scene.js", include_str!("viewer/scene.js")),
    ("timeline.js", include_str!("viewer/timeline.js")),
];

/// `viewer/game.js` describes the fields.
#[derive(Serialize)]
struct PageTurn<'a> {
    pit: String,
    block: String,
    base: usize,
    height: usize,
    cleared: Option<usize>,
    risk: Option<f32>,
    answer: Option<&'a str>,
    ms: Option<f64>,
    stderr: &'a str,
}

#[derive(Serialize)]
struct PageGame<'a> {
    title: &'a str,
    summary: String,
    size: [usize; 3],
    turns: Vec<PageTurn<'a>>,
}

pub fn render(replay: &Replay, settings: &Settings) -> String {
    // Modules cannot be loaded from a file's neighbours, but they can from data URLs.
    let imports: Map<String, Value> = MODULES
        .iter()
        .map(|(name, code)| (format!("viewer/{name}"), data_url(code).into()))
        .collect();
    let game = serde_json::to_string(&page_game(replay, settings)).expect("every key is a string");
    let head = format!(
        "<style>\n{}</style>\n<script type=\"importmap\">{}</script>\n<script id=\"game\" type=\"application/json\">{}</script>",
        include_str!("viewer/style.css"),
        json!({ "imports": imports }),
        // No text of the game may end the element.
        game.replace('<', "\\u003c"),
    );
    include_str!("viewer/index.html").replace("<!-- style, modules and game -->", &head)
}

fn page_game<'a>(replay: &'a Replay, settings: &Settings) -> PageGame<'a> {
    // One judge for the whole game, that of its last turn, so that the risks can be compared.
    let mut agent = Agent::new(settings);
    let network = (0..replay.steps.len())
        .fold(None, |_, index| agent.observe(replay.turn(index)).judge.network);
    let hex = |layers: &[u64]| {
        layers.iter().map(|layer| format!("{layer:x}")).collect::<Vec<_>>().join(" ")
    };
    let turns = replay.steps.iter().map(|step| {
        let result = step.result();
        let after = result.map_or(step.pit, |(after, _)| after);
        let overflowed = step.placement.is_some() && result.is_none();
        PageTurn {
            pit: hex(step.pit.layers()),
            block: step.placement.map_or(String::new(), |placement| hex(placement.layers())),
            base: step.placement.map_or(0, |placement| step.pit.landing(&placement)),
            height: after.layers().len(),
            cleared: result.map(|(_, cleared)| cleared),
            risk: network.map(|network| if overflowed { 1.0 } else { network.risk(&after) as f32 }),
            answer: step.answer.as_deref(),
            ms: step.ms,
            stderr: &step.stderr,
        }
    });
    let size = replay.steps[0].pit.size().sides();
    PageGame { title: &replay.title, summary: replay.summary(), size, turns: turns.collect() }
}

fn data_url(code: &str) -> String {
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() {
            char::from(byte).into()
        } else {
            format!("%{byte:02x}")
        }
    };
    format!("data:text/javascript;charset=utf-8,{}", code.bytes().map(escape).collect::<String>())
}

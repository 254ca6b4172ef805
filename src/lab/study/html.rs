//! Puts the files of `src/web` together into one page that needs no other.

use percent_encoding::{utf8_percent_encode, NON_ALPHANUMERIC};
use serde::Serialize;
use serde_json::{json, Map};

struct WebFile {
    /// Within `src/web`.
    path: &'static str,
    text: &'static str,
}

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$(WebFile { path: $path, text: include_str!(concat!("../../web/", $path)) }),*]
    };
}

const SHARED: &[WebFile] = files![
    "common/dom.js",
    "common/style.css",
    "common/words.js",
    "scene/camera.js",
    "scene/cubes.js",
    "scene/gauge.js",
    "scene/geometry.js",
    "scene/gestures.js",
    "scene/looks.js",
    "scene/renderer.js",
];

pub const REPLAY: WebPage = WebPage {
    html: include_str!("../../web/replay/index.html"),
    main: "replay/main.js",
    files: files![
        "replay/game.js",
        "replay/list.js",
        "replay/main.js",
        "replay/panel.js",
        "replay/playback.js",
        "replay/style.css",
        "replay/timeline.js",
    ],
};

pub const BOARD: WebPage = WebPage {
    html: include_str!("../../web/board/index.html"),
    main: "board/main.js",
    files: files![
        "board/actions.js",
        "board/app.js",
        "board/coach.js",
        "board/dialogs.js",
        "board/game.js",
        "board/hand.js",
        "board/keys.js",
        "board/main.js",
        "board/moves.js",
        "board/players.js",
        "board/server.js",
        "board/set-up.js",
        "board/slider.js",
        "board/stage.js",
        "board/storage.js",
        "board/style.css",
        "board/tree.js",
        "board/tuning.js",
    ],
};

pub struct WebPage {
    html: &'static str,
    /// The module that starts it.
    main: &'static str,
    files: &'static [WebFile],
}

impl WebPage {
    /// `data` is some of [`data_element`].
    pub fn with_data(&self, data: &str) -> String {
        let mut style = String::new();
        let mut imports = Map::new();
        for WebFile { path, text } in SHARED.iter().chain(self.files) {
            if path.ends_with(".css") {
                style += text;
            } else {
                // Modules cannot be loaded from a file's neighbours, but they can from data URLs.
                let code = utf8_percent_encode(text, NON_ALPHANUMERIC);
                let url = format!("data:text/javascript;charset=utf-8,{code}");
                imports.insert(format!("#web/{path}"), url.into());
            }
        }
        let head = format!(
            "<style>\n{style}</style>\n<script type=\"importmap\">{}</script>\n\
             <script type=\"module\">import \"#web/{}\";</script>\n{data}",
            json!({ "imports": imports }),
            self.main,
        );
        self.html.replace("<!-- style, modules and data -->", &head)
    }
}

pub fn data_element(id: &str, data: &impl Serialize) -> String {
    let json = serde_json::to_string(data).expect("every key is a string or a number");
    // No text of a game may end the element.
    let json = json.replace('<', "\\u003c");
    format!("<script id=\"{id}\" type=\"application/json\">{json}</script>\n")
}

//! Dead code goes, and a procedural macro is an obstacle only where live code calls it.

use crate::support::*;

/// `kit` passes on the macros of `marks` by name, and `kit::globbed` does so with a glob.
const MACRO_CRATES: &str = "
--- Cargo.toml
[dependencies]
kit.path = 'kit'
marks.path = 'marks'
--- marks/Cargo.toml
[lib]
proc-macro = true
--- marks/src/lib.rs
use proc_macro::TokenStream;
#[proc_macro] pub fn table(input: TokenStream) -> TokenStream { input }
#[proc_macro_attribute] pub fn fast(_: TokenStream, item: TokenStream) -> TokenStream { item }
#[proc_macro_derive(Score)] pub fn score(_: TokenStream) -> TokenStream { TokenStream::new() }
--- kit/Cargo.toml
[dependencies]
marks.path = '../marks'
--- kit/src/lib.rs
pub use marks::{fast, table, Score};
pub mod globbed { pub use marks::*; pub const SEVEN: u8 = 7; }
mod inner { pub mod table { pub fn rows() -> u8 { 2 } } }
pub use inner::*;
pub trait Score { fn score(&self) -> u8 { 3 } }
pub fn rows() -> u8 { use crate::table::rows as count; count() }
";

const LIBRARY_WITH_DEAD_CODE: &str = r#"
--- src/lib.rs
pub mod play;
pub mod tools;
pub use play::*;
pub use tools::*;
--- src/play.rs
use helpers::*;
use std::fmt::{Display, Formatter, Result, Write};
pub struct Bot;
pub const DEAD_TABLE: u8 = 0;
const NAME: &str = "bot";
impl Bot {
    pub fn best(&self) -> String {
        let mut text = String::new();
        write!(text, "{self}{}", 2.doubled()).unwrap();
        text
    }
    pub fn dead_method() {}
}
impl Display for Bot { fn fmt(&self, f: &mut Formatter) -> Result { write!(f, "{NAME}") } }
mod helpers {
    pub trait Double { fn doubled(self) -> u8; }
    macro_rules! double {
        ($t:ty) => { impl Double for $t { fn doubled(self) -> u8 { 2 * self as u8 } } };
    }
    double!(i32);
}
--- src/tools.rs
use marks::Score;
#[derive(Score)] pub struct Knobs;
impl Knobs { pub fn best() {} }
thread_local!(static DEAD_STATE: u8 = 0);
impl From<Knobs> for crate::Bot { fn from(_: Knobs) -> Self { Self } }
impl Drop for crate::Bot { fn drop(&mut self) { println!("dropped"); } }
pub struct Display;
"#;

/// A variable, a module and a trait each have the name of one of the macros.
const BINARY_WITH_NAMESAKES: &str = r#"
--- src/main.rs
use kit::*;
macro_rules! double { ($value:expr) => { 2 * $value }; }
struct Bot;
impl kit::Score for Bot {}
mod by_glob {
    use kit::globbed::{fast, Score, SEVEN};
    #[derive(Score)] struct Dead;
    pub fn seven() -> u8 { let fast = SEVEN; fast }
}
fn main() {
    let fast = 1;
    println!("{} {} {}", fast, kit::rows(), Bot.score());
    println!("{} {} {}", double!(table::rows()), double!(fast), by_glob::seven());
    let library_bot = demo::Bot;
    println!("{}", library_bot.best());
}"#;

#[test]
fn only_live_code_needs_its_crates_and_its_procedural_macros() {
    let demo = Demo::of(&[MACRO_CRATES, LIBRARY_WITH_DEAD_CODE, BINARY_WITH_NAMESAKES].concat());
    let forms = demo.assert_prints(&["1 2 3", "4 2 7", "bot4", "dropped"]);
    assert_lacks(&forms.readable, &["Knobs", "DEAD_TABLE", "dead_method"]);
    assert_lacks(&forms.readable, &["marks::{", "marks::fast"]);

    demo.write("src/main.rs", "fn main() { demo::Bot.best(); }");
    assert_lacks(&demo.bundle(&[]), &["marks", "kit"]);

    demo.write("src/main.rs", "fn main() { demo::Knobs::best(); }");
    demo.assert_fails(BAD_INPUT, &["tools.rs:2", "`marks` is a proc-macro crate"]);

    for call_on_line_2 in [
        "use kit::*;\n#[fast] fn main() {}",
        "\n#[kit::globbed::fast] fn main() {}",
        "fn main() { Bot; }\n#[derive(kit::Score)] struct Bot;",
        "#[macro_use] mod rules {\nmacro_rules! call { () => { table!(1) } } }
        use kit::table; fn main() { call!(); }",
    ] {
        demo.write("src/main.rs", call_on_line_2);
        demo.assert_fails(BAD_INPUT, &["main.rs:2", "`marks` is a proc-macro crate"]);
    }
}

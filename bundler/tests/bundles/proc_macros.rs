//! A procedural macro is an obstacle only where live code calls it.

use crate::support::Demo;

/// `kit` passes on the macros of `marks` by name, and `globbed` with a glob.
const CRATES: &str = "
--- Cargo.toml
[dependencies]
kit.path = 'kit'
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

const NAMESAKES: &str = r#"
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
    print!("{} {} {} ", fast, kit::rows(), Bot.score());
    print!("{} {} {}", double!(table::rows()), double!(fast), by_glob::seven());
}
"#;

#[test]
fn a_procedural_macro_is_refused_only_where_live_code_calls_it() {
    let demo = Demo::of(CRATES);
    demo.write("src/main.rs", NAMESAKES);
    demo.prints(&[], "1 2 3 4 2 7");

    for main in [
        "use kit::*;\n#[fast] fn main() {}",
        "\n#[kit::globbed::fast] fn main() {}",
        "fn main() { Bot; }\n#[derive(kit::Score)] struct Bot;",
        "#[macro_use] mod rules {\nmacro_rules! call { () => { table!(1) } } }
        use kit::table; fn main() { call!(); }",
    ] {
        demo.write("src/main.rs", main);
        demo.fails(2, &["main.rs:2", "`marks` is a proc-macro crate"]);
    }
}

//! Code that only the linker knows stays if the program uses it, and goes if not.
#![cfg(target_os = "linux")]

use crate::support::*;

/// Every name that starts with `dead` must be gone from the bundle.
const PACKAGE: &str = r#"
--- Cargo.toml
[dependencies]
tally.path = 'tally'
--- src/main.rs
use tally as _;
mod hooks {
    #[no_mangle] pub extern "C" fn dead_in_the_binary() {}
}
extern "C" {
    fn plain(dead_export: u8) -> u8;
    #[link_name = "renamed"] fn alias() -> u8;
    static SHARED: u8;
    fn method() -> u8;
    fn generated() -> u8;
    fn has_allocated() -> bool;
}
macro_rules! import { ($name:ident) => { extern "C" { fn $name() -> u8; } }; }
import!(through_macro);
fn main() {
    let root = std::hint::black_box(8_f64).cbrt();
    let numbers = unsafe { vec![plain(0), alias(), SHARED, method(), generated()] };
    unsafe { print!("{numbers:?} {} {} {root}", through_macro(), has_allocated()) };
    demo::nothing();
}
--- src/lib.rs
pub fn nothing() {}
mod reached {
    #[no_mangle] extern "C" fn plain(_: u8) -> u8 { 1 }
    #[unsafe(export_name = "renamed")] extern "C" fn original() -> u8 { 2 }
    #[cfg_attr(unix, no_mangle)] static SHARED: u8 = 3;
    struct Holder;
    impl Holder { #[no_mangle] extern "C" fn method() -> u8 { 4 } }
    #[no_mangle] extern "C" fn through_macro() -> u8 { 6 }
}
macro_rules! export { ($name:ident) => { #[no_mangle] extern "C" fn $name() -> u8 { 5 } }; }
mod by_macro { export!(generated); }
mod replaces_the_c_library { #[no_mangle] extern "C" fn cbrt(_: f64) -> f64 { 7.0 } }
mod before_main {
    const _: () = {
        extern "C" fn greet() { print!("early "); }
        #[used] #[link_section = ".init_array"] static GREET: extern "C" fn() = greet;
    };
}
mod for_another_program {
    fn dead_helper() -> u8 { 0 }
    #[no_mangle] extern "C" fn dead_export() -> u8 { dead_helper() }
    #[export_name = "dead_symbol"] extern "C" fn dead_original() {}
    #[used] static dead_static: u8 = 0;
    #[link_section = ".text.hot"] fn dead_in_a_section() {}
    export!(dead_generated);
}
--- tally/Cargo.toml
--- tally/src/lib.rs
use std::alloc::{GlobalAlloc, Layout, System};
static mut HAS_ALLOCATED: bool = false;
struct Tally;
unsafe impl GlobalAlloc for Tally {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 { HAS_ALLOCATED = true; System.alloc(layout) }
    unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { System.dealloc(at, layout) }
}
#[global_allocator] static TALLY: Tally = Tally;
#[no_mangle] unsafe extern "C" fn has_allocated() -> bool { HAS_ALLOCATED }
"#;

#[test]
fn exports_stay_only_if_the_program_or_its_runtime_uses_them() {
    let forms = Demo::of(PACKAGE).assert_prints(&["early [1, 2, 3, 4, 5] 6 true 7"]);
    // This parameter has the name of an export, which must not keep that export alive.
    let without_parameter = forms.readable.replace("plain(dead_export", "");
    assert_lacks(&without_parameter, &["dead"]);
}

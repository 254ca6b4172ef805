//! `paste`.

use crate::support::*;

#[test]
fn only_the_marked_values_change_in_any_language() {
    let lines = [
        ("\u{feff}holes = float(os.environ.get(\"holes\", <4|2.5>))  # tune: holes\r\n"),
        ("const f32 = Number(process.env.height ?? <1|-3>); // TUNE: height\n"),
        ("double w2 = get(\"height\", <-1.5e-3|-3.0>f); /* tune: height */\n"),
        ("let cost = x-<.5| -3.0>_f64; // tune:height\n"),
        ("cost = x - <7|2.5> -- tune: holes\n"),
        ("height=${height:-<1|-3>} # tune: height\n"),
        ("mode = env.get('mode') or '<fast|safe>'  # tune: mode\n"),
        ("other = 4  # tune: other\nholes = 4 é"),
    ]
    .concat();
    let side = |index: usize| {
        let parts = lines.split(['<', '>']).enumerate();
        String::from_iter(parts.map(|(at, part)| {
            if at % 2 == 1 {
                part.split('|').nth(index).unwrap()
            } else {
                part
            }
        }))
    };
    let folder = Folder::new();
    folder.write("bot.x", side(0)).write(
        "params.txt",
        "holes = 2.5\nheight = -3\nmode = safe\nblockout_range_mode = fast,safe",
    );
    has(&folder.run("paste bot.x").ok(), &["Wrote bot.tuned.x"]);
    assert_eq!([folder.read("bot.x"), folder.read("bot.tuned.x")], [side(0), side(1)]);
}

#[test]
fn what_cannot_be_pasted_is_refused() {
    let folder = Folder::new();
    folder.write("params.txt", "a = 1");
    for (source, message) in [
        ("a = 2", "no line is marked for a"),
        ("\na = [2, 3] # tune: a", "bot: line 2"),
        ("a = b # tune: a", "one number"),
    ] {
        folder.write("bot", source).run("paste bot").fails(2, &[message]);
    }
    folder
        .write("bot", "a = 2 # tune: a")
        .run("paste bot -o ./bot")
        .fails(2, &["cannot replace the source"]);
    // CodinGame counts such a character twice.
    let long =
        folder.write("bot", format!("a = 2 # tune: a\n{}", "🙂".repeat(50_000))).run("paste bot");
    has(&long.fails(1, &[]), &["100,016 characters"]);
    assert!(!folder.has("bot.tuned"));
}

#[cfg(unix)]
#[test]
fn the_copy_must_make_the_tuned_bots_moves_with_no_variables_set() {
    let folder = crate::own_bot::folder();
    folder.write("params.txt", "holes = -0.1");
    let paste = "export holes=-0.1; blockout paste outer -o copy --run 'sh copy' --case 6";
    folder.write("outer", "export holes=${holes:--9} # tune: holes\nexec sh bot");
    has(&folder.shell(paste).ok(), &["made the tuned bot's move"]);
    folder.write("outer", "unused=-9 # tune: holes\nexec sh bot");
    has(&folder.shell(paste).fails(1, &[]), &["It is not the tuned bot"]);
    folder.write("outer", "exit 1 # tune: holes");
    has(&folder.shell(paste).fails(1, &[]), &["a bot failed"]);
}

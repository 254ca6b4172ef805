//! What `tune --bot` has learned about each parameter, in words.

use crate::lab::cli::shared::{paragraph, remove_columns, row, table};
use crate::lab::common::text::{counted, printable, BARS};
use crate::lab::learn::tune_bot::{FaultyValues, ParameterProfile};
use crate::lab::parameters::{Parameters, Value};

pub fn learned(old: &Parameters, new: &Parameters, profiles: &[ParameterProfile]) -> String {
    let mut rows = vec![row!["parameter", "old", "new", "about as good", "matters", "error", ""]];
    for parameter in &new.0 {
        let old_value = old.find(&parameter.name).map_or("-".into(), |old| old.value.to_string());
        let profile = profiles.iter().find(|profile| profile.name == parameter.name);
        let remark = if parameter.is_on_bound() { "on its bound" } else { "" };
        let mut cells = row![parameter.name, old_value, parameter.value];
        cells.extend(profile.map_or(row!["", "", ""], profile_cells));
        cells.push(remark.into());
        rows.push(cells);
    }
    if profiles.is_empty() {
        remove_columns(&mut rows, 3..6);
        return table(rows) + "A longer run of the search also shows how much each matters.\n\n";
    }
    let legend = paragraph(
        "Each was moved alone, from low to high, which gives rough figures. `matters` is the most \
         by which the error grew, and the bars plot it; x is a value at which the bot failed.",
    );
    table(rows) + &legend + "\n"
}

fn profile_cells(profile: &ParameterProfile) -> Vec<String> {
    let good = match &profile.good_values()[..] {
        [low @ Value::Number(_), .., high] => format!("{low} to {high}"),
        values => values.iter().map(ToString::to_string).collect::<Vec<_>>().join(","),
    };
    // A doubling of the error fills the bar.
    let bar = |error: f64| BARS[((error.log2() * 7.0).round() as usize).min(7)];
    let bars: String = profile.points.iter().map(|point| point.error.map_or('x', bar)).collect();
    row![good, format!("+{:.0}%", 100.0 * (profile.worst() - 1.0)), bars]
}

pub fn faults(faults: &FaultyValues) -> String {
    let mut text = String::new();
    for (cause, of_cause) in &faults.0 {
        let sets = counted(of_cause.count, "set");
        text += &paragraph(format!("The bot failed ({cause}) with {sets} of values, such as:"));
        for example in &of_cause.examples {
            let values: Vec<String> =
                example.iter().map(|(name, value)| format!("{name}={value}")).collect();
            text += &format!("  {}\n", printable(&values.join(" ")));
        }
        text += "\n";
    }
    text
}

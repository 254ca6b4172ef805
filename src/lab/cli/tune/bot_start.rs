//! Reads what `tune --bot` starts from: a file's parameters, as the flags change them.

use super::flags::Arguments;
use crate::lab::cli::shared::note;
use crate::lab::parameters::{Change, Parameter, Parameters};
use anyhow::{anyhow, ensure, Context, Result};

pub struct BotStart {
    pub parameters: Parameters,
    /// The names of the parameters that are not tuned.
    pub held: Vec<String>,
}

impl BotStart {
    pub fn of(arguments: &Arguments) -> Result<Self> {
        let from_file = read_file(arguments)?;
        let mut parameters = from_file.clone();
        apply_params(&mut parameters, &arguments.param)?;
        ensure!(
            !parameters.0.is_empty(),
            "name what to tune, as in --param holes=4, or give --from params.txt"
        );
        let held = held_names(&parameters, arguments)?;
        for text in arguments.bound.iter().chain(&arguments.hold) {
            if text.contains('=') {
                let applied = text.parse().and_then(|change| parameters.apply(change));
                applied.map_err(|cause| anyhow!("{text}: {cause}"))?;
            }
        }
        for Parameter { name, value, .. } in &parameters.0 {
            if let Some(old) = from_file.find(name).filter(|old| old.value != *value) {
                note(format!(
                    "The run starts with {name} = {value}, where the file has {}.",
                    old.value
                ));
            }
        }
        Ok(Self { parameters, held })
    }
}

/// With no file there are no parameters yet.
fn read_file(Arguments { learning, own, .. }: &Arguments) -> Result<Parameters> {
    ensure!(!learning.is_from_zero(), "a bot cannot start from zero; give each start with --param");
    ensure!(
        learning.start_file().is_none() || own.params.is_none(),
        "--from and --params both name the start; give one"
    );
    match learning.start_file().or(own.params.as_deref()) {
        Some(path) => Parameters::read(path),
        None => Ok(Parameters::default()),
    }
}

fn apply_params(parameters: &mut Parameters, changes: &[Change]) -> Result<()> {
    for (index, change) in changes.iter().enumerate() {
        let name = &change.name;
        let is_new = changes[..index].iter().all(|earlier| earlier.name != *name);
        ensure!(is_new, "--param {name} is there twice");
        let of_flag = |cause| anyhow!("--param {name}: {cause}");
        parameters.check_spelling(name).map_err(of_flag)?;
        parameters.apply(change.clone()).map_err(of_flag)?;
    }
    Ok(())
}

/// The parameters that --hold names, and those that --only leaves out.
fn held_names(parameters: &Parameters, arguments: &Arguments) -> Result<Vec<String>> {
    let held = names_in(&arguments.hold);
    let bounded = names_in(&arguments.bound);
    let only = names_in(&arguments.only);
    for name in held.iter().chain(&bounded).chain(&only) {
        parameters.find(name).with_context(|| format!("the bot has no parameter {name:?}"))?;
        ensure!(
            !held.contains(name) || !bounded.contains(name),
            "{name} has both a --hold and a --bound; give one"
        );
    }
    let mut names = Vec::new();
    for name in parameters.names() {
        let is_left_out = !only.is_empty() && !only.contains(&name) && !bounded.contains(&name);
        if held.contains(&name) || is_left_out {
            names.push(name.into());
        }
    }
    Ok(names)
}

/// The name in each `NAME` or `NAME=VALUE`.
fn names_in(texts: &[String]) -> Vec<&str> {
    texts.iter().map(|text| text.split('=').next().unwrap_or_default().trim()).collect()
}

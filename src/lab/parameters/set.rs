//! All of a bot's parameters, and how its command gets them.

use super::parameter::{Change, Parameter, Range, Value};

const MAX_PARAMETERS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters(pub Vec<Parameter>);

impl Parameters {
    pub fn find(&self, name: &str) -> Option<&Parameter> {
        self.0.iter().find(|parameter| parameter.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|parameter| parameter.name.as_str())
    }

    /// Fails for a name that is a parameter's in another letter case.
    pub fn check_spelling(&self, name: &str) -> Result<(), String> {
        match self.names().find(|own| own.eq_ignore_ascii_case(name)) {
            Some(own) if self.find(name).is_none() => {
                Err(format!("it has {name}, but the parameter is spelled {own}"))
            }
            _ => Ok(()),
        }
    }

    /// A copy with one more parameter, which replaces any of the same name.
    pub fn with(&self, parameter: Parameter) -> Self {
        let mut all = self.clone();
        match all.0.iter_mut().find(|own| own.name == parameter.name) {
            Some(own) => *own = parameter,
            None => all.0.push(parameter),
        }
        all
    }

    /// A copy in which one parameter has another value.
    pub fn with_value(&self, parameter: &Parameter, value: Value) -> Self {
        self.with(parameter.with_value(value))
    }

    /// Adds a parameter, or changes one. A value that a new range leaves out moves to its nearest
    /// end.
    pub fn apply(&mut self, Change { name, value, range }: Change) -> Result<(), String> {
        let old = self.find(&name);
        let range = range.or(old.map(|old| old.range.clone())).unwrap_or(Range::ANY);
        let value = match (value, old) {
            (Some(text), _) => range.value(&text)?,
            (None, Some(old)) => range.nearest(&old.value)?,
            (None, None) => {
                return Err(format!("it has no value yet; give one, as in {name}=4:0..9"))
            }
        };
        match self.0.iter().position(|parameter| parameter.name == name) {
            Some(index) => self.0[index] = Parameter { name, value, range },
            None if self.0.len() < MAX_PARAMETERS => self.0.push(Parameter { name, value, range }),
            None => return Err(format!("a bot has at most {MAX_PARAMETERS} parameters")),
        }
        Ok(())
    }

    /// A copy with the values of `other`, and with any further parameters that it has.
    pub fn overlaid(&self, other: &Self) -> Result<Self, String> {
        let mut all = self.clone();
        for parameter in &other.0 {
            self.check_spelling(&parameter.name)?;
            all = match self.find(&parameter.name) {
                Some(own) if own.range.value(&parameter.value.to_string()).is_ok() => {
                    all.with_value(own, parameter.value.clone())
                }
                _ => all.with(parameter.clone()),
            };
        }
        Ok(all)
    }

    /// A shell command that gives the bot these values: in its environment, and for each `{name}`.
    pub fn in_command(&self, command: &str) -> String {
        let mut filled = command.to_owned();
        let mut assignments = Vec::new();
        for Parameter { name, value, .. } in &self.0 {
            // After a `$`, the braces are the shell's, which finds the same value.
            let place = format!("{{{name}}}");
            let variable = format!("${{{name}}}");
            let parts: Vec<String> = filled
                .split(&variable)
                .map(|part| part.replace(&place, &value.to_string()))
                .collect();
            filled = parts.join(&variable);
            assignments.push(format!("{name}={value}"));
        }
        // Plain assignments reach only the first program of a line, and no `$name` in it.
        if assignments.is_empty() {
            filled
        } else if filled.contains([';', '&', '|', '(', '$', '`', '\n']) {
            format!("export {}; {filled}", assignments.join(" "))
        } else {
            format!("{} {filled}", assignments.join(" "))
        }
    }
}

//! The `blockout` command.

fn main() -> std::process::ExitCode {
    blockout::run_command_line()
}

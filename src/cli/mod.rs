//! The command line: a module per subcommand.

mod arm;
mod audit;
mod completions;
mod irsa;
mod plan;
mod report;
mod review;
mod rules;
mod serve;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use crate::text;

/// Defaults and checks cluster infrastructure: in admission, in CI and in a live cluster
#[derive(Parser)]
#[command(name = "infragate", version, max_term_width = 110)]
#[command(after_help = "Exit status: 0 fine, 1 a finding or a refusal, 2 bad usage or unreadable input.")]
enum Command {
    Serve(Box<serve::Args>),
    Review(review::Args),
    Audit(audit::Args),
    Rules(rules::Args),
    Plan(plan::Args),
    Arm(arm::Args),
    Irsa(irsa::Args),
    Completions(completions::Args),
}

/// How a command that ran to its end turned out. An error exits as `Unusable` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Fine = 0,
    /// A finding or a refusal.
    Finding = 1,
    /// Bad usage or unreadable input.
    Unusable = 2,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let result = match Command::parse() {
        Command::Serve(args) => serve::run(*args),
        Command::Review(args) => review::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Rules(args) => rules::run(args),
        Command::Plan(args) => plan::run(args),
        Command::Arm(args) => arm::run(args),
        Command::Irsa(args) => irsa::run(args),
        Command::Completions(args) => completions::run(args),
    };
    let exit = result.unwrap_or_else(|error| {
        // `| head` has seen all that it wanted.
        if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            complain(&error);
        }
        Exit::Unusable
    });
    ExitCode::from(exit as u8)
}

/// Prints an error with its causes on standard error.
fn complain(error: &anyhow::Error) {
    for line in format!("infragate: {error:#}").lines() {
        eprintln!("{}", text::printable(line));
    }
}

/// Runs a command's asynchronous part.
fn block_on<T>(future: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(future)
}

//! The command line: a module per subcommand.

mod allocator;
mod arm;
mod audit;
mod completions;
mod crds;
mod exit;
mod format;
mod init;
mod irsa;
mod plan;
mod render;
mod report;
mod review;
mod rules;
mod runtime;
mod serve;
mod settings;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use exit::{Exit, complain};

const AFTER_HELP: &str = "\
To start, run `infragate review --base main` in your repository of manifests.

Exit status:
  0  The command succeeded and found nothing wrong.
  1  The command found a problem, or refused to make a change.
  2  The command line is wrong, or the input cannot be read.";

/// Stop changes that would break or delete a cluster, in CI or as a Kubernetes admission webhook
#[derive(Parser)]
#[command(name = "infragate", version, max_term_width = 110)]
#[command(after_help = AFTER_HELP)]
enum Command {
    Serve(Box<serve::Args>),
    Review(Box<review::Args>),
    Render(Box<render::Args>),
    Init(init::Args),
    Audit(audit::Args),
    Crds(crds::Args),
    Rules(rules::Args),
    Plan(plan::Args),
    Arm(arm::Args),
    Irsa(irsa::Args),
    Completions(completions::Args),
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    allocator::start();
    let result = match Command::parse() {
        Command::Serve(args) => serve::run(*args),
        Command::Review(args) => review::run(*args),
        Command::Render(args) => render::run(*args),
        Command::Init(args) => init::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Crds(args) => crds::run(args),
        Command::Rules(args) => rules::run(args),
        Command::Plan(args) => plan::run(args),
        Command::Arm(args) => arm::run(args),
        Command::Irsa(args) => irsa::run(args),
        Command::Completions(args) => completions::run(args, Command::command()),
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

//! The handler `command`: runs an allowed program, without a shell.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::process::Command;

use crate::handler::DynHandler;
use crate::script::Launcher;
use crate::{Context, HandlerError, HandlerResult};

/// Variables that choose which code runs, and so would get round the list of programs. Those
/// that end in `*` stand for all that begin so.
const LOADING_VARIABLES: &str = "PATH LD_* DYLD_* GCONV_PATH BASH_* ENV SHELLOPTS PS4 NODE_OPTIONS \
    NODE_PATH PYTHONPATH PYTHONHOME PERL5* PERLLIB RUBYOPT RUBYLIB CLASSPATH JAVA_TOOL_OPTIONS \
    _JAVA_OPTIONS JDK_JAVA_OPTIONS";

pub struct CommandHandler {
    pub programs: Vec<String>,
    pub launcher: Launcher,
}

impl CommandHandler {
    fn command(&self, context: &Context) -> Result<Command, HandlerError> {
        let line = context.trimmed_params();
        let words: Vec<String> = if line.starts_with('[') {
            context.json_params()?
        } else {
            shlex::split(&line.replace("\r\n", "\n"))
                .ok_or("the params have an unclosed quote, or end in a backslash")?
        };
        let (program, arguments) = words.split_first().ok_or("the params name no program")?;
        if !self.programs.contains(program) {
            let allowed = self.programs.join(", ");
            return Err(
                format!("this executor may not run {program:?}; it allows {allowed}").into()
            );
        }
        if let Some(name) = context.0.env.keys().find(|name| chooses_code(name)) {
            return Err(format!("a command's env may not set {name}, which chooses the code that runs; set it for the executor").into());
        }
        let mut command = Command::new(program);
        command.args(arguments);
        Ok(command)
    }
}

fn chooses_code(name: &str) -> bool {
    LOADING_VARIABLES.split(' ').any(|listed| {
        listed.strip_suffix('*').map_or(listed == name, |start| name.starts_with(start))
    })
}

impl DynHandler for CommandHandler {
    fn run(&self, context: Context) -> BoxFuture<'_, HandlerResult> {
        async move { self.launcher.run(self.command(&context)?, &context).await }.boxed()
    }

    fn stops_when_dropped(&self) -> bool {
        false
    }
}

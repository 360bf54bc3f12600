//! Starting this program again, so that it comes to the same check.

use std::collections::BTreeMap;
use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, ExitStatus, Stdio};

use serde::{Deserialize, Serialize};

use super::watch::{Call, MARK};
use super::{Message, Order, Outcome, Task};
use crate::imprint::Imprint;

/// Holds a process's [`Task`], as JSON.
const TASK_VARIABLE: &str = "SEAMKIT_CHECK_TASK";

/// How to start this program again.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Launch {
    /// The program's file. Another program that inherits the task leaves it alone.
    program: String,
    /// The one test to run, if the program is made of tests. Any other gets its own arguments.
    pub test: Option<String>,
    /// For `assert_kit`: whether each earlier call of it on this thread passed. A command has none.
    pub earlier: Option<Vec<bool>>,
}

/// All that a process said, and how it ended.
pub(super) struct Heard {
    pub has_begun: bool,
    pub outcome: Option<Outcome>,
    pub hung: Option<Call>,
    /// A call that had not returned, if it was traced.
    pub open: Option<Call>,
    pub status: ExitStatus,
}

impl Launch {
    pub(crate) fn new(test: Option<String>, earlier: Option<Vec<bool>>) -> Launch {
        Launch { program: env::current_exe().unwrap_or_default().to_string_lossy().into(), test, earlier }
    }

    /// The task of this process, if this program has started it.
    pub(crate) fn task() -> Option<Task> {
        let task: Task = serde_json::from_str(&env::var(TASK_VARIABLE).ok()?).ok()?;
        (task.launch.program == Launch::new(None, None).program).then_some(task)
    }
}

impl Task {
    /// What a new process builds in this order. One that fails gives nothing, and the sweep then finds the cause.
    pub(crate) fn imprints(&self, order: Order) -> Vec<Option<Imprint>> {
        match (Task { again: Some(order), is_traced: false, ..self.clone() }).run() {
            Ok(Heard { outcome: Some(Outcome::Imprints(imprints)), .. }) => imprints,
            _ => Vec::new(),
        }
    }

    /// Has a new process carry it out, and waits for that to end.
    pub(super) fn run(&self) -> io::Result<Heard> {
        let mut command = Command::new(env::current_exe()?);
        match &self.launch.test {
            Some(test) => command.args(["--exact", test, "--include-ignored"]),
            None => command.args(env::args_os().skip(1)),
        };
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, env::args_os().next().unwrap_or_default());
        // The first worker of a command shows its progress, and whatever a kit prints.
        let is_heard = self.launch.earlier.is_none() && self.again.is_none() && !self.is_traced;
        if !is_heard {
            command.stdin(Stdio::null()).stderr(Stdio::null());
        }
        if self.is_traced {
            command.env("RAYON_NUM_THREADS", "1");
        }
        let mut child = command.env(TASK_VARIABLE, serde_json::to_string(self)?).stdout(Stdio::piped()).spawn()?;
        let (mut has_begun, mut outcome, mut hung, mut open) = (false, None, None, BTreeMap::new());
        let (mut said, mut line) = (BufReader::new(child.stdout.take().expect("it is piped")), Vec::new());
        while said.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
            let (own, message) = line.split_at(line.iter().rposition(|&byte| byte == MARK).unwrap_or(line.len()));
            if is_heard {
                let _ = io::stdout().write_all(own);
            }
            match message.get(1..).and_then(|json| serde_json::from_slice(json).ok()) {
                Some(Message::Alive) => has_begun = true,
                Some(Message::Thread(thread, call)) => drop(open.insert(thread, call)),
                Some(Message::Hung(call)) => hung = Some(call),
                Some(Message::Done(done)) => outcome = Some(done),
                None => {}
            }
            line.clear();
        }
        Ok(Heard { has_begun, outcome, hung, open: open.into_values().flatten().next(), status: child.wait()? })
    }
}

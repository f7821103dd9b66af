//! The child process.

mod compile;
mod imports;
mod instrument;
mod modules;
mod run;
mod thrown;

use crate::limits::{GRACE, THREAD_STACK_BYTES};
use crate::protocol::{Reply, Request, Stop, receive, send};
use flow_core::check::reading::MODULE_LIMIT;
use std::io::{self, stdin, stdout};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

/// Runs the modules that standard input asks for, until it closes or one of them fails.
pub fn serve() -> io::Result<()> {
    let ((ask, asked), (answer, answered)) = (channel::<Request>(), channel());
    thread::Builder::new().stack_size(THREAD_STACK_BYTES).spawn(move || {
        let mut kept = run::Kept::default();
        asked.into_iter().try_for_each(|request| answer.send(run::run(&request, &mut kept)).ok())
    })?;
    while let Ok(request) = receive::<Request>(&mut stdin().lock()) {
        let (module, time) = (request.module.clone(), request.time);
        ask.send(request).map_err(|_| io::ErrorKind::BrokenPipe)?;
        let reply = match answered.recv_timeout(time.saturating_add(GRACE)) {
            Ok(reply) => reply,
            Err(RecvTimeoutError::Timeout) => Reply::Stopped(Stop::at(&module, 0, &MODULE_LIMIT, too_slow(time))),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        send(&mut stdout().lock(), &reply)?;
        if matches!(reply, Reply::Stopped(_)) {
            break;
        }
    }
    Ok(())
}

/// Sends news of the module that is running. If nobody listens, the last reply fails too.
fn report(news: &Reply) {
    send(&mut stdout().lock(), news).ok();
}

fn too_slow(time: Duration) -> String {
    format!("this ran for longer than the limit of {} s; does a loop never end?", time.as_secs_f64())
}

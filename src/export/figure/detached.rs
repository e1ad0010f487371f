//! Work that cannot be interrupted, which Cancel must not wait for.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::cancel::CancelToken;
use crate::error::{Error, Result};

/// The libraries that draw and encode take no token. So `work` runs on a thread of its own, which a
/// cancelled job leaves behind to end at its next check. It must write no file.
pub fn detached<T: Send + 'static>(
    token: &CancelToken,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new()
        .spawn(move || drop(sender.send(work())))
        .map_err(|error| Error::unsuitable(format!("No thread could be started: {error}.")))?;
    loop {
        let received = receiver.recv_timeout(Duration::from_millis(10));
        token.check()?;
        match received {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                resume_unwind(thread.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancelled_job_does_not_wait_for_its_work() {
        let (token, (_never_sent, receiver)) = (CancelToken::default(), mpsc::channel::<()>());
        let own = token.clone();
        let stuck = move || {
            own.cancel();
            Ok(receiver.recv())
        };
        assert!(matches!(detached(&token, stuck), Err(Error::Cancelled)));
    }
}

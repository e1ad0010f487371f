//! A progress bar on standard error, when that is a terminal.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::core::CancelToken;

pub(super) fn with_bar<T>(work: impl FnOnce(&CancelToken) -> T) -> T {
    let (token, (working, finished)) = (CancelToken::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        let watched = token.clone();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg:26} {bar:32} {elapsed}");
            let bar = ProgressBar::new(1000)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while finished.recv_timeout(Duration::from_millis(150))
                == Err(RecvTimeoutError::Timeout)
            {
                let (activity, share) = watched.progress();
                bar.set_position((share.unwrap_or(0.0) * 1000.0) as u64);
                bar.set_message(activity);
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(&token)
    })
}

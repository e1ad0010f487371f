//! A long job whose results show as they come.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Lane, Mailbox, Worker};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};

type Posted<Request, Value> = (Request, Arc<Value>);

/// A [`Mailbox`] at low priority whose work also posts what it has so far.
pub struct Stream<Request, Value> {
    mailbox: Mailbox<Request, Arc<Value>>,
    partial: Arc<Mutex<Option<Posted<Request, Value>>>>,
    is_outdated: bool,
}

impl<Request, Value> Stream<Request, Value>
where
    Request: Clone + PartialEq + Send + Sync + 'static,
    Value: Send + Sync + 'static,
{
    pub fn new(worker: &Worker, name: &'static str) -> Self {
        Self {
            mailbox: Mailbox::new(worker, name, Lane::Background),
            partial: Arc::default(),
            is_outdated: false,
        }
    }

    /// Returns the most that is known for `request`; until there is any, the result before.
    pub fn want(
        &mut self,
        request: Request,
        work: impl FnOnce(&Request, &(dyn Fn(Value) + Sync), &CancelToken) -> Result<Value>
        + Send
        + 'static,
    ) -> Option<Arc<Value>> {
        let partial = self.partial.clone();
        self.mailbox.want(request.clone(), move |request, token| {
            let post = |value| *partial.lock() = Some((request.clone(), Arc::new(value)));
            work(request, &post, token).map(Arc::new)
        });
        let partial = self
            .partial
            .lock()
            .clone()
            .filter(|(asked, _)| *asked == request && self.is_unfinished());
        self.is_outdated =
            partial.is_none() && self.is_unfinished() && self.mailbox.value().is_some();
        partial.map(|(_, value)| value).or_else(|| self.mailbox.value().cloned())
    }

    /// Whether what it last returned is the result before.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated
    }

    pub fn is_unfinished(&self) -> bool {
        self.mailbox.is_stale()
    }

    pub fn failure(&self) -> Option<&Error> {
        self.mailbox.failure()
    }

    pub fn retry(&mut self) {
        self.mailbox.retry();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_a_partial_result_and_then_the_whole() {
        let (mut stream, (release, gate)) =
            (Stream::new(&Worker::new(|| {}), "test"), std::sync::mpsc::channel());
        stream.want((), move |(), post, _| {
            post(1);
            Ok(gate.recv().unwrap())
        });
        let mut shown = || stream.want((), |(), _, _| panic!("it is running")).map(|value| *value);
        while shown().is_none() {}
        assert_eq!(shown(), Some(1));
        release.send(2).unwrap();
        while shown() == Some(1) {}
        assert_eq!(shown(), Some(2));
    }
}

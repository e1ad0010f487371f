use std::sync::mpsc;

use super::*;

const LANE: Lane = Lane::Foreground("test");

/// Request 0 runs until it is cancelled, and request 13 panics.
fn double(&request: &u32, _: Post<u32>, token: &CancelToken) -> Result<u32> {
    assert_ne!(request, 13, "unlucky");
    while request == 0 && token.check().is_ok() {
        std::thread::sleep(Duration::from_millis(1));
    }
    token.check().map(|()| request * 2)
}

/// Asks for `request` until the answer is no longer stale.
fn settle(worker: &Worker, query: &mut Query<u32, u32>, request: u32) {
    while matches!(query.ask((worker, LANE), request, double), Answer::Stale(_)) {
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn the_last_value_stays_up_as_stale_and_stale_work_is_cancelled() {
    for dragging in [false, true] {
        let (worker, mut query) = (Worker::new(|| {}), Query::default());
        worker.begin_frame(dragging);
        settle(&worker, &mut query, 1);
        assert!(!worker.shows_stale());
        assert!(matches!(query.ask((&worker, LANE), 0, double), Answer::Stale(Some(2))));
        assert!(worker.shows_stale());
        settle(&worker, &mut query, 5);
        assert_eq!(query.fresh(), Some(&10));
    }
}

#[test]
fn during_a_drag_a_quick_job_finishes_and_only_the_newest_follows() {
    let (worker, mut query) = (Worker::new(|| {}), Query::default());
    worker.begin_frame(true);
    let (release, gate) = mpsc::channel::<()>();
    query.ask((&worker, LANE), 1, move |_, _, token| {
        gate.recv().map_or(Ok(1), |()| token.check().map(|()| 1))
    });
    query.ask((&worker, LANE), 2, |_, _, _| panic!("overtaken before its turn"));
    release.send(()).unwrap();
    while query.ask((&worker, LANE), 3, double).shown().is_none() {}
    assert_eq!(query.value(), Some(&1));
    settle(&worker, &mut query, 3);
    assert_eq!(query.fresh(), Some(&6));
}

#[test]
fn the_users_cancel_holds_until_a_retry() {
    let (worker, mut query) = (Worker::new(|| {}), Query::default());
    query.ask((&worker, LANE), 0, double);
    worker.cancel();
    settle(&worker, &mut query, 0);
    assert_eq!(query.failure(), Some(&Error::Cancelled));
    worker.retry();
    query.ask((&worker, LANE), 0, |_, _, _| Ok(7));
    settle(&worker, &mut query, 0);
    assert_eq!(query.fresh(), Some(&7));
}

#[test]
fn a_part_is_shown_but_is_not_fresh() {
    let (worker, mut query, (release, gate)) =
        (Worker::new(|| {}), Query::default(), mpsc::channel());
    query.ask((&worker, LANE), 9, move |_, post, _| {
        post(1);
        Ok(gate.recv().unwrap())
    });
    while !matches!(query.ask((&worker, LANE), 9, double), Answer::Stale(Some(1))) {}
    release.send(2).unwrap();
    settle(&worker, &mut query, 9);
    assert_eq!(query.fresh(), Some(&2));
}

#[test]
fn a_job_that_nobody_collects_is_no_longer_under_way() {
    let (woke, woken) = mpsc::channel();
    let (worker, mut query) = (Worker::new(move || woke.send(()).unwrap()), Query::default());
    query.ask((&worker, LANE), 1, double);
    woken.recv().unwrap();
    assert!(worker.jobs().is_empty());
}

#[test]
fn a_panic_is_a_failed_job() {
    let (worker, mut query) = (Worker::new(|| {}), Query::default());
    settle(&worker, &mut query, 13);
    assert!(matches!(query.failure(), Some(Error::Bug(message)) if message.contains("unlucky")));
}

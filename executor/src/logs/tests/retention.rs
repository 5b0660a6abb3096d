use super::*;

fn on_day(day: i64, job_id: i32) -> AttemptKey {
    AttemptKey { log_date_time: day * DAY, ..key(job_id, job_id.into()) }
}

/// Three days, on each of which job 1 logs 10 kB and job 2 logs 1 kB.
async fn three_days() -> (TempDir, LogStore) {
    let (dir, store) = fresh();
    for day in 0..3 {
        say(&store.begin(on_day(day, 1)), &"x".repeat(10_000));
        say(&store.begin(on_day(day, 2)), &"x".repeat(1_000));
    }
    store.flush().await;
    (dir, store)
}

#[tokio::test]
async fn age_removes_neither_a_live_attempts_file_nor_a_strangers() {
    let (dir, store) = three_days().await;
    std::fs::write(dir.path().join("1970-01-01/01.log"), "not ours").unwrap();
    let live = || vec![on_day(1, 2)];
    store.prune(Retention { days: None, total_bytes: None }, 99 * DAY, live).await.unwrap();
    assert_eq!(names(&dir).len(), 10);

    store.prune(Retention { days: Some(30), total_bytes: None }, 32 * DAY, live).await.unwrap();
    let left = ["1970-01-01/01.log", "1970-01-02/2.log", "1970-01-02/index", "1970-01-03/1.log"];
    assert_eq!(names(&dir)[..4], left);
    assert_eq!(read(&store, on_day(1, 2), 1).await, ["x".repeat(1_000)]);
}

#[tokio::test]
async fn size_removes_the_oldest_days_and_within_a_day_the_largest_files() {
    let (dir, store) = three_days().await;
    let retention = Retention { days: None, total_bytes: Some(15_000) };
    store.prune(retention, 2 * DAY, Vec::new).await.unwrap();
    assert_eq!(names(&dir)[..3], ["1970-01-02/2.log", "1970-01-02/index", "1970-01-03/1.log"]);

    let next = AttemptKey { log_id: 9, ..on_day(1, 1) };
    say(&store.begin(next), "next");
    assert_eq!(read(&store, next, 1).await, ["next"]);
    assert_eq!(read(&store, on_day(1, 1), 1).await, ["(lines 1 to 1 are no longer on the disk)"]);
}

#[tokio::test]
async fn a_busy_jobs_file_and_the_index_keep_only_the_live_attempts() {
    let (dir, store) = fresh();
    let live = || vec![key(1, 1), key(1, 2), key(1, 3)];
    let logs = [store.begin(key(1, 1)), store.begin(key(1, 2))];
    for round in ["a", "b"] {
        logs.iter().for_each(|log| say(log, round));
        (10..1_000).for_each(|id| say(&store.begin(key(1, id)), "ended"));
        store.flush().await;
    }
    store.prune(Retention { days: None, total_bytes: Some(50_000) }, 0, live).await.unwrap();
    say(&logs[0], "c");
    assert_eq!(read(&store, key(1, 1), 2).await, ["b", "c"]);
    assert!(files(&dir).iter().map(|(_, length)| length).sum::<u64>() < 1_000);
    drop(store);
    assert_eq!(read(&open(&dir), key(1, 2), 1).await, ["a", "b"]);
}

#[tokio::test]
async fn live_attempts_that_exceed_the_limit_by_themselves_keep_their_starts_and_ends() {
    let (dir, store) = fresh();
    let retention = Retention { days: None, total_bytes: Some(100_000) };
    let (log, live) = (store.begin(key(1, 1)), || vec![key(1, 1)]);
    store.prune(retention, 0, live).await.unwrap();
    say(&log, &"start\n".repeat(5_000));
    store.outgrown().await;
    store.flush().await;
    store.prune(retention, 0, live).await.unwrap();
    say(&log, &("middle\n".repeat(100_000) + "end"));
    store.flush().await;
    assert!(files(&dir)[0].1 < 300_000);
    log.write_tail();
    let lines = read(&store, key(1, 1), 5_000).await;
    assert!(
        lines[0] == "start" && lines[1].contains("total limit") && lines.ends_with(&["end".into()])
    );
}

//! A day with more jobs than get a file of their own.

use belfry_common::logs::Position;

use super::*;

const OWN: i32 = layout::MAX_OWN_FILES as i32;
const JOBS: i32 = OWN + 100;

fn of_job(job_id: i32) -> AttemptKey {
    key(job_id, job_id.into())
}

/// The last jobs write the most, so their shared files are the largest.
fn text_of(job_id: i32) -> String {
    format!("job {job_id}.{}", "x".repeat(if job_id > OWN { 10_000 } else { 0 }))
}

async fn crowded_day() -> (TempDir, LogStore) {
    let (dir, store) = fresh();
    (1..=JOBS).for_each(|job_id| say(&store.begin(of_job(job_id)), &text_of(job_id)));
    store.flush().await;
    (dir, store)
}

fn remove_index(dir: &TempDir) {
    std::fs::remove_file(dir.path().join("1970-01-01/index")).unwrap();
}

#[tokio::test]
async fn further_jobs_share_files_and_are_read_back_even_without_the_index() {
    let (dir, mut store) = crowded_day().await;
    let shared = names(&dir).iter().filter(|name| name.contains("shared-")).count();
    assert_eq!((shared, names(&dir).len()), (16, 2_048 + 16 + 1));
    let text = std::fs::read_to_string(dir.path().join("1970-01-01/shared-1.log")).unwrap();
    assert!(text.starts_with("[2049]@0/2049 "), "{text}");

    for has_index in [true, false] {
        drop(store);
        if !has_index {
            remove_index(&dir);
        }
        store = open(&dir);
        for job_id in [1, OWN, OWN + 1, OWN + 17, JOBS] {
            assert_eq!(read(&store, of_job(job_id), 1).await, [text_of(job_id)]);
        }
    }
}

#[tokio::test]
async fn a_job_stays_in_its_shared_file_across_the_saved_heads_and_removed_files() {
    let (dir, store) = crowded_day().await;
    // Enough for `index.heads` to be written at the close.
    (10_000..20_000).for_each(|id| say(&store.begin(key(1, id)), "filler"));
    drop(store);
    let heads = dir.path().join("1970-01-01/index.heads");
    assert!(heads.exists());
    say(&open(&dir).resume(of_job(JOBS)), "second");

    for job_id in 1..=100 {
        std::fs::remove_file(dir.path().join(format!("1970-01-01/{job_id}.log"))).unwrap();
    }
    let store = open(&dir);
    assert_eq!(read(&store, of_job(JOBS), 2).await, ["second"]);
    remove_index(&dir);
    say(&store.resume(of_job(JOBS)), "third");
    assert_eq!(read(&store, of_job(JOBS), 1).await, [&text_of(JOBS), "second", "third"]);
}

#[tokio::test]
async fn making_room_in_shared_files_keeps_the_live_attempts_and_the_small_files() {
    let (dir, store) = crowded_day().await;
    let live = || vec![of_job(1), of_job(OWN + 1)];
    store.prune(Retention { days: None, total_bytes: Some(500_000) }, 0, live).await.unwrap();
    assert!(files(&dir).iter().map(|(_, length)| length).sum::<u64>() < 500_000);
    say(&store.resume(of_job(OWN + 1)), "more");
    drop(store);

    let store = open(&dir);
    assert_eq!(read(&store, of_job(OWN + 1), 1).await, [&text_of(OWN + 1), "more"]);
    assert_eq!(read(&store, of_job(1), 1).await, [text_of(1)]);
    assert_eq!(read(&store, of_job(2), 1).await, [text_of(2)]);
    let removed = read(&store, of_job(OWN + 17), 1).await;
    assert_eq!(removed, ["(lines 1 to 1 are no longer on the disk)"]);
}

#[tokio::test]
async fn a_search_of_one_job_leaves_out_those_that_share_its_file() {
    let (_dir, store) = crowded_day().await;
    let after = Position { log_date_time: 1, log_id: 0, line: 0 };
    let search = Search { text: "job".into(), job_id: Some(OWN + 17), from: 0, after, limit: 10 };
    let found = store.search(search).await.unwrap().matches;
    assert_eq!(Vec::from_iter(found.iter().map(|one| one.position.log_id)), [2_065]);
}

//! Any interleaving of attempts, lines and crashes reads back right.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const ATTEMPTS: usize = 8;

#[derive(Debug, Clone)]
enum Step {
    Write {
        attempt: usize,
        lines: usize,
        width: usize,
    },
    Read {
        attempt: usize,
        from_line: u32,
    },
    /// As before an attempt counts as finished: what was written so far must survive.
    Flush,
    /// Cuts each file to a share of what a crash could take from it.
    Crash {
        shares: Vec<f64>,
    },
}

fn step() -> impl Strategy<Value = Step> {
    let width = prop_oneof![4 => 0..80_usize, 1 => 5_000..15_000_usize];
    prop_oneof![
        6 => (0..ATTEMPTS, 1..12_usize, width)
            .prop_map(|(attempt, lines, width)| Step::Write { attempt, lines, width }),
        2 => (0..ATTEMPTS, 1..20_u32).prop_map(|(attempt, from_line)| Step::Read { attempt, from_line }),
        1 => Just(Step::Flush),
        1 => prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0], 6)
            .prop_map(|shares| Step::Crash { shares }),
    ]
}

/// Two jobs on two days, with ids that resemble or repeat each other.
fn key_of(attempt: usize) -> AttemptKey {
    let log_date_time = [0, 1, 0, DAY][attempt / 2];
    AttemptKey {
        log_date_time,
        ..key(attempt as i32 % 2 * layout::SHARED_FILES, [12, 12, 112, 12][attempt / 2])
    }
}

/// Text loses any part of what came after the flush. An index, which is written after its
/// text, loses all of that and any part of the rest.
fn tear(dir: &TempDir, flushed: &HashMap<String, u64>, shares: &[f64]) {
    for ((name, length), share) in files(dir).into_iter().zip(shares) {
        let safe = flushed.get(&name).copied().unwrap_or(0);
        let (least, most) = if name.ends_with(".log") { (safe, length) } else { (0, safe) };
        truncate(&dir.path().join(name), least + ((most - least) as f64 * share) as u64);
    }
}

async fn play(steps: Vec<Step>, share_a_file: bool) {
    let (dir, mut store) = fresh();
    if share_a_file {
        create_dir(&dir.path().join("1970-01-01")).unwrap();
        std::fs::write(dir.path().join("1970-01-01/shared-0.log"), "[12]@0/32 other\n").unwrap();
    }
    let mut logs: Vec<_> = (0..ATTEMPTS).map(|attempt| store.begin(key_of(attempt))).collect();
    let mut written = vec![Vec::new(); ATTEMPTS];
    let (mut flushed, mut safe_lines) = (HashMap::from_iter(files(&dir)), vec![0; ATTEMPTS]);
    for (number, step) in steps.into_iter().enumerate() {
        match step {
            Step::Write { attempt, lines, width } => {
                for line in 0..lines {
                    let text = format!("[12]@0 {number}.{line} 汉{}", "x".repeat(width));
                    say(&logs[attempt], &text);
                    written[attempt].push(text);
                }
                continue;
            }
            Step::Read { attempt, from_line } => {
                let expected = written[attempt].get(from_line as usize - 1..).unwrap_or_default();
                assert_eq!(read(&store, key_of(attempt), from_line).await, expected);
                continue;
            }
            Step::Flush => store.flush().await,
            Step::Crash { shares } => {
                drop(store);
                tear(&dir, &flushed, &shares);
                store = open(&dir);
                for (attempt, written) in written.iter_mut().enumerate() {
                    let mut copied = Vec::new();
                    copy(dir.path(), key_of(attempt).into(), UTF_8, &mut copied).unwrap();
                    let survived = read(&store, key_of(attempt), 1).await;
                    assert!(
                        survived.len() >= safe_lines[attempt] && written.starts_with(&survived)
                    );
                    assert!(texts(str::from_utf8(&copied).unwrap()).eq(survived.clone()));
                    *written = survived;
                    logs[attempt] = store.resume(key_of(attempt));
                }
            }
        }
        flushed = files(&dir).into_iter().collect();
        safe_lines = written.iter().map(Vec::len).collect();
    }
    for (attempt, written) in written.iter().enumerate() {
        assert_eq!(&read(&store, key_of(attempt), 1).await, written);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_log_reads_back_right(steps in prop::collection::vec(step(), 1..60), share: bool) {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(play(steps, share));
    }
}

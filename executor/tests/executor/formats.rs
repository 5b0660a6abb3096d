//! The data folders that released executors left open whole. See `data/format-1/README.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use belfry_common::native::Status;
use belfry_common::wire::LogPage;
use serde::Deserialize;
use tempfile::TempDir;

use crate::support::*;

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
struct Capture {
    journal: String,
    attempts: BTreeMap<String, Attempt>,
}

/// One that was refused has no status and no log.
#[derive(Deserialize)]
struct Attempt {
    trigger: Trigger,
    verdict: Verdict,
    status: Option<Status>,
    #[serde(default)]
    pages: Vec<LogPage>,
}

impl Attempt {
    fn log(&self) -> String {
        self.pages.iter().map(|page| page.log_content.as_str()).collect()
    }
}

/// The binary on a copy of the folder.
struct Reopened {
    capture: Capture,
    admin: Admin,
    process: Process,
    _dir: TempDir,
}

impl Reopened {
    async fn format_1() -> Fallible<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1");
        let capture = serde_json::from_slice(&fs::read(folder.join("replies.json"))?)?;
        let (admin, dir) = admin_and_dir().await;
        copy_folder(&folder.join("data"), dir.path())?;
        // The logs grow older than any retention.
        let setup = "export BELFRY_LOG_RETENTION_DAYS=0";
        let process = Process::start_after(setup, &admin, dir.path()).await;
        Ok(Self { capture, admin, process, _dir: dir })
    }
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_logs_of_format_1_read_as_they_did() -> Fallible {
    let old = Reopened::format_1().await?;
    let caller = &old.process.caller;
    assert!(old.capture.attempts["long"].pages.len() > 1);
    for (name, attempt) in &old.capture.attempts {
        let Some(status) = &attempt.status else { continue };
        if status.phase == Phase::Acknowledged {
            assert_eq!(&caller.status(&attempt.trigger).await, status, "{name}");
            for page in &attempt.pages {
                assert_eq!(&caller.page(&attempt.trigger, page.from_line_num).await, page);
            }
        } else {
            // Its end is yet to be written.
            let log = caller.log(&attempt.trigger).await;
            assert!(log.starts_with(&attempt.log()), "{name}: {log}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_journal_of_format_1_delivers_its_results_and_starts_nothing_again() -> Fallible {
    let old = Reopened::format_1().await?;
    let (caller, attempts) = (&old.process.caller, &old.capture.attempts);
    let owed = [
        ("unacknowledged-success", Outcome::Succeeded, "18 invoices"),
        ("unacknowledged-failure", Outcome::Failed, "exit code 4: the ledger is locked"),
        ("running", Outcome::Interrupted, "stopped unexpectedly"),
        ("queued", Outcome::Returned, "stopped unexpectedly"),
    ];
    for (name, outcome, message) in owed {
        let Attempt { trigger, status, .. } = &attempts[name];
        let result = old.admin.expect(trigger.log_id, outcome, message).await;
        let had_started = status.as_ref().and_then(|status| status.started_at).is_some();
        let started_at = result.belfry.and_then(|ending| ending.started_at);
        assert_eq!(started_at.is_some(), had_started, "{name}");
    }

    for (name, Attempt { trigger, verdict, .. }) in attempts {
        // A job runs its attempts in order, so a repeat that started would end before this one.
        let later = shell(trigger.job_id, 1_000 + trigger.log_id, "true");
        let journal = old.capture.journal.clone();
        let verdicts = caller.offer_to(journal, &[trigger.clone(), later.clone()]).await;
        assert_eq!(verdicts, [verdict.clone(), Verdict::Accepted], "{name}");
        old.admin.expect(later.log_id, Outcome::Succeeded, "").await;
    }
    for (name, attempt) in attempts.iter().filter(|(_, attempt)| attempt.status.is_some()) {
        let starts = |log: &str| log.matches("belfry: started run").count();
        assert_eq!(starts(&caller.log(&attempt.trigger).await), starts(&attempt.log()), "{name}");
    }
    let results = old.admin.results(owed.len() + attempts.len()).await;
    let of_old = results.iter().map(|result| result.log_id).filter(|&id| id < 1_000);
    let expected = owed.map(|(name, ..)| attempts[name].trigger.log_id);
    assert_eq!(BTreeSet::from_iter(of_old), BTreeSet::from(expected));
    Ok(())
}

//! Copies the application's log of an attempt into ours: from its file if the bridge was given the
//! folder, and otherwise through its `/log` route.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use belfry_common::native::AttemptKey;
use belfry_common::stock;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tracing::Level;

use super::Bridge;
use super::application::Application;
use crate::clock;
use crate::logs::AttemptLog;

const SOURCE: &str = "application";
const PIECE_BYTES: u64 = 256 << 10;
const DAY_MILLIS: i64 = 86_400_000;

/// How far the copy has come. It stays with the source that first had some text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    #[default]
    Start,
    Byte(u64),
    Line(i64),
}

/// Where Java and pyxxl may put the attempt's log. Java's folder is the date in its own zone.
pub fn possible_files(dir: &Path, key: AttemptKey) -> impl Iterator<Item = PathBuf> {
    let date = move |days: i64| {
        Offset::UTC
            .to_datetime(clock::timestamp(key.log_date_time.saturating_add(days * DAY_MILLIS)))
            .date()
    };
    let java = [0, 1, -1].map(|days| dir.join(format!("{}/{}.log", date(days), key.log_id)));
    java.into_iter().chain([dir.join(format!("pyxxl-{}.log", key.log_id))])
}

/// Copies some more, and returns the new place. With `is_last`, also a line that has no end yet.
pub async fn copy_piece(
    bridge: &Bridge,
    application: Option<&Application>,
    log: &Arc<AttemptLog>,
    place: Place,
    is_last: bool,
) -> Result<Place, String> {
    log.keep_pace().await;
    if let (Some(dir), Place::Start | Place::Byte(_)) = (bridge.log_dir.clone(), place) {
        let (key, offset) = (log.key(), if let Place::Byte(offset) = place { offset } else { 0 });
        let piece = spawn_blocking(move || read_piece(&dir, key, offset, is_last)).await;
        if let Some(bytes) =
            piece.map_err(|error| error.to_string())?.map_err(|error| error.to_string())?
        {
            write(
                log,
                &stock::with_line_breaks(&bridge.encoding.decode_without_bom_handling(&bytes).0),
            );
            return Ok(Place::Byte(offset + bytes.len() as u64));
        }
    }
    let from_line = match place {
        Place::Start => 1,
        Place::Line(line) => line,
        Place::Byte(_) => return Err("its file is gone".into()),
    };
    let application = application.ok_or("the application has ended")?;
    let page = application.log(log.key(), from_line).await.map_err(|error| error.to_string())??;
    if !stock::has_new_lines(&page, from_line) {
        return Ok(place);
    }
    write(log, &stock::log_text(&page.log_content));
    Ok(Place::Line(page.to_line_num.saturating_add(1)))
}

fn write(log: &Arc<AttemptLog>, text: &str) {
    if !text.is_empty() {
        log.write(Level::INFO, SOURCE, text);
    }
}

/// `None` if there is no file.
fn read_piece(
    dir: &Path,
    key: AttemptKey,
    offset: u64,
    is_last: bool,
) -> io::Result<Option<Vec<u8>>> {
    let Some(path) = possible_files(dir, key).find(|path| path.is_file()) else { return Ok(None) };
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(offset))?;
    let is_full = file.take(PIECE_BYTES).read_to_end(&mut bytes)? as u64 == PIECE_BYTES;
    // Whole lines, so that neither a character nor a secret is cut in two.
    match bytes.iter().rposition(|&byte| byte == b'\n') {
        Some(end) if is_full || !is_last => bytes.truncate(end + 1),
        None if !is_full && !is_last => bytes.clear(),
        _ => {}
    }
    Ok(Some(bytes))
}

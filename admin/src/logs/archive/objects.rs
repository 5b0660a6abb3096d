//! Where the log store keeps its objects.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::os::unix::fs::{DirBuilderExt, FileExt};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use tokio::task::spawn_blocking;

use super::S3;

pub enum Objects {
    Folder(PathBuf),
    S3(Box<S3>),
}

impl Objects {
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        create_dir(&folder).map(|()| Self::Folder(folder))
    }

    /// Once this returns, the object survives a power cut.
    pub(super) async fn put(&self, name: &str, bytes: Bytes) -> io::Result<()> {
        let path = match self {
            Self::Folder(folder) => folder.join(name),
            Self::S3(s3) => return s3.put(name, bytes).await,
        };
        spawn_blocking(move || {
            path.parent().map_or(Ok(()), create_dir)?;
            let mut file = File::create(&path)?;
            file.write_all(&bytes)?;
            file.sync_all()?;
            path.ancestors().skip(1).take(2).try_for_each(|folder| File::open(folder)?.sync_all())
        })
        .await?
    }

    pub(super) async fn get(&self, name: &str, range: Range<usize>) -> io::Result<Bytes> {
        let path = match self {
            Self::Folder(folder) => folder.join(name),
            Self::S3(s3) => return s3.get(name, range).await,
        };
        spawn_blocking(move || {
            let mut bytes = vec![0; range.len()];
            File::open(path)?.read_exact_at(&mut bytes, range.start as u64)?;
            Ok(bytes.into())
        })
        .await?
    }

    /// One that is already gone is no error.
    pub(super) async fn delete(&self, name: &str) -> io::Result<()> {
        let deleted = match self {
            Self::S3(s3) => s3.delete(name).await,
            Self::Folder(folder) => {
                let path = folder.join(name);
                spawn_blocking(move || {
                    fs::remove_file(&path)?;
                    let _stays_unless_empty = path.parent().map(fs::remove_dir);
                    Ok(())
                })
                .await?
            }
        };
        deleted
            .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }
}

/// Closed to other users, as jobs print secrets.
fn create_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o750).create(path)
}

//! Says who needs the right to a folder. In a container that is seldom obvious.

use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::process::{getegid, geteuid};

/// Adds the user and the folder to an error that denied access to `path`.
pub fn explain(error: io::Error, path: &Path) -> io::Error {
    let path = std::path::absolute(path).unwrap_or_default();
    let mut folders = path.ancestors().filter_map(|folder| Some((folder, folder.metadata().ok()?)));
    let nearest = folders.find(|(_, metadata)| metadata.is_dir());
    let Some((folder, metadata)) = nearest.filter(|_| error.kind() == ErrorKind::PermissionDenied)
    else {
        return error;
    };
    let (user, group, owner) = (geteuid().as_raw(), getegid().as_raw(), metadata.uid());
    let text = format!(
        "{error}. This program runs as user {user} in group {group}, and needs the right to write \
         to {} and to its files. That folder belongs to user {owner}; if it is Belfry's own, give \
         it to user {user} with chown -R",
        folder.display()
    );
    io::Error::new(error.kind(), text)
}

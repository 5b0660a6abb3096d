//! Connections that send nothing keep nobody out.

use std::ffi::OsStr;

use anyhow::Result;
use belfry_trials::process::{Program, Server, build_folder};
use tokio::net::TcpStream;

#[tokio::test]
async fn more_silent_connections_than_open_files_keep_no_request_out() -> Result<()> {
    let script = OsStr::new("ulimit -n 200 && exec \"$0\" \"$@\"");
    let belfry = build_folder()?.join("belfry");
    let program = Program::new("/bin/sh")?.args([OsStr::new("-c"), script, belfry.as_os_str()]);
    let admin = Server::start(program.args(["serve"])).await?;
    let mut silent = Vec::new();
    for _ in 0..300 {
        silent.push(TcpStream::connect(admin.url().trim_start_matches("http://")).await?);
    }
    let client = reqwest::Client::builder().no_proxy().build()?;
    let response = client.get(format!("{}/readyz", admin.url())).send().await?;
    assert_eq!(response.status(), 200);
    Ok(())
}

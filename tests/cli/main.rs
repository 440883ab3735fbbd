//! End-to-end tests of the `fray` binary.
#![cfg(feature = "cli")]

mod balance;
mod content;
mod output_files;
mod overrides;
mod reports;
mod sim;
mod sim_results;
mod terminal;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

#[derive(Debug)]
struct CommandOutput {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs `fray` in `directory` with the space-separated `arguments`.
fn run_fray(directory: &Path, arguments: &str) -> CommandOutput {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fray"));
    let output = command
        .current_dir(directory)
        .env("FRAY_DATA_DIR", directory.join("data"))
        .args(arguments.split(' '))
        .output()
        .unwrap();
    CommandOutput {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs `fray` with `--json`, expects success and parses the output.
fn run_json(directory: &TempDir, arguments: &str) -> Value {
    let output = run_fray(directory.path(), &format!("{arguments} --json"));
    assert_eq!(output.status, 0, "{output:?}");
    serde_json::from_str(&output.stdout).unwrap()
}

/// Creates a temporary directory with `files`, each a relative path and its contents.
fn create_directory(files: &[(&str, &str)]) -> TempDir {
    let directory = TempDir::new().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    directory
}

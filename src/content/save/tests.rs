use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use super::*;

/// Set in the child process of [`write_removes_temporary_file_of_killed_process`].
const CHILD_DIRECTORY_VARIABLE: &str = "FRAY_TEST_WRITER_DIRECTORY";

fn list_names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn write_removes_temporary_file_of_killed_process() {
    if let Some(directory) = std::env::var_os(CHILD_DIRECTORY_VARIABLE) {
        let mut file = temporary::create_file(directory.as_ref()).unwrap();
        file.write_all(b"partial").unwrap();
        eprintln!("writing");
        io::stdin().read_to_end(&mut Vec::new()).unwrap();
        return;
    }
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args(["write_removes_temporary_file_of_killed", "--no-capture"])
        .env(CHILD_DIRECTORY_VARIABLE, directory)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    let mut child_output = BufReader::new(child.stderr.take().unwrap());
    child_output.read_line(&mut line).unwrap();
    assert_eq!(line.trim(), "writing");

    write_atomic(&directory.join("a"), b"1", Existing::Replace).unwrap();
    let file_count = list_names(directory).len();
    assert_eq!(file_count, 2, "the running writer's file must remain");

    child.kill().unwrap();
    child.wait().unwrap();
    for name in [".fray-notes.tmp", ".tmpAbC123"] {
        fs::write(directory.join(name), "unrelated").unwrap();
    }
    write_atomic(&directory.join("b"), b"2", Existing::Keep).unwrap();
    assert_eq!(
        list_names(directory),
        [".fray-notes.tmp", ".tmpAbC123", "a", "b"]
    );
}

#[test]
fn concurrent_writes_are_atomic() {
    let directory = tempfile::tempdir().unwrap();
    let path = &directory.path().join("shared");
    std::thread::scope(|scope| {
        for byte in 0..4 {
            scope.spawn(move || {
                for _ in 0..25 {
                    write_atomic(path, &[byte; 5000], Existing::Replace).unwrap();
                    let contents = fs::read(path).unwrap();
                    assert_eq!(contents, [contents[0]; 5000]);
                }
            });
        }
    });
    assert_eq!(list_names(directory.path()), ["shared"]);
}

#[test]
fn write_replaces_file_with_open_reader() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a");
    write_atomic(&path, b"old", Existing::Keep).unwrap();
    let reader = fs::File::open(&path).unwrap();
    write_atomic(&path, b"new", Existing::Replace).unwrap();
    assert_eq!(io::read_to_string(reader).unwrap(), "old");
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
}

#[test]
fn only_transient_errors_are_retried() {
    let count_attempts = |first_error: ErrorKind| {
        let mut attempt_count = 0;
        let is_busy = |error: &io::Error| error.kind() == ErrorKind::ResourceBusy;
        let result = retry_while(is_busy, || {
            attempt_count += 1;
            match attempt_count {
                1 | 2 => Err(first_error.into()),
                _ => Ok(()),
            }
        });
        (result.is_ok(), attempt_count)
    };
    assert_eq!(count_attempts(ErrorKind::ResourceBusy), (true, 3));
    assert_eq!(count_attempts(ErrorKind::StorageFull), (false, 1));
}

#[test]
fn check_writable_matches_write_without_side_effects() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    let read_only = directory.join("read_only");
    fs::write(&read_only, "kept").unwrap();
    let mut permissions = read_only.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&read_only, permissions).unwrap();

    for name in ["read_only", "read_only/a", ".", "new/", &"x".repeat(300)] {
        let path = directory.join(name);
        assert!(check_writable(&path).is_err(), "{name}");
        assert!(
            write_atomic(&path, b"1", Existing::Replace).is_err(),
            "{name}"
        );
    }
    check_writable(&directory.join("new/deeper/a")).unwrap();
    assert_eq!(list_names(directory), ["read_only"]);
    assert_eq!(fs::read_to_string(read_only).unwrap(), "kept");
}

#[cfg(unix)]
#[test]
fn write_preserves_symlink() {
    let directory = tempfile::tempdir().unwrap();
    let link = directory.path().join("link");
    std::os::unix::fs::symlink("target", &link).unwrap();
    for contents in ["created", "replaced"] {
        write_atomic(&link, contents.as_bytes(), Existing::Replace).unwrap();
        let written = fs::read_to_string(directory.path().join("target")).unwrap();
        assert!(link.is_symlink() && written == contents);
    }
}

//! `fray play`, run in an empty directory with no display.

use std::{fs, path::Path, process::Command};

fn run_play(directory: &Path, arguments: &str) -> (Option<i32>, String) {
    run_play_with_environment(directory, arguments, &[])
}

fn run_play_with_environment(
    directory: &Path,
    arguments: &str,
    variables: &[(&str, &str)],
) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_fray"))
        .arg("play")
        .args(arguments.split(' '))
        .current_dir(directory)
        .env_remove("DISPLAY")
        .env("FRAY_DATA_DIR", directory.join("data"))
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert!(output.stdout.is_empty());
    (
        output.status.code(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn invalid_arguments_are_reported_before_window_opens() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(
        directory.path().join("cut.replay"),
        r#"{"version": 1, "lev"#,
    )
    .unwrap();
    for (arguments, status, cause) in [
        ("first_figt", 1, "first_fight"),
        ("cut.replay", 1, "invalid replay JSON"),
        ("cut.replay --seed 3", 1, "its own seed"),
        ("first_fight --at 3", 2, "--capture"),
        ("first_fight --capture a.png --at NaN", 2, "seconds from 0"),
        ("first_fight --capture level.ron", 2, "must end in `.png`"),
        ("first_fight --capture a.png --frames 0", 2, "1..=999"),
        ("first_fight --size 0x0", 2, "1280x720"),
    ] {
        let (code, message) = run_play(directory.path(), arguments);
        assert!(
            code == Some(status) && message.contains(cause),
            "{arguments}: {code:?} {message}"
        );
    }
}

/// No backend of wgpu has this name, so it finds no adapter.
const NO_DRIVER: [(&str, &str); 1] = [("WGPU_BACKEND", "none")];

#[test]
fn missing_graphics_driver_fails_without_panic() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = "first_fight --capture shot.png";
    let (code, message) = run_play_with_environment(directory.path(), arguments, &NO_DRIVER);
    assert_eq!(code, Some(1), "{message}");
    assert!(message.contains("no graphics driver"), "{message}");
    assert!(!message.contains("panicked"), "{message}");
    assert!(!directory.path().join("shot.png").exists());
}

#[test]
fn capture_rejects_foreign_file_or_unwritable_path_before_rendering() {
    let directory = tempfile::tempdir().unwrap();
    let mut photo = Vec::new();
    let mut writer = png::Encoder::new(&mut photo, 1, 1).write_header().unwrap();
    writer.write_image_data(&[0]).unwrap();
    writer.finish().unwrap();
    for name in ["photo.png", "clip-003.png"] {
        fs::write(directory.path().join(name), &photo).unwrap();
    }
    fs::create_dir(directory.path().join("album.png")).unwrap();
    for (arguments, expected_path) in [
        ("photo.png", "photo.png"),
        ("clip.png --frames 4", "clip-003.png"),
        ("album.png", "album.png"),
        ("photo.png/shot.png", "shot.png"),
    ] {
        let arguments = format!("first_fight --capture {arguments}");
        let (code, message) = run_play_with_environment(directory.path(), &arguments, &NO_DRIVER);
        assert_eq!(code, Some(1), "{message}");
        assert!(message.contains(expected_path), "{message}");
    }
    assert_eq!(fs::read(directory.path().join("photo.png")).unwrap(), photo);
}

#[test]
#[ignore = "needs a graphics driver, which may be a software one"]
fn capture_has_requested_size_and_writes_no_saves() {
    let directory = tempfile::tempdir().unwrap();
    let (code, message) = run_play(
        directory.path(),
        "first_fight --autopilot --capture shot.png --at 4 --size 480x270",
    );
    assert_eq!(code, Some(0), "{message}");
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);

    let arguments = "first_fight --autopilot --capture shot.png --at 3 --size 480x270";
    let (code, message) = run_play(directory.path(), arguments);
    assert_eq!(code, Some(0), "a capture replaces a capture: {message}");

    let file = std::io::Cursor::new(fs::read(directory.path().join("shot.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (480, 270));
    let colors: std::collections::HashSet<_> = pixels.chunks(3).collect();
    assert!(
        colors.len() > 2000,
        "a lit arena has more than {} colours",
        colors.len()
    );
}

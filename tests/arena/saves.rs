//! Saves are versioned and written atomically, and an invalid save is never overwritten.

use bevy::prelude::*;
use bevy_fray::arena::{
    input::Bindings,
    settings::Settings,
    storage::{self, MAX_BYTES, Saved, Storage, StorageError, StorageEvent},
    ui::Toasts,
};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{RngSeed, TestRunner},
};
use std::{assert_matches, cell::Cell, fs, path::Path};

fn create_quiet_settings() -> Settings {
    Settings {
        volume: 0.25,
        ..default()
    }
}

/// Starts an app in `directory`, lowers the volume and exits. Returns the text of the toasts.
fn change_volume_and_quit(directory: &Path) -> String {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .init_resource::<Toasts>()
        .add_observer(|event: On<StorageEvent>, mut toasts: ResMut<Toasts>| {
            toasts.show_error(event.to_string());
        })
        .insert_resource(Storage::in_directory(directory))
        .add_plugins(storage::persist_resource::<Settings>);
    app.update();
    app.world_mut().resource_mut::<Settings>().volume = 0.25;
    app.world_mut().write_message(AppExit::Success);
    app.update();
    app.world().resource::<Toasts>().iter_texts().collect()
}

#[test]
fn pending_change_is_saved_on_exit() {
    let directory = tempfile::tempdir().unwrap();
    let data = directory.path().join("not yet/made");
    assert_eq!(change_volume_and_quit(&data), "");
    assert_eq!(
        Storage::in_directory(&data).load().unwrap(),
        Some(create_quiet_settings())
    );
    assert_eq!(
        fs::read_dir(data).unwrap().count(),
        1,
        "no temporary file is left"
    );
}

#[test]
fn invalid_saves_are_backed_up_and_reported() {
    let directory = tempfile::tempdir().unwrap();
    let huge = " ".repeat(MAX_BYTES + 1);
    let deep = format!(r#"{{"version":1,"data":{}"#, "[".repeat(100_000));
    for (text, backup_key, cause) in [
        (r#"{"version":1,"data":{"vol"#, "damaged-1", "EOF"),
        ("", "damaged-2", "EOF"),
        (
            r#"{"version":1,"data":{"ui_scale":0}}"#,
            "damaged-3",
            "ui_scale is 0",
        ),
        (&huge, "damaged-4", "over 1048576 bytes"),
        (&deep, "damaged-5", "is damaged"),
        (
            r#"{"version":2,"data":["another shape"]}"#,
            "newer-1",
            "newer version",
        ),
    ] {
        fs::write(directory.path().join("settings.json"), text).unwrap();
        let report = change_volume_and_quit(directory.path());
        let backup_key = format!("settings.{backup_key}.json");
        assert!(
            report.contains(cause) && report.contains(&backup_key),
            "{report}"
        );
        assert_eq!(
            fs::read_to_string(directory.path().join(backup_key)).unwrap(),
            text
        );
        assert_eq!(
            Storage::in_directory(directory.path()).load().unwrap(),
            Some(create_quiet_settings())
        );
    }
}

#[test]
fn newer_version_save_is_backed_up_before_write() {
    let directory = tempfile::tempdir().unwrap();
    let storage = Storage::in_directory(directory.path());
    let newer = r#"{"version":9,"data":0}"#;
    storage.write("settings.json", newer).unwrap();
    assert_matches!(
        storage.save_data(&create_quiet_settings()),
        Err(StorageError::Quarantined { .. })
    );
    assert_eq!(
        storage.read("settings.newer-1.json", 99).unwrap().unwrap(),
        newer.as_bytes()
    );
    assert_eq!(storage.load().unwrap(), Some(create_quiet_settings()));
}

#[test]
fn unreadable_save_is_not_overwritten() {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("settings.json")).unwrap();
    let report = change_volume_and_quit(directory.path());
    assert!(
        report.contains("Cannot read") && report.contains("will not be saved"),
        "{report}"
    );
    assert!(directory.path().join("settings.json").is_dir());
}

#[test]
fn save_with_bom_and_crlf_loads() {
    let directory = tempfile::tempdir().unwrap();
    let storage = Storage::in_directory(directory.path());
    let text = "\u{feff}{\r\n\t\"data\": {\"volume\": 0.25, \"ui_scale\": 1},\r\n\t\"version\": 1\r\n}\r\n";
    storage.write("settings.json", text).unwrap();
    assert_eq!(storage.load().unwrap(), Some(create_quiet_settings()));
}

/// Splices random tokens into the file of `valid`. Each result must load as a valid value or be
/// quarantined unchanged.
fn fuzz_save<T: Saved>(valid: &T) {
    let directory = tempfile::tempdir().unwrap();
    let storage = Storage::in_directory(directory.path());
    let path = directory.path().join(format!("{}.json", T::NAME));
    storage.save_data(valid).unwrap();
    let original = fs::read(&path).unwrap();
    let tokens: Vec<&[u8]> = vec![
        b"",
        b"-",
        b"1e999",
        b"9999999999",
        b"null",
        b"[",
        b"\"",
        b"\xff\0",
    ];
    let splices = vec((any::<Index>(), 0..6_usize, select(tokens)), 1..3);
    let mut runner = TestRunner::new(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1500)
    });
    let (loaded_count, quarantined_count) = (Cell::new(0), Cell::new(0));
    let result = runner.run(&splices, |splices| {
        let mut bytes = original.clone();
        for (start, length, token) in splices {
            let start = start.index(bytes.len());
            let end = (start + length).min(bytes.len());
            bytes.splice(start..end, token.iter().copied());
        }
        fs::write(&path, &bytes).unwrap();
        match storage.load::<T>() {
            Ok(value) => {
                value.unwrap().validate_data().unwrap();
                loaded_count.update(|count| count + 1);
            }
            Err(StorageError::Quarantined { backup_key, .. }) => {
                let backup = fs::read(directory.path().join(&backup_key)).unwrap();
                storage.remove(&backup_key).unwrap();
                prop_assert_eq!(backup, bytes);
                quarantined_count.update(|count| count + 1);
            }
            Err(error) => panic!("{error}"),
        }
        Ok(())
    });
    result.unwrap();
    assert_ne!(loaded_count.get(), 0, "no corrupted save loaded");
    assert_ne!(quarantined_count.get(), 0, "no save was quarantined");
}

#[test]
fn corrupt_saves_load_or_are_backed_up_unchanged() {
    fuzz_save(&Settings::default());
    fuzz_save(&Bindings::default());
}

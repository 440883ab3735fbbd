//! Loads a level, and the file that it includes, through Bevy's asset server.
//!
//! Included files become dependencies of the asset, so with Bevy's `file_watcher` feature a change
//! to either reloads the level.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bevy::asset::{AssetLoader, LoadContext, LoadState, io::Reader};
use bevy::prelude::*;
use bevy_fray::content::{Level, LevelFile};

#[derive(Asset, TypePath)]
struct LevelAsset(Level);

#[derive(Default, TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let path = context.path().path().to_owned();
        let mut texts = BTreeMap::from([(path.clone(), String::from_utf8(bytes)?)]);
        // `LevelFile::open` is synchronous, so fetch each missing include and open it again.
        loop {
            let file = LevelFile::open(&path, &texts);
            let is_missing =
                |path: &&PathBuf| path.extension().is_some() && !texts.contains_key(*path);
            let Some(missing) = file.document().files().iter().find(is_missing).cloned() else {
                return Ok(LevelAsset(file.load()?.level));
            };
            let bytes = context.read_asset_bytes(missing.clone()).await?;
            texts.insert(missing, String::from_utf8(bytes)?);
        }
    }

    fn extensions(&self) -> &[&str] {
        &["level.ron"]
    }
}

#[derive(Resource)]
struct Ambush(Handle<LevelAsset>);

fn main() -> AppExit {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into(),
        ..default()
    };
    App::new()
        .add_plugins((MinimalPlugins, assets))
        .init_asset::<LevelAsset>()
        .init_asset_loader::<LevelLoader>()
        .add_systems(Startup, start_loading)
        .add_systems(Update, print_loaded_level)
        .run()
}

fn start_loading(mut commands: Commands, server: Res<AssetServer>) {
    commands.insert_resource(Ambush(server.load("ambush.level.ron")));
}

fn print_loaded_level(
    ambush: Res<Ambush>,
    server: Res<AssetServer>,
    levels: Res<Assets<LevelAsset>>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Some(LevelAsset(level)) = levels.get(&ambush.0) {
        for spawn in level.waves.iter().flat_map(|wave| &wave.spawns) {
            println!(
                "{} x {}, level {}",
                spawn.count, spawn.who.name, spawn.who.level
            );
        }
        exit.write(AppExit::Success);
    } else if let LoadState::Failed(error) = server.load_state(&ambush.0) {
        eprintln!("{error}");
        exit.write(AppExit::error());
    }
}

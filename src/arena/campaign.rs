//! The embedded levels in campaign order.

use bevy::prelude::*;

use super::{progress::Progress, storage};
use crate::content::{Level, rule_data};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(storage::persist_resource::<Progress>)
        .init_resource::<Campaign>();
}

/// The embedded levels: the chapters in campaign order, then the other levels.
#[derive(Resource)]
pub struct Campaign(pub Vec<ChapterLevel>);

/// An embedded level.
pub struct ChapterLevel {
    /// The name for [`Level::embedded`].
    pub key: &'static str,
    /// The level, without the player's progress applied.
    pub level: Level,
}

impl Default for Campaign {
    fn default() -> Self {
        let mut chapters = Vec::new();
        for key in Level::embedded_names() {
            match Level::embedded(key) {
                Ok(level) => chapters.push(ChapterLevel { key, level }),
                Err(diagnostics) => error!("cannot load the embedded level `{key}`: {diagnostics}"),
            }
        }
        chapters.sort_by_key(|entry| entry.level.campaign.as_ref().map_or(u32::MAX, |c| c.order));
        Self(chapters)
    }
}

impl Campaign {
    /// Iterates over the levels that have a `campaign` section.
    pub fn iter_chapters(&self) -> impl Iterator<Item = &ChapterLevel> {
        self.0.iter().filter(|entry| entry.level.campaign.is_some())
    }

    /// Returns the level whose embedded name is `key`.
    pub fn get(&self, key: &str) -> Option<&ChapterLevel> {
        self.0.iter().find(|chapter| chapter.key == key)
    }

    /// Returns the first unfinished chapter, or the last chapter if all are finished.
    pub fn find_current_chapter(&self, progress: &Progress) -> Option<&ChapterLevel> {
        let unfinished = self.iter_chapters().find(|entry| !entry.is_done(progress));
        let last = self.iter_chapters().last();
        unfinished.or(last).or(self.0.first())
    }

    /// Returns the chapter that follows the one named `key`.
    pub fn find_next_chapter(&self, key: &str) -> Option<&ChapterLevel> {
        self.iter_chapters()
            .skip_while(|chapter| chapter.key != key)
            .nth(1)
    }

    /// Returns the level of `chapter` with `progress` applied to its hero.
    pub fn create_level(&self, chapter: &ChapterLevel, progress: &Progress) -> Level {
        let rewards = self.0.iter().filter(|entry| progress.has_won(entry.key));
        let rewards = rewards.filter_map(|entry| entry.level.campaign.as_ref());
        // A save may name a bonus that a later version no longer has.
        let load_bonus = |name: &String| rule_data().entry("bonuses", name).ok();
        let chosen = progress.bonuses.iter().filter_map(load_bonus);
        let mut level = chapter.level.clone();
        progress.equip_hero(&mut level.hero, rewards, chosen);
        level
    }
}

impl ChapterLevel {
    /// Returns whether `progress` has a victory in this level, or an attempt if it is unwinnable.
    pub fn is_done(&self, progress: &Progress) -> bool {
        let is_unwinnable =
            self.level.practice || (self.level.endless.is_some() && !self.level.survive);
        progress.has_won(self.key) || (is_unwinnable && progress.chapters.contains_key(self.key))
    }
}

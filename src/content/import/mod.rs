//! Converts EliteMobs custom boss files to levels.
//!
//! Only invalid YAML fails an import. An unsupported value is omitted with a warning, which is also
//! listed in a comment at the top of the level.

mod actor_table;
mod base_actor;
mod boss;
mod fields;
mod importer;
mod name;
mod prune;
mod stage;
mod text;
mod yaml;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::document::{Diagnostics, FORMAT_VERSION, edit::quote_string};
use super::rule_data;
use crate::rules::elite::WeaponFamily;
use actor_table::ActorTable;
pub use importer::Importer;
use text::Members;

/// The file extensions of boss files.
pub const EXTENSIONS: &[&str] = &["yml", "yaml"];

/// A level converted from one boss file.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The level's RON source, which passes validation.
    pub text: String,
    /// Warnings about omitted or replaced values.
    pub notes: Diagnostics,
    /// The other files that the level uses: phases, reinforcements and mounts.
    pub parts: BTreeSet<PathBuf>,
}

impl Importer<'_> {
    /// Converts the boss file at `path` to a level.
    pub fn import(&mut self, path: &Path) -> Result<Imported, Diagnostics> {
        let boss = self.read_boss(path)?;
        let mut table = ActorTable::new(self, &boss);
        let key = quote_string(&table.add_actor(path, &boss));
        let (mut parts, notes) = (table.parts, table.notes.into_sorted());
        parts.remove(path);

        let mut level = Members::default();
        level.add_field("version", FORMAT_VERSION);
        level.add_field("name", quote_string(&boss.format_name(path)));
        level.add_field("hero", format_hero(table.hero_level, table.weapons));
        level.add_field("waves", format!("[(spawns: [(who: {key}, at: (0, -5))])]"));
        level.add_field("actors", table.actors.to_block('{', '}'));
        let text = format_header(path, &notes) + &level.to_block('(', ')') + "\n";

        let text = prune::remove_ignored_fields(&path.with_extension("ron"), text)?;
        Ok(Imported { text, notes, parts })
    }
}

/// Formats the default hero at `level`, who also carries weapons of the given `families`.
fn format_hero(level: u32, mut families: BTreeSet<WeaponFamily>) -> String {
    let mut hero = Members::default();
    hero.add_field("level", level);
    if !families.is_empty() {
        families.extend([WeaponFamily::Sword, WeaponFamily::Bow]);
        let weapons: Members = families
            .iter()
            .map(|family| format!("{family:?}").to_lowercase())
            .filter(|name| rule_data().has_entry("weapons", name))
            .map(|name| quote_string(&name))
            .collect();
        hero.add_field("adventurer", format!("(weapons: {})", weapons.to_list()));
    }
    hero.to_struct()
}

/// Formats the comment at the top of a level. A diagnostic's text has no line breaks.
fn format_header(path: &Path, notes: &Diagnostics) -> String {
    const MAX_LISTED: usize = 100;
    let file_name = |path: &Path| {
        let name = path.file_name().unwrap_or_default();
        name.to_string_lossy().replace(char::is_control, " ")
    };
    let mut header = format!("// Imported from the EliteMobs boss {}.\n", file_name(path));
    for note in notes.iter().take(MAX_LISTED) {
        let Some(span) = &note.span else { continue };
        let file = file_name(span.file.name().as_ref());
        header += &format!(
            "// - {file}:{}: {}\n",
            span.get_line_and_column().0,
            note.cause
        );
    }
    header
}

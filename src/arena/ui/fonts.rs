//! Characters that the embedded fonts lack, such as those of Chinese and Korean names.
//!
//! When one is first drawn, a system font that has it is added as a fallback. If there is none, as
//! in a browser, it is drawn as `?` and a toast says why.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ab_glyph::{Font, FontRef};
use bevy::{platform::collections::HashSet, prelude::*};
use bevy_egui::{
    EguiContext, EguiFullOutput, EguiPostUpdateSet, PrimaryEguiContext,
    egui::{
        self, FontData,
        epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    },
};

use super::Toasts;

/// The lowercase prefixes of the names of font files with wide coverage, most preferred first.
#[rustfmt::skip]
const FONT_FILE_PREFIXES: [&str; 24] = [
    // Linux
    "notosanscjk-regular.", "notosanscjk", "notosanssc", "notosanstc", "notosansjp", "notosanskr",
    "sourcehansans", "wqy-", "nanumgothic.", "droidsansfallback", "dejavusans.", "notosans-regular.",
    // Windows
    "msyh.", "msjh.", "malgun.", "yugothr.", "simsun.", "segoeui.", "leelawui.",
    // macOS
    "hiragino sans gb.", "applesdgothicneo.", "stheiti", "thonburi.", "arial unicode.",
];
/// How many levels of subdirectories are searched. It also ends cycles of symbolic links.
const MAX_SEARCH_DEPTH: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FallbackFonts>().add_systems(
        PostUpdate,
        load_missing_glyphs
            .after(EguiPostUpdateSet::EndPass)
            .before(EguiPostUpdateSet::ProcessOutput),
    );
}

/// The search state for system fonts that cover characters missing from the embedded fonts.
#[derive(Resource, Debug)]
pub struct FallbackFonts {
    /// The directories that are searched. By default, those of the system and the user.
    pub directories: Vec<PathBuf>,
    checked_characters: HashSet<char>,
    has_reported: bool,
}

impl Default for FallbackFonts {
    fn default() -> Self {
        Self {
            directories: get_system_directories(),
            checked_characters: HashSet::new(),
            has_reported: false,
        }
    }
}

#[cfg(target_arch = "wasm32")]
fn get_system_directories() -> Vec<PathBuf> {
    Vec::new()
}

#[cfg(not(target_arch = "wasm32"))]
fn get_system_directories() -> Vec<PathBuf> {
    let windows = std::env::var_os("WINDIR").map(|root| Path::new(&root).join("Fonts"));
    let legacy = dirs::home_dir().map(|home| home.join(".fonts"));
    let shared = [
        "/usr/share/fonts",
        "/usr/local/share/fonts",
        "/System/Library/Fonts",
        "/Library/Fonts",
    ];
    let optional = [dirs::font_dir(), legacy, windows].into_iter().flatten();
    optional.chain(shared.map(PathBuf::from)).collect()
}

/// Appends the candidate fonts under `directory`, each with its index in [`FONT_FILE_PREFIXES`].
fn find_font_files(directory: &Path, depth: u32, found: &mut Vec<(usize, PathBuf)>) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let (path, name) = (
            entry.path(),
            entry.file_name().to_string_lossy().to_lowercase(),
        );
        if path.is_dir() && depth < MAX_SEARCH_DEPTH {
            find_font_files(&path, depth + 1, found);
        } else if let Some(rank) = FONT_FILE_PREFIXES
            .iter()
            .position(|prefix| name.starts_with(prefix))
        {
            // A family's other weights cover the same characters as its regular one.
            let is_other_weight = ["thin", "light", "medium", "bold", "black", "heavy"]
                .iter()
                .any(|weight| name.contains(weight));
            found.push((
                rank + usize::from(is_other_weight) * FONT_FILE_PREFIXES.len(),
                path,
            ));
        }
    }
}

/// Removes the characters that the font in `bytes` has from `missing`. An invalid font has none.
fn remove_covered_characters(missing: &mut Vec<char>, bytes: &[u8]) {
    if let Ok(font) = FontRef::try_from_slice(bytes) {
        missing.retain(|&character| font.glyph_id(character).0 == 0);
    }
}

/// Whether `character` is drawn at all, unlike spaces, joiners and variation selectors.
fn needs_glyph(character: char) -> bool {
    let is_format = matches!(
        character,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    );
    !(character.is_ascii() || character.is_control() || character.is_whitespace() || is_format)
}

fn collect_new_characters(shape: &egui::Shape, checked: &mut HashSet<char>, new: &mut Vec<char>) {
    match shape {
        egui::Shape::Text(text) if !text.galley.text().is_ascii() => {
            let characters = text.galley.text().chars();
            new.extend(
                characters.filter(|&character| needs_glyph(character) && checked.insert(character)),
            );
        }
        egui::Shape::Vec(shapes) => {
            (shapes.iter()).for_each(|shape| collect_new_characters(shape, checked, new))
        }
        _ => {}
    }
}

fn load_missing_glyphs(
    context: Single<(&mut EguiContext, &EguiFullOutput), With<PrimaryEguiContext>>,
    mut fallback: ResMut<FallbackFonts>,
    mut toasts: ResMut<Toasts>,
) {
    let (mut context, output) = context.into_inner();
    let mut missing = Vec::new();
    for clipped in output.0.iter().flat_map(|output| &output.shapes) {
        collect_new_characters(
            &clipped.shape,
            &mut fallback.checked_characters,
            &mut missing,
        );
    }
    if missing.is_empty() {
        return;
    }
    let ctx = context.get_mut();
    let families = ctx.fonts(|fonts| {
        for data in fonts.definitions().font_data.values() {
            remove_covered_characters(&mut missing, &data.font);
        }
        fonts.families()
    });
    let mut files = Vec::new();
    for directory in fallback.directories.iter().filter(|_| !missing.is_empty()) {
        find_font_files(directory, 0, &mut files);
    }
    files.sort();
    for (_, path) in files {
        let missing_count = missing.len();
        if missing_count == 0 {
            break;
        }
        let Ok(bytes) = fs::read(&path) else { continue };
        remove_covered_characters(&mut missing, &bytes);
        if missing.len() < missing_count {
            let families = families.iter().map(|family| InsertFontFamily {
                family: family.clone(),
                priority: FontPriority::Lowest,
            });
            let data = FontData::from_owned(bytes);
            ctx.add_font(FontInsert::new(
                &path.to_string_lossy(),
                data,
                families.collect(),
            ));
        }
    }
    if let Some(&character) = missing.first().filter(|_| !fallback.has_reported) {
        fallback.has_reported = true;
        let remedy = match cfg!(target_arch = "wasm32") {
            true => "The desktop game can use the fonts of your system.",
            false => {
                "For Chinese, Japanese and Korean, install Noto Sans CJK and restart the game."
            }
        };
        toasts.show_error(format!(
            "Some characters are shown as ? because no available font has them, such as U+{:04X}. {remedy}",
            u32::from(character),
        ));
    }
}

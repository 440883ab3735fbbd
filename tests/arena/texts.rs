//! Collects the texts that egui drew, so that tests can locate widgets by label.

use bevy::prelude::*;
use bevy_egui::{EguiFullOutput, EguiPostUpdateSet, egui};

pub fn plugin(app: &mut App) {
    app.init_resource::<Texts>().add_systems(
        PostUpdate,
        collect_texts
            .after(EguiPostUpdateSet::EndPass)
            .before(EguiPostUpdateSet::ProcessOutput),
    );
}

/// One text of a frame. Rectangles are in window pixels.
#[derive(Clone, Debug)]
pub struct DrawnText {
    text: String,
    pub rect: Rect,
    /// The part of the window in which the text is visible.
    pub clip_rect: Rect,
}

/// Every text of the last frame.
#[derive(Resource, Clone, Default)]
pub struct Texts(Vec<DrawnText>);

impl std::fmt::Debug for Texts {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut texts: Vec<_> = self.0.iter().map(|drawn| &drawn.text).collect();
        texts.dedup();
        texts.fmt(f)
    }
}

impl Texts {
    /// Returns the last text that equals `needle` apart from its icon, or else the last that
    /// contains it.
    pub fn find_text(&self, needle: &str) -> Option<&DrawnText> {
        let bare = |text: &str| text.trim_start_matches(|c| c >= '\u{e000}' || c == ' ') == needle;
        let found = self.0.iter().rfind(|drawn| bare(&drawn.text));
        found.or_else(|| self.0.iter().rfind(|drawn| drawn.text.contains(needle)))
    }

    /// Returns the centre of the result of [`Self::find_text`].
    pub fn find_center(&self, needle: &str) -> Option<Vec2> {
        self.find_text(needle).map(|drawn| drawn.rect.center())
    }

    /// Returns the centre of every text that equals `text`.
    pub fn find_centers(&self, text: &str) -> Vec<Vec2> {
        let matches = self.0.iter().filter(|drawn| drawn.text == text);
        matches.map(|drawn| drawn.rect.center()).collect()
    }
}

fn collect_texts(output: Single<&EguiFullOutput>, mut texts: ResMut<Texts>) {
    let Some(output) = &output.0 else { return };
    let to_pixels = |rect: egui::Rect| {
        let rect = rect * output.pixels_per_point;
        Rect::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y)
    };
    texts.0.clear();
    for clipped in &output.shapes {
        if let egui::Shape::Text(text) = &clipped.shape {
            texts.0.push(DrawnText {
                text: text.galley.text().into(),
                rect: to_pixels(text.visual_bounding_rect()),
                clip_rect: to_pixels(clipped.clip_rect),
            });
        }
    }
}

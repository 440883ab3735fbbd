//! A legend for egui, drawn from the same atlas and labels as the numbers themselves.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{EguiTextureHandle, EguiUserTextures, egui};

use super::{
    Affinity, ElementStyles, NumberKind, NumberStyles,
    atlas::{Atlas, AtlasImage},
    text::Label,
};

const AFFINITY_ROWS: [(Affinity, &str, &str); 3] = [
    (Affinity::Weak, "Weak", "The element did extra damage."),
    (
        Affinity::Resistant,
        "Resisted",
        "The element did less damage.",
    ),
    (Affinity::Immune, "Immune", "The element did no damage."),
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<AtlasTexture>()
        .add_systems(Startup, register_atlas);
}

#[derive(Resource, Default)]
struct AtlasTexture(egui::TextureId);

fn register_atlas(
    image: If<Res<AtlasImage>>,
    mut textures: If<ResMut<EguiUserTextures>>,
    mut texture: ResMut<AtlasTexture>,
) {
    let AtlasImage(image) = &**image;
    texture.0 = textures.add_image(EguiTextureHandle::Weak(image.id()));
}

/// Draws numbers in egui with the glyphs and styles of the floating numbers.
#[derive(SystemParam)]
pub struct NumberLegend<'w> {
    atlas: Res<'w, Atlas>,
    texture: Res<'w, AtlasTexture>,
    styles: Res<'w, NumberStyles>,
    element_styles: Res<'w, ElementStyles>,
}

impl NumberLegend<'_> {
    /// Draws a table with a sample, the name and the description of every [`NumberKind`] and
    /// [`Affinity`], and of every element in [`ElementStyles::colors`].
    pub fn draw_table(&self, ui: &mut egui::Ui) {
        egui::Grid::new("number legend").show(ui, |ui| {
            for kind in NumberKind::ALL {
                let is_word = !self.styles[kind].zero.is_empty();
                self.draw_number(ui, kind, if is_word { 0.0 } else { 42.0 });
                ui.strong(kind.name());
                ui.label(kind.get_description());
                ui.end_row();
            }
            for (affinity, name, description) in AFFINITY_ROWS {
                let (kind, amount) = match affinity {
                    Affinity::Immune => (NumberKind::Negated, 0.0),
                    _ => (NumberKind::Normal, 42.0),
                };
                self.draw_label(ui, kind, amount, affinity, self.styles[kind].color);
                ui.strong(name);
                ui.label(description);
                ui.end_row();
            }
            for (element, &color) in &self.element_styles.colors {
                self.draw_label(ui, NumberKind::Normal, 42.0, Affinity::Neutral, color);
                let mut letters = element.as_str().chars();
                let initial = letters.next().into_iter().flat_map(char::to_uppercase);
                ui.strong(initial.chain(letters).collect::<String>());
                ui.label(format!("The colour of {element} damage."));
                ui.end_row();
            }
        });
    }

    /// Draws `amount` in the style of `kind`, as an egui widget.
    pub fn draw_number(&self, ui: &mut egui::Ui, kind: NumberKind, amount: f64) -> egui::Response {
        self.draw_label(ui, kind, amount, Affinity::Neutral, self.styles[kind].color)
    }

    fn draw_label(
        &self,
        ui: &mut egui::Ui,
        kind: NumberKind,
        amount: f64,
        affinity: Affinity,
        color: Color,
    ) -> egui::Response {
        let word = self.element_styles.get_word(affinity);
        let label = Label::new(&self.atlas, &self.styles[kind], amount, 1, word);
        let size = egui::vec2(label.size.x, label.size.y);
        let (rect, response) = ui.allocate_exact_size(size, egui::Sense::hover());
        let [red, green, blue, alpha] = color.to_srgba().to_u8_array();
        let color = egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha);
        let to_egui = |Rect { min, max }| egui::Rect::from_x_y_ranges(min.x..=max.x, min.y..=max.y);
        let mut mesh = egui::Mesh::with_texture(self.texture.0);
        for &(bounds, uv) in &label.glyphs {
            let bounds = to_egui(bounds).translate(rect.center().to_vec2());
            mesh.add_rect_with_uv(bounds, to_egui(uv), color);
        }
        ui.painter().add(mesh);
        response
    }
}

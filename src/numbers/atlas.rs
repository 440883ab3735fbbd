//! The glyph atlas: one texture with every character and mark, white with a black outline.

use ab_glyph::{
    Font, FontRef, GlyphId, Outline, OutlineCurve, OutlinedGlyph, PxScaleFactor, ScaleFont, point,
};
use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use super::Mark;

const FONT: &[u8] = include_bytes!("../../assets/fonts/LilitaOne.ttf");
/// The height of a line of text in the atlas. This and the lengths below are in texels.
const LINE_HEIGHT: f32 = 72.0;
const OUTLINE: i32 = 6;
/// The padding around a glyph: its outline, plus a gap against bleeding between mip levels.
const MARGIN: i32 = OUTLINE + 3;
/// Extra letter spacing, so that an outline does not cover the adjacent glyph.
const TRACKING: f32 = 3.0;
const MARK_HEIGHT: f32 = 52.0;
/// The distance from the baseline to the middle of a digit.
const MIDLINE: f32 = 22.0;
const WIDTH: usize = 1024;
const HEIGHT: usize = 640;
const MIP_LEVELS: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    let (atlas, texels) = Atlas::rasterize_glyphs();
    app.insert_resource(atlas);
    if let Some(mut images) = app.world_mut().get_resource_mut::<Assets<Image>>() {
        let image = AtlasImage(images.add(create_image(texels)));
        app.insert_resource(image);
    }
}

/// The atlas texture. Absent in an app without `Assets<Image>`.
#[derive(Resource, Clone)]
pub(super) struct AtlasImage(pub Handle<Image>);

/// One atlas entry. Lengths are in line heights, with y downwards from the midline.
#[derive(Clone, Copy, Default)]
pub(super) struct Glyph {
    pub bounds: Rect,
    pub uv: Rect,
    pub advance: f32,
}

/// The [`Glyph`] of each character and mark.
#[derive(Resource)]
pub(super) struct Atlas {
    /// Indexed by Latin-1 code.
    characters: Vec<Option<Glyph>>,
    marks: [Glyph; Mark::ALL.len()],
}

impl Atlas {
    pub fn get_character(&self, character: char) -> Glyph {
        let find = |character: char| *self.characters.get(character as usize)?;
        find(character).or_else(|| find('?')).unwrap_or_default()
    }

    pub fn get_mark(&self, mark: Mark) -> Glyph {
        self.marks[mark as usize]
    }

    fn rasterize_glyphs() -> (Self, Vec<Texel>) {
        let font = FontRef::try_from_slice(FONT).expect("LilitaOne.ttf should parse");
        let font = font.as_scaled(LINE_HEIGHT);
        let mut builder = AtlasBuilder {
            texels: vec![Texel::default(); WIDTH * HEIGHT],
            cursor: IVec2::ZERO,
            row_height: 0,
        };
        let characters = ('\0'..='Þ')
            .map(|character| {
                matches!(character, ' '..='~' | '¡' | 'À'..='Þ').then(|| {
                    let glyph = font.scaled_glyph(character);
                    let advance = font.h_advance(glyph.id);
                    builder.add_glyph(font.outline_glyph(glyph), advance)
                })
            })
            .collect();
        let marks = Mark::ALL.map(|mark| {
            let shape = outline_mark(mark);
            let advance = shape.px_bounds().max.x + OUTLINE as f32;
            builder.add_glyph(Some(shape), advance)
        });
        (Self { characters, marks }, builder.texels)
    }
}

fn outline_mark(mark: Mark) -> OutlinedGlyph {
    let corner = |&(x, y): &(u8, u8)| point(x.into(), y.into());
    let mut curves = Vec::new();
    let mut width = 0;
    for outline in mark.get_outlines() {
        for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            curves.push(OutlineCurve::Line(corner(from), corner(to)));
            width = width.max(from.0);
        }
    }
    // `ab_glyph` bounds start at the top left corner, with y upwards.
    let bounds = ab_glyph::Rect {
        min: point(0.0, 100.0),
        max: point(width.into(), 0.0),
    };
    let scale = MARK_HEIGHT / 100.0;
    OutlinedGlyph::new(
        GlyphId(0).with_scale_and_position(LINE_HEIGHT, point(0.0, MARK_HEIGHT / 2.0 - MIDLINE)),
        Outline { bounds, curves },
        PxScaleFactor {
            horizontal: scale,
            vertical: scale,
        },
    )
}

#[derive(Clone, Copy, Default)]
struct Texel {
    fill: u8,
    opacity: u8,
}

/// Packs glyphs into the texture, row by row.
struct AtlasBuilder {
    texels: Vec<Texel>,
    cursor: IVec2,
    row_height: i32,
}

impl AtlasBuilder {
    fn add_glyph(&mut self, shape: Option<OutlinedGlyph>, advance: f32) -> Glyph {
        let advance = (advance + TRACKING) / LINE_HEIGHT;
        let Some(shape) = shape else {
            return Glyph {
                advance,
                ..default()
            };
        };
        let bounds = shape.px_bounds();
        let size = Vec2::new(bounds.width(), bounds.height()) + 2.0 * MARGIN as f32;
        let corner = self.allocate_rect(size.as_ivec2());
        let start = (corner.y + MARGIN) as usize * WIDTH + (corner.x + MARGIN) as usize;
        let mut filled = Vec::new();
        shape.draw(|x, y, coverage| {
            let fill = (coverage * 255.0) as u8;
            if fill > 0 {
                let index = start + y as usize * WIDTH + x as usize;
                self.texels[index] = Texel { fill, opacity: 255 };
                filled.push(index);
            }
        });
        filled
            .into_iter()
            .for_each(|index| self.draw_outline(index));
        let origin = Vec2::new(bounds.min.x, bounds.min.y + MIDLINE) - MARGIN as f32;
        let (corner, extent) = (corner.as_vec2(), Vec2::new(WIDTH as f32, HEIGHT as f32));
        Glyph {
            bounds: Rect::from_corners(origin / LINE_HEIGHT, (origin + size) / LINE_HEIGHT),
            uv: Rect::from_corners(corner / extent, (corner + size) / extent),
            advance,
        }
    }

    fn allocate_rect(&mut self, size: IVec2) -> IVec2 {
        if self.cursor.x + size.x > WIDTH as i32 {
            self.cursor = IVec2::new(0, self.cursor.y + self.row_height);
            self.row_height = 0;
        }
        let corner = self.cursor;
        self.cursor.x += size.x;
        self.row_height = self.row_height.max(size.y);
        corner
    }

    /// Draws a disc of outline around the texel at `index`, if it is on a glyph's edge.
    fn draw_outline(&mut self, index: usize) {
        let fill = self.texels[index].fill;
        let neighbours = [index - 1, index + 1, index - WIDTH, index + WIDTH];
        if neighbours.iter().all(|&index| self.texels[index].fill > 0) {
            return;
        }
        let radius = OUTLINE as f32 + f32::from(fill) / 255.0;
        for y in -OUTLINE..=OUTLINE {
            for x in -OUTLINE..=OUTLINE {
                let texel = &mut self.texels[(index as i32 + y * WIDTH as i32 + x) as usize];
                if texel.opacity < 255 {
                    let inside = radius - ((x * x + y * y) as f32).sqrt();
                    texel.opacity = texel.opacity.max((inside * 255.0) as u8);
                }
            }
        }
    }
}

fn create_image(mut texels: Vec<Texel>) -> Image {
    let mut bytes = Vec::new();
    for level in 0..MIP_LEVELS {
        if level > 0 {
            texels = downsample_texels(&texels, WIDTH >> (level - 1));
        }
        for &Texel { fill, opacity } in &texels {
            bytes.extend_from_slice(&[fill, fill, fill, opacity]);
        }
    }
    let mut image = Image::new_uninit(
        Extent3d {
            width: WIDTH as u32,
            height: HEIGHT as u32,
            depth_or_array_layers: 1,
        },
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    image.data = Some(bytes);
    image.texture_descriptor.mip_level_count = MIP_LEVELS;
    // A pixel-art game's default sampler would make the numbers jagged.
    image.sampler = ImageSampler::linear();
    image
}

/// Returns the next mip level of an image that is `width` texels wide.
fn downsample_texels(texels: &[Texel], width: usize) -> Vec<Texel> {
    let mut half = Vec::with_capacity(texels.len() / 4);
    for rows in texels.chunks_exact(2 * width) {
        for x in (0..width).step_by(2) {
            let [a, b, c, d] = [rows[x], rows[x + 1], rows[width + x], rows[width + x + 1]];
            let mean = |a, b, c, d| ((a as u16 + b as u16 + c as u16 + d as u16) / 4) as u8;
            half.push(Texel {
                fill: mean(a.fill, b.fill, c.fill, d.fill),
                opacity: mean(a.opacity, b.opacity, c.opacity, d.opacity),
            });
        }
    }
    half
}

//! Point lights and ambient occlusion, baked in a top-down projection. Any number of lights costs
//! one texture read.

use bevy::{
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

const SIDE: u32 = 192;
/// The intensity of a saturated texel. Must match `solid.wesl`.
const MAX_INTENSITY: f32 = 3.0;

pub(super) struct LightMap {
    half_size: Vec2,
    /// Light in `xyz`, and the unoccluded fraction in `w`.
    texels: Vec<Vec4>,
}

impl LightMap {
    pub fn new(half_size: Vec2) -> Self {
        Self {
            half_size,
            texels: vec![Vec4::W; (SIDE * SIDE) as usize],
        }
    }

    pub fn add_lamp(&mut self, center: Vec2, range: f32, color: Vec3) {
        let area = Rect::from_center_half_size(center, Vec2::splat(range));
        self.update_texels(area, |point, texel| {
            let falloff = (1.0 - point.distance(center) / range).max(0.0);
            *texel += (color * falloff * falloff).extend(0.0);
        });
    }

    /// Darkens the ground around `core` inflated by `radius`.
    pub fn add_occluder(&mut self, core: Rect, radius: f32) {
        const SPREAD: f32 = 1.3;
        self.update_texels(core.inflate(radius + SPREAD), |point, texel| {
            let gap = point.distance(point.clamp(core.min, core.max)) - radius;
            texel.w *= 1.0 - 0.5 * (1.0 - gap / SPREAD).clamp(0.0, 1.0).powi(2);
        });
    }

    fn update_texels(&mut self, area: Rect, mut update: impl FnMut(Vec2, &mut Vec4)) {
        let texel_size = self.half_size * 2.0 / SIDE as f32;
        let [min, max] = [area.min, area.max].map(|corner| {
            let texel = (corner + self.half_size) / texel_size;
            texel.as_uvec2().min(UVec2::splat(SIDE - 1))
        });
        for y in min.y..=max.y {
            for x in min.x..=max.x {
                let point = (uvec2(x, y).as_vec2() + 0.5) * texel_size - self.half_size;
                update(point, &mut self.texels[(y * SIDE + x) as usize]);
            }
        }
    }

    pub fn into_image(self) -> Image {
        // Store the square root, to reduce banding in dim light.
        let bytes = self.texels.iter().flat_map(|texel| {
            let stored = (texel.xyz() / MAX_INTENSITY).map(f32::sqrt).extend(texel.w);
            stored.to_array().map(|channel| (channel * 255.0) as u8)
        });
        let size = Extent3d {
            width: SIDE,
            height: SIDE,
            depth_or_array_layers: 1,
        };
        let (bytes, format) = (bytes.collect(), TextureFormat::Rgba8Unorm);
        let mut image = Image::new(size, TextureDimension::D2, bytes, format, default());
        image.sampler = ImageSampler::linear();
        image
    }
}

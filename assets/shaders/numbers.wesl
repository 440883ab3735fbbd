// Draws each instance as one quad of the glyph atlas.

import bevy_render::color_operations::{linear_to_srgb, linear_rgb_to_oklab};

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var atlas_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
}

// Both rectangles hold their top left corner, then their bottom right one.
@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) clip_rect: vec4<f32>,
    @location(1) uv_rect: vec4<f32>,
    @location(2) color: vec4<f32>,
) -> Varyings {
    let corner = vec2(f32(index & 1u), f32(index >> 1u));
    let position = mix(clip_rect.xy, clip_rect.zw, corner);
    return Varyings(vec4(position, 0.0, 1.0), mix(uv_rect.xy, uv_rect.zw, corner), color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let color = textureSample(atlas, atlas_sampler, in.uv) * in.color;
@if(SRGB_OUTPUT)
    return vec4(linear_to_srgb(color.rgb), color.a);
@elif(OKLAB_OUTPUT)
    return vec4(linear_rgb_to_oklab(color.rgb), color.a);
@else
    return color;
}

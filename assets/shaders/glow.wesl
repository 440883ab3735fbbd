// Translucent effects, in premultiplied colour. The falloff reaches 0 where `uv` has length 1.

import bevy_pbr::render::forward_io::VertexOutput;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let falloff = max(1.0 - dot(in.uv, in.uv), 0.0);
    return in.color * falloff * falloff * falloff;
}

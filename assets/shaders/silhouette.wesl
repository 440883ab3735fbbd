// The occluded parts of the hero's figure.

import bevy_pbr::render::forward_io::VertexOutput;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    return vec4(mix(vec3(0.15, 0.7, 1.0), in.color.rgb, 0.3), 0.3);
}

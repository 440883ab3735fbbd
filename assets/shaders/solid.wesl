// Opaque geometry: flat colours with per-texel noise and edge highlights, lit by the sun and by a
// baked light map.

import bevy_pbr::render::{
    forward_io::VertexOutput,
    mesh_functions::get_tag,
    mesh_view_bindings::{globals, lights, view},
    mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT,
    shadows::fetch_directional_shadow,
};

struct Lighting {
    sun: vec4<f32>,
    ambient: vec4<f32>,
    sky: vec4<f32>,
    patches: vec4<f32>,
    // The half size of the arena in `xy`, and of the light map in `zw`.
    extent: vec4<f32>,
}

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> lighting: Lighting;
@group(constants::MATERIAL_BIND_GROUP) @binding(1) var light_map: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(2) var light_sampler: sampler;

fn hash_cell(cell: vec2<f32>) -> f32 {
    var p = fract(cell.xyx * 0.1031);
    p += dot(p, p.yzx + 33.33);
    return fract((p.x + p.y) * p.z);
}

// Returns smooth noise from -1 to 1. Cheaper than lattice noise.
fn sample_noise(p: vec2<f32>) -> f32 {
    let q = p + 1.3 * sin(p.yx * 1.7 + vec2(1.0, 4.0));
    return 0.5 * (sin(q.x) + sin(q.y * 1.13 + p.x * 0.37));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let world = in.world_position.xyz;
    let normal = normalize(in.world_normal);
    // Alpha holds a `Finish`.
    let finish = in.color.a;
    let baked = textureSample(light_map, light_sampler, world.xz / lighting.extent.zw * 0.5 + 0.5);

    // `uv` runs from 0 to `uv_b` across a face, in noise texels.
    let to_edge = min(in.uv, in.uv_b - in.uv);
    let edge = 1.0 - smoothstep(0.25, 0.6, min(to_edge.x, to_edge.y));
    var albedo = in.color.rgb;
    var grain = hash_cell(floor(in.uv) + floor(in.color.rg * 917.0 + 0.37));
    var glow = clamp(finish, 0.0, 1.0);
    var fill = 0.0;
    let pixel = floor(world.xz * 6.0) / 6.0;

    if finish > 1.5 {
        let ripple = sample_noise(pixel * 2.2 + globals.time * vec2(0.7, 0.4));
        albedo *= 0.8 + 0.25 * ripple + 1.1 * step(abs(ripple - 0.3), 0.06);
        glow = 0.55;
    } else if finish < -0.5 {
        albedo *= 1.0 + 0.22 * edge * step(-1.5, finish);
        if normal.y > 0.7 {
            let speck = hash_cell(pixel * 6.0);
            let cover = sample_noise(pixel * 0.42) + 0.3 * sample_noise(pixel * 1.9) + 0.22 * speck;
            albedo = mix(albedo, lighting.patches.rgb, 0.3 * step(0.5, cover) + 0.45 * step(0.68, cover));
            grain = speck;
        }
    } else {
        albedo *= 1.0 + 0.3 * edge;
        // Fighters are lit from the camera too, so that they stand out in the darkest arena.
        let deficit = max(0.8 - 0.6 * lighting.sun.g - lighting.ambient.g, 0.12);
        fill = deficit * (0.35 + 0.65 * max(dot(normal, vec3(0.2, 0.45, 0.87)), 0.0));
    }
    albedo *= 0.91 + 0.18 * grain;

    let sun = &lights.directional_lights[0];
    var sunlight = max(dot(normal, (*sun).direction_to_light), 0.0);
    if ((*sun).flags & DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u {
        let depth = (view.view_from_world * in.world_position).z;
        sunlight *= fetch_directional_shadow(0u, in.world_position, normal, depth, in.position.xy);
    }
    let flicker = 1.0 + 0.07 * sin(globals.time * 9.0 + world.x * 0.5) * sin(globals.time * 5.3 + world.z * 0.4);
    let torchlight = baked.rgb * baked.rgb * 3.0 * flicker * (0.4 + 0.6 * max(normal.y, 0.0));
    let occlusion = mix(baked.a, 1.0, clamp(world.y * 0.8, 0.0, 1.0));
    let skylight = lighting.ambient.rgb * (0.75 + 0.25 * normal.y);
    let light = (lighting.sun.rgb * sunlight + skylight + torchlight + fill) * occlusion;
    var color = mix(albedo * light, albedo * 1.25, glow);

    // The tag is a tint: 0xaarrggbb.
    let tag = get_tag(in.instance_index);
    let tint = vec4<f32>((vec4(tag) >> vec4(16u, 8u, 0u, 24u)) & vec4(255u)) / 255.0;
    color = mix(color, tint.rgb * (0.7 + 0.3 * normal.y + 0.3 * edge), tint.a);

    let outside = length(max(abs(world.xz) - lighting.extent.xy, vec2(0.0)));
    color = mix(color, lighting.sky.rgb, smoothstep(-1.0, 15.0, outside));
    let screen = (in.position.xy - view.viewport.xy) / view.viewport.zw - 0.5;
    color *= 1.0 - 0.62 * smoothstep(0.06, 0.55, dot(screen, screen));
    color = pow(color, vec3(1.14)) * 1.22;
    // Compress highlights instead of clipping them.
    let over = max(color - 0.7, vec3(0.0));
    return vec4(min(color, vec3(0.7)) + over / (1.0 + over / 0.33), 1.0);
}

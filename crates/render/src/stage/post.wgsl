// Bloom, exposure and tone mapping. They act on what stands in front of the background, which stays as it was given.

// However bright a pixel is, it blooms as if it were under this, so that one spark cannot flash the screen.
const BLOOM_CEILING = 48.0;
// Film is linear below this.
const SHOULDER = 0.55;

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var glow: texture_2d<f32>;

fn without_backdrop(scene: vec4f, behind: vec3f) -> vec3f {
    return min(scene.rgb, vec3f(65504.0)) - behind * (1.0 - saturate(scene.a));
}

fn excess(pixel: vec2i, behind: vec3f) -> vec3f {
    let scene = textureLoad(source, min(pixel, vec2i(setting.size) - 1), 0);
    let light = light_of(max(without_backdrop(scene, behind), vec3f(0.0))) * setting.exposure;
    let above = max(peak(light) - 1.0, 0.0);
    let eased = above * above / (above + 0.25);
    return light / (1.0 + above) * eased / (1.0 + eased / BLOOM_CEILING);
}

// Each pixel is thresholded before any averaging, so a small spark glows the same wherever it falls.
@fragment
fn extract(in: Screen) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy) * 2;
    let behind = backdrop(in.uv);
    let top = excess(pixel, behind) + excess(pixel + vec2i(1, 0), behind);
    let bottom = excess(pixel + vec2i(0, 1), behind) + excess(pixel + vec2i(1, 1), behind);
    return vec4f((top + bottom) * 0.25, 0.0);
}

fn four_taps(picture: texture_2d<f32>, uv: vec2f, texels: f32) -> vec4f {
    let offset = texels / vec2f(textureDimensions(picture));
    let across = vec2f(offset.x, -offset.y);
    return 0.25 * (textureSampleLevel(picture, smooth_sampler, uv + offset, 0.0)
        + textureSampleLevel(picture, smooth_sampler, uv - offset, 0.0)
        + textureSampleLevel(picture, smooth_sampler, uv + across, 0.0)
        + textureSampleLevel(picture, smooth_sampler, uv - across, 0.0));
}

// The binomial filter 1 3 3 1 along each axis.
@fragment
fn shrink(in: Screen) -> @location(0) vec4f {
    return four_taps(source, in.uv, 0.75);
}

// Two rings of taps make a near Gaussian, which leaves no trace of the square texels.
@fragment
fn enlarge(in: Screen) -> @location(0) vec4f {
    return mix(four_taps(source, in.uv, 0.4), four_taps(source, in.uv, 1.0), 0.4);
}

fn filmic(light: vec3f) -> vec3f {
    let whitened = light + 0.05 * max(peak(light) - 1.0, 0.0);
    let above = max(whitened - SHOULDER, vec3f(0.0)) / (1.0 - SHOULDER);
    return min(whitened, vec3f(SHOULDER)) + (1.0 - SHOULDER) * above * inverseSqrt(1.0 + above * above);
}

// Black for no layers, then a colour for each doubling from 1 to 64.
fn heat(layers: f32) -> vec3f {
    let level = log2(max(layers, 1.0));
    var color = vec3f(0.1, 0.14, 0.5) * saturate(layers);
    color = mix(color, vec3f(0.1, 0.45, 0.85), saturate(level));
    color = mix(color, vec3f(0.1, 0.75, 0.55), saturate(level - 1.0));
    color = mix(color, vec3f(0.9, 0.85, 0.15), saturate(level - 2.0));
    color = mix(color, vec3f(1.0, 0.5, 0.1), saturate(level - 3.0));
    color = mix(color, vec3f(0.9, 0.1, 0.1), saturate(level - 4.0));
    return mix(color, vec3f(1.0), saturate(level - 5.0));
}

// It is premultiplied as the scene's texture is, and may be brighter than white.
fn finished(in: Screen) -> vec4f {
    let scene = textureLoad(source, vec2i(in.pixel.xy), 0);
    if OVERDRAW {
        return vec4f(linear_from_srgb(heat(scene.r)), 1.0);
    }
    let behind = backdrop(in.uv);
    // Multiplying can take more from one channel than its coverage says, which leaves that channel negative.
    let own = without_backdrop(scene, behind);
    var light = light_of(max(own, vec3f(0.0))) * setting.exposure;
    if BLOOM {
        light += textureSampleLevel(glow, smooth_sampler, in.uv, 0.0).rgb * setting.bloom;
    }
    if FILMIC {
        light = filmic(light);
    }
    let color = stored(light) + min(own, vec3f(0.0)) + behind * (1.0 - saturate(scene.a));
    return vec4f(max(color, vec3f(0.0)), saturate(max(scene.a, setting.background.a)));
}

@fragment
fn finish_hdr(in: Screen) -> @location(0) vec4f {
    let color = finished(in);
    return vec4f(min(light_of(color.rgb), vec3f(65504.0)), color.a);
}

@fragment
fn finish_linear(in: Screen) -> @location(0) vec4f {
    let color = saturate(finished(in));
    return vec4f(light_of(color.rgb), color.a);
}

// Premultiplied after encoding, which is how a UI blends.
@fragment
fn finish_srgb(in: Screen) -> @location(0) vec4f {
    let color = saturate(finished(in));
    let cover = max(color.a, peak(color.rgb));
    return vec4f(select(srgb_from_linear(color.rgb / max(cover, 1e-6)) * cover, color.rgb, SRGB), cover);
}

// How layers and the particle's colour join a surface.

// A layer that has been read, with what it passes on to the next.
struct Layer {
    // Straight, in linear light.
    color: vec4f,
    strength: f32,
    mask: f32,
    shift: vec2f,
}

fn layer_of(in: Varyings, before: Layer, texel: vec4f, code: u32, slots: u32, row: u32) -> Layer {
    let combine = bits(code, COMBINE_BIT);
    var layer = before;
    if has(code, PRESENT) {
        let value = channel_of(texel, code);
        let is_grey = bits(code, AFFECTS_BIT) == AFFECTS_COLOR && combine < COMBINE_EMIT;
        layer.color = select(vec4f(1.0, 1.0, 1.0, value), vec4f(value, value, value, 1.0), is_grey);
        if bits(code, CHANNEL_BIT) == CHANNEL_RGBA {
            layer.color = vec4f(texel.rgb / select(max(texel.a, 1e-6), 1.0, DISTORTS), texel.a);
        }
        layer.color *= shading_row(row + 3u);
        let strength = shading_row(row + 1u).w * driven_by(in, slots, TARGET_LAYER_STRENGTH & 7u, 1.0);
        layer.strength = strength * before.mask;
        layer.mask = select(1.0, before.mask * max(mix(1.0, layer.color.a, strength), 0.0), combine == COMBINE_MASK);
        if combine == COMBINE_WARP {
            layer.shift += bend_in(texel) * layer.strength;
        }
    }
    return layer;
}

fn overlaid(under: vec4f, over: vec4f) -> vec4f {
    return select(1.0 - 2.0 * (1.0 - under) * (1.0 - over), 2.0 * under * over, under <= vec4f(0.5));
}

fn joined(under: vec4f, over: vec4f, combine: u32) -> vec4f {
    var result = under * over;
    if combine == COMBINE_ADD {
        result = under + over;
    } else if combine == COMBINE_SUBTRACT {
        result = under - over;
    } else if combine == COMBINE_SCREEN {
        result = under + over * saturate(1.0 - under);
    } else if combine == COMBINE_OVERLAY {
        result = overlaid(under, over);
    } else if combine == COMBINE_OVER {
        result = over + under * (1.0 - over.a);
    } else if combine == COMBINE_MIN {
        result = min(under, over);
    } else if combine == COMBINE_MAX {
        result = max(under, over);
    }
    return result;
}

// It acts in only one of the two rounds: that before the particle's colour, which is `tinted`, or that after it.
fn combined(under: Surface, layer: Layer, code: u32, tinted: bool) -> Surface {
    let combine = bits(code, COMBINE_BIT);
    let affects = bits(code, AFFECTS_BIT);
    var surface = under;
    if has(code, PRESENT) && has(code, BEFORE_COLOR) == tinted && combine <= COMBINE_EMIT {
        if combine == COMBINE_EMIT {
            surface.emission += layer.color.rgb * max(layer.color.a * layer.strength, 0.0);
        } else if affects == AFFECTS_COLOR {
            let color = joined(vec4f(under.color, 1.0), vec4f(layer.color.rgb, 1.0), combine).rgb;
            surface.color = max(mix(under.color, color, layer.color.a * layer.strength), vec3f(0.0));
        } else if affects == AFFECTS_ALPHA {
            let alpha = joined(vec4f(under.alpha), vec4f(layer.color.a), combine).a;
            surface.alpha = saturate(mix(under.alpha, alpha, layer.strength));
        } else {
            let own = vec4f(under.color, 1.0) * under.alpha;
            let both = mix(own, joined(own, vec4f(layer.color.rgb, 1.0) * layer.color.a, combine), layer.strength);
            surface.alpha = saturate(both.a);
            surface.color = max(both.rgb, vec3f(0.0)) / max(surface.alpha, 1e-6);
        }
    }
    return surface;
}

fn colored(texture: vec3f, particle: vec3f) -> vec3f {
    var color = texture * particle;
    if COLOR_MODE == MODE_ADD {
        color = texture + particle;
    } else if COLOR_MODE == MODE_SUBTRACT {
        color = texture - particle;
    } else if COLOR_MODE == MODE_OVERLAY {
        color = overlaid(vec4f(texture, 1.0), vec4f(particle, 1.0)).rgb;
    } else if COLOR_MODE == MODE_HUE {
        // Black has no hue or saturation, and so gives grey.
        color = peak(texture) * (particle + 1e-9) / (peak(particle) + 1e-9);
    } else if COLOR_MODE == MODE_DIFFERENCE {
        color = abs(texture - particle);
    }
    return max(color, vec3f(0.0));
}

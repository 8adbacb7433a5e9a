// The light that a layered surface receives: ambient light, the scene's main light and the effect's own.

struct Receiver {
    normal: vec3f,
    right: vec3f,
    up: vec3f,
    // Six-way smoke's brightness when it is lit from the right, above and behind, and from the opposite sides.
    positive: vec3f,
    negative: vec3f,
}

// The way that `place` moves as `uv` moves in this direction, whichever way up the screen is.
fn along_uv(place: vec3f, uv: vec2f, direction: vec2f) -> vec3f {
    let across = dpdx(uv);
    let down = dpdy(uv);
    let steps = vec2f(down.y * direction.x - down.x * direction.y, across.x * direction.y - across.y * direction.x);
    return (dpdx(place) * steps.x + dpdy(place) * steps.y) * sign(across.x * down.y - across.y * down.x);
}

fn receiver_at(view: View, in: Varyings, fragment: Fragment, sheet: Sheet) -> Receiver {
    var receiver: Receiver;
    receiver.normal = facing_normal(in, fragment);
    if LIGHT_MAPPED {
        // A sprite is all at one place, but its normal leans outward.
        let place = select(in.position.xyz, in.normal.xyz, SHAPE <= SHAPE_SPRITE_IN_METRES);
        let right = unit_or(along_uv(place, texture_uv(in), vec2f(1.0, 0.0)), RIGHT);
        let up = unit_or(along_uv(place, texture_uv(in), vec2f(0.0, -1.0)), UP);
        if SHAPE != SHAPE_MESH {
            // The map takes the place of the lean that makes a quad look round.
            let square = unit_or(cross(right, up), BACK);
            receiver.normal = select(-square, square, dot(square, receiver.normal) >= 0.0);
        }
        receiver.right = unit_or(right - receiver.normal * dot(right, receiver.normal), RIGHT);
        receiver.up = unit_or(up - receiver.normal * dot(up, receiver.normal), UP);
        let texel = light_map_texel(sheet);
        if SIX_WAY {
            receiver.positive = texel.rgb;
            receiver.negative = negative_map_texel(sheet).rgb;
        } else {
            let lean = direction_in(texel);
            let slope = lean * (shading_row(OPTIONS_ROW + 2u).y * driven(in, TARGET_NORMAL_MAP, 1.0));
            let height = sqrt(max(1.0 - dot(lean, lean), 1e-4));
            receiver.normal = normalize(receiver.right * slope.x + receiver.up * slope.y + receiver.normal * height);
        }
    }
    return receiver;
}

// The share of a light in this direction that shows.
fn response(receiver: Receiver, toward: vec3f) -> f32 {
    let own = vec3f(dot(toward, receiver.right), dot(toward, receiver.up), -dot(toward, receiver.normal));
    let smoke = dot(own * own, select(receiver.negative, receiver.positive, own > vec3f(0.0)));
    return select(diffuse(receiver.normal, toward, shading_row(OPTIONS_ROW + 2u).x), smoke, SIX_WAY);
}

fn received(view: View, receiver: Receiver, position: vec3f) -> vec3f {
    var light = view.ambient * select(1.0, dot(receiver.positive + receiver.negative, vec3f(1.0 / 6.0)), SIX_WAY);
    light += view.light_color * response(receiver, view.light_direction);
    if LIGHTS > 0u {
        for (var index = 0u; index < LIGHTS; index++) {
            let sphere = shading_row(LIGHTS_ROW + 2u * index);
            let toward = (view.view_from_world * vec4f(sphere.xyz, 1.0)).xyz - position;
            let share = light_falloff(dot(toward, toward), sphere.w) * response(receiver, unit_or(toward, BACK));
            light += shading_row(LIGHTS_ROW + 2u * index + 1u).rgb * share;
        }
    }
    return light;
}

// What the shapes' kernels share. See mod.rs.

struct Draws {
    key: u32,
    around: f32,
    along: f32,
    level: f32,
    second: f32,
    third: f32,
    swept: bool,
}

// The colour at the place that was last sampled.
var<private> shape_color: vec4f;

fn at_place(draws: Draws, place: f32, count: u32) -> Draws {
    let places = f32(count);
    let along = select(0.5, place / max(places - 1.0, 1.0), count > 1u);
    return Draws(draws.key, place / places, along, (place + 0.5) / places, draws.second, draws.third, draws.swept);
}

fn along_arc(draws: Draws, arc: f32) -> f32 {
    return select(draws.around, draws.along, arc < 360.0);
}

fn area_and_arc(draws: Draws, arc: f32) -> vec2f {
    return select(vec2f(draws.level, draws.second), vec2f(draws.second, along_arc(draws, arc)), draws.swept);
}

fn pick(share: f32, count: u32) -> u32 {
    return min(u32(share * f32(count)), count - 1u);
}

fn angle_on_arc(arc: f32, share: f32) -> vec2f {
    return sine_cosine(share * (min(arc, 360.0) / 360.0));
}

fn at_least(least: f32, share: f32) -> f32 {
    return least + share * (1.0 - least);
}

struct Spot {
    position: vec3f,
    heading: vec3f,
}

fn is_flat() -> bool {
    return values.launch.flat != 0u;
}

fn stand(lying: vec3f) -> vec3f {
    return select(lying, vec3f(lying.x, -lying.z, lying.y), is_flat());
}

fn on_arc(arc: f32, share: f32) -> vec3f {
    let angle = angle_on_arc(arc, share);
    return vec3f(angle.y, 0.0, -angle.x);
}

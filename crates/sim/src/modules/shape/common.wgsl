// What the shapes' kernels share. See mod.rs.

struct Draws {
    key: u32,
    around: f32,
    along: f32,
    level: f32,
    second: f32,
    third: f32,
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
    let angle = sine_cosine(share * (min(arc, 360.0) / 360.0));
    return vec3f(angle.y, 0.0, -angle.x);
}

// The twin of shape.rs.

struct Shape {
    // In the order that the form lists them. A box's size takes three.
    measures: vec4f,
    surface: u32,
    flat: u32,
    // Where a mesh's triangles or an image's pixels begin in the tables, and how many there are.
    first: u32,
    count: u32,
    pixel: f32,
}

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
    return values.shape.flat != 0u;
}

fn stand(lying: vec3f) -> vec3f {
    return select(lying, vec3f(lying.x, -lying.z, lying.y), is_flat());
}

fn within_cone(turns: f32, share: f32, around: vec2f) -> vec3f {
    let halved = sine(turns * 0.5);
    let drop = share * halved * halved * 2.0;
    let across = sqrt(max(drop * (2.0 - drop), 0.0));
    return vec3f(across * around.y, 1.0 - drop, -across * around.x);
}

fn on_cone(shape: Shape, draws: Draws) -> Spot {
    let turns = min(shape.measures.x, 180.0) / 360.0;
    let rim = shape.surface != 0u;
    if is_flat() {
        let side = select(draws.along * 2.0 - 1.0, select(1.0, -1.0, draws.level < 0.5), rim);
        return Spot(vec3f(side * shape.measures.y, 0.0, 0.0), vec3f(sine_cosine(side * turns), 0.0));
    }
    let share = select(draws.level, 1.0, rim);
    let around = sine_cosine(select(draws.second, draws.around, rim));
    return Spot(vec3f(around.y, 0.0, -around.x) * (sqrt(share) * shape.measures.y), within_cone(turns, share, around));
}

fn on_line(shape: Shape, draws: Draws) -> Spot {
    return Spot(vec3f((draws.along - 0.5) * shape.measures.x, 0.0, 0.0), UP);
}

fn on_rectangle(shape: Shape, draws: Draws) -> Spot {
    let size = shape.measures.xy;
    var place = (vec2f(draws.level, draws.second) - 0.5) * size;
    if shape.surface != 0u {
        let back = draws.around >= 0.5;
        let travelled = select(draws.around, draws.around - 0.5, back) * (2.0 * (size.x + size.y));
        place = (vec2f(min(travelled, size.x), max(travelled - size.x, 0.0)) - size * 0.5) * select(1.0, -1.0, back);
    }
    return Spot(stand(vec3f(place.x, 0.0, place.y)), UP);
}

fn on_arc(arc: f32, share: f32) -> vec3f {
    let angle = sine_cosine(share * (min(arc, 360.0) / 360.0));
    return vec3f(angle.y, 0.0, -angle.x);
}

fn on_cylinder(shape: Shape, draws: Draws) -> Spot {
    let radius = shape.measures.x;
    let inner = shape.measures.y;
    let arc = shape.measures.z;
    let wall = shape.surface != 0u || inner == radius;
    let outward = on_arc(arc, select(draws.second, select(draws.around, draws.along, arc < 360.0), wall));
    let away = select(sqrt(max(inner * inner + draws.level * (radius * radius - inner * inner), 0.0)), radius, wall);
    let rise = (select(draws.third, draws.second, wall) - 0.5) * shape.measures.w;
    return Spot(stand(outward * away + UP * rise), stand(outward));
}

fn on_ball(shape: Shape, draws: Draws, turns: f32) -> Spot {
    let outward = within_cone(turns, draws.level, sine_cosine(draws.second));
    let more = random_vector(draws.key, DRAW_DEPTH);
    let depth = select(largest(vec3f(more.xy, draws.third)), 1.0, shape.surface != 0u);
    return Spot(outward * (depth * shape.measures.x), outward);
}

fn on_sphere(shape: Shape, draws: Draws) -> Spot {
    return on_ball(shape, draws, 0.5);
}

fn on_hemisphere(shape: Shape, draws: Draws) -> Spot {
    return on_ball(shape, draws, 0.25);
}

fn on_box(shape: Shape, draws: Draws) -> Spot {
    let size = shape.measures.xyz;
    let centred = vec3f(draws.level, draws.second, draws.third) - 0.5;
    if shape.surface == 0u {
        return Spot(centred * size, UP);
    }
    let areas = size.yxx * size.zzy;
    let area = (draws.level * 2.0 - 1.0) * (areas.x + areas.y + areas.z);
    let side = select(0.5, -0.5, area < 0.0);
    if abs(area) < areas.x {
        return Spot(vec3f(side, centred.yz) * size, vec3f(2.0 * side, 0.0, 0.0));
    }
    if abs(area) > areas.x + areas.y {
        return Spot(vec3f(centred.yz, side) * size, vec3f(0.0, 0.0, 2.0 * side));
    }
    return Spot(vec3f(centred.y, side, centred.z) * size, vec3f(0.0, 2.0 * side, 0.0));
}

fn on_torus(shape: Shape, draws: Draws) -> Spot {
    let radius = shape.measures.x;
    let arc = shape.measures.z;
    let ring = on_arc(arc, select(draws.around, draws.along, arc < 360.0));
    let away = select(sqrt(draws.third), 1.0, shape.surface != 0u) * shape.measures.y;
    let lean = min(away / max(radius, TINY), 1.0) * (1.0 / TAU);
    let angle = sine_cosine(draws.second - lean * sine(draws.second));
    let outward = ring * angle.y + UP * angle.x;
    return Spot(stand(ring * radius + outward * away), stand(outward));
}

// A triangle is a row of three indices and its share of the area. The vertices follow, as a position and a normal.
fn on_mesh(shape: Shape, draws: Draws) -> Spot {
    var low = 0u;
    var high = shape.count - 1u;
    while low < high {
        let probe = (low + high) / 2u;
        if table(shape.first + probe).w <= draws.level {
            low = probe + 1u;
        } else {
            high = probe;
        }
    }
    let rows = tables[shape.first + low].xyz * 2u + (shape.first + shape.count);
    let from_corner = sqrt(draws.second);
    let weights = vec3f(1.0 - from_corner, from_corner * (1.0 - draws.third), from_corner * draws.third);
    let positions = mat3x3f(table(rows.x).xyz, table(rows.y).xyz, table(rows.z).xyz);
    let normals = mat3x3f(table(rows.x + 1u).xyz, table(rows.y + 1u).xyz, table(rows.z + 1u).xyz);
    return Spot(positions * weights * shape.measures.x, direction(normals * weights));
}

fn on_image(shape: Shape, draws: Draws) -> Spot {
    let corner = table(shape.first + min(u32(draws.level * f32(shape.count)), shape.count - 1u)).xy;
    let place = (corner + vec2f(draws.second, draws.third) * shape.pixel) * shape.measures.x;
    return Spot(vec3f(place, 0.0), vec3f(0.0, 0.0, 1.0));
}

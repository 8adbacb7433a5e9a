// The GPU's form of distance_field.rs.

struct Cell {
    low: vec3f,
    // The distances at the four corners with the lower Z, and at the other four.
    near: vec4f,
    far: vec4f,
}

fn corner_distance(field: DistanceField, low: vec3f, index: u32) -> f32 {
    let wanted = low + cell_corner(index);
    let held = clamp(wanted, vec3f(0.0), field.grid.size - 1.0);
    return (grid_value(field.grid, grid_number(field.grid, held)) / 256.0 + distance(wanted, held)) * field.side;
}

fn cell_at(field: DistanceField, place: vec3f, level: f32) -> Cell {
    let low = floor(place);
    var sides = array<vec4f, 2>();
    for (var side = 0u; side < 2u; side++) {
        let first = 4u * side;
        sides[side] = vec4f(
            corner_distance(field, low, first),
            corner_distance(field, low, first + 1u),
            corner_distance(field, low, first + 2u),
            corner_distance(field, low, first + 3u),
        );
    }
    return Cell(low, sides[0] - level, sides[1] - level);
}

// The gradient, and last the distance.
fn read_cell(cell: Cell, place: vec3f) -> vec4f {
    let share = place - cell.low;
    let rises = cell.far - cell.near;
    let square = cell.near + rises * share.z;
    let across = square.yw - square.xz;
    let edge = square.xz + across * share.x;
    let rise = rises.xz + (rises.yw - rises.xz) * share.x;
    let gradient = vec3f(mix(across.x, across.y, share.y), edge.y - edge.x, mix(rise.x, rise.y, share.y));
    return vec4f(gradient, edge.x + gradient.y * share.y);
}

// It is negative if there is none.
fn crossing(cell: Cell, start: vec3f, heading: vec3f, span: f32, readings: u32) -> f32 {
    var outside = vec2f(0.0, max(read_cell(cell, start).w, 0.0));
    var inside = vec2f(0.0);
    for (var reading = 1u; reading <= readings && inside.y == 0.0; reading++) {
        let along = span * f32(reading) / f32(readings);
        let next = vec2f(along, read_cell(cell, start + heading * along).w);
        inside = select(inside, next, next.y < 0.0);
        outside = select(next, outside, next.y < 0.0);
    }
    if inside.y == 0.0 {
        return -1.0;
    }
    var along = 0.0;
    for (var turn = 0u; turn < 3u; turn++) {
        along = outside.x + (inside.x - outside.x) * (outside.y / max(outside.y - inside.y, TINY));
        let next = vec2f(along, read_cell(cell, start + heading * along).w);
        inside = select(inside, next, next.y < 0.0);
        outside = select(next, outside, next.y < 0.0);
    }
    return along;
}

// Its share is a distance in cells, or negative if there is no contact.
fn march(field: DistanceField, start: vec3f, heading: vec3f, extent: f32, level: f32) -> SweepHit {
    var touch = SweepHit(-1.0, start, UP);
    for (var turn = 0u; turn < 12u; turn++) {
        let here = read_cell(cell_at(field, touch.position, level), touch.position);
        if here.w >= 0.0 {
            break;
        }
        let slope = length(here.xyz);
        let normal = select(UP, unit(here.xyz), slope > 0.05);
        touch = SweepHit(0.0, touch.position - normal * (here.w / select(max(slope, 0.25), 1.0, here.w < -1.0)), normal);
    }
    let onward = select(vec3f(1.0), vec3f(0.0), heading < vec3f(0.0));
    var travelled = 0.0;
    for (var count = 0u; count < field.most_cells && travelled < extent && touch.share < 0.0; count++) {
        let place = start + heading * travelled;
        let cell = cell_at(field, place + (onward - 0.5) * 4e-4, level);
        let exits = abs(cell.low + onward - place) / max(abs(heading), vec3f(TINY));
        let span = min(-largest(-exits), extent - travelled);
        let lower = min(cell.near, cell.far);
        let least = min(min(lower.x, lower.y), min(lower.z, lower.w));
        if least < 0.0 {
            let along = crossing(cell, place, heading, span, field.readings);
            if along >= 0.0 {
                let contact = place + heading * along;
                touch = SweepHit(travelled + along, contact, direction(read_cell(cell, contact).xyz));
            }
        }
        travelled += max(max(span, (least - 1.0) * 0.55), 2e-4);
    }
    return touch;
}

fn meet_mesh(own: Collider, a: vec3f, b: vec3f) -> SweepHit {
    let field = own.field;
    let scale = own.end.reach.x / field.radius;
    let origin = field.grid.origin * scale;
    let cell = max(field.grid.cell.x * scale, TINY);
    let level = min(field.thickness + own.end.margin / cell, field.widest_margin);
    let low = vec3f(-level);
    let high = field.grid.size - 1.0 + level;
    let extent = length(b - a);
    let heading = direction(b - a);
    var entry = 0.0;
    var exit = extent;
    if field.side > 0.0 {
        let steps = select(max(heading, vec3f(TINY)), min(heading, vec3f(-TINY)), heading < vec3f(0.0));
        let one = (origin + low * cell - a) / steps;
        let other = (origin + high * cell - a) / steps;
        entry = max(largest(min(one, other)), 0.0);
        exit = min(-largest(-max(one, other)), extent);
    }
    if entry > exit || scale == 0.0 {
        return SweepHit(NEVER, a, UP);
    }
    let start = clamp((a + heading * entry - origin) / cell, low, high);
    let touch = march(field, start, heading, (exit - entry) / cell, level);
    let share = (entry + touch.share * cell) / max(extent, TINY);
    return touch_if(touch.share >= 0.0, share, origin + touch.position * cell, touch.normal);
}

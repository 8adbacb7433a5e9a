// The GPU's form of surfaces.rs, and of `carry` and `sweep` in mod.rs.

const NEVER = 2.0;
// Values of a collider's `form`. 0 is a plane.
const SPHERE = 1u;
const BOX = 2u;
const CAPSULE = 3u;
const ABSENT = 4u;
const MESH = 5u;

// The first contact along a move: the share of the move before it, or `NEVER`.
struct SweepHit {
    share: f32,
    position: vec3f,
    normal: vec3f,
}

fn touch_if(hit: bool, share: f32, position: vec3f, normal: vec3f) -> SweepHit {
    return SweepHit(select(NEVER, saturate(share), hit), position, normal);
}

fn carry(form: u32, first: Placement, last: Placement, place: vec3f) -> vec3f {
    let own = (place - first.origin) * first.axes;
    let reach = max(first.reach, vec3f(TINY));
    let outward = select(clamp(own / reach, vec3f(-1.0), vec3f(1.0)), own / max(length(own), reach.x), form == SPHERE);
    return (last.axes - first.axes) * own + last.axes * (outward * (last.reach - first.reach)) + (last.origin - first.origin);
}

fn turn_along(first: Placement, last: Placement, heading: vec3f) -> vec3f {
    return heading + (last.axes - first.axes) * (heading * first.axes);
}

fn meet_plane(own: Collider, a: vec3f, wanted_end: vec3f) -> SweepHit {
    // A kill volume also takes a particle that starts under its plane and leaves.
    let b = select(wanted_end, a, own.solid == 0u && a.y < 0.0);
    let height = own.end.reach.y;
    let share = saturate((a.y - height) / max(a.y - b.y, TINY));
    let place = a + (b - a) * share;
    return touch_if(b.y < height, share, vec3f(place.x, height, place.z), UP);
}

fn meet_sphere(own: Collider, a: vec3f, b: vec3f) -> SweepHit {
    let radius = own.end.reach.x;
    let heading = unit(b - a);
    let span = length(b - a);
    let to_nearest = -dot(a, heading);
    let nearest = a + heading * to_nearest;
    let half_chord_squared = radius * radius - dot(nearest, nearest);
    let half_chord = sqrt(max(half_chord_squared, 0.0));
    let starts_inside = dot(a, a) < radius * radius;
    var hit = starts_inside || (half_chord_squared > 0.0 && to_nearest > 0.0 && to_nearest - half_chord <= span);
    var away = select(to_nearest - half_chord, 0.0, starts_inside);
    if own.hollow != 0u {
        hit = dot(b, b) > radius * radius;
        away = select(0.0, to_nearest + half_chord, starts_inside);
    }
    let outward = direction(a + heading * away);
    let normal = select(outward, -outward, own.hollow != 0u);
    return touch_if(hit, away / max(span, TINY), outward * radius, normal);
}

// The centre of the ball of a capsule that a move could meet.
fn capsule_centre(reach: vec3f, a: vec3f, b: vec3f) -> vec3f {
    let across = vec3f(a.x, 0.0, a.z);
    let travel = vec3f(b.x, 0.0, b.z) - across;
    let to_nearest = -dot(across, unit(travel));
    let nearest = across + unit(travel) * to_nearest;
    let half_chord = sqrt(max(reach.x * reach.x - dot(nearest, nearest), 0.0));
    let entry = saturate((to_nearest - half_chord) / max(length(travel), TINY));
    let half_length = max(reach.y - reach.x, 0.0);
    return UP * clamp(a.y + (b.y - a.y) * entry, -half_length, half_length);
}

// The unit vector along the axis whose `score` is highest, on the side where `place` is.
fn face(score: vec3f, place: vec3f) -> vec3f {
    let y = score.y >= score.x && score.y >= score.z;
    let x = !y && score.x >= score.z;
    return select(vec3f(0.0), select(vec3f(1.0), vec3f(-1.0), place < vec3f(0.0)), vec3(x, y, !x && !y));
}

fn meet_box(own: Collider, a: vec3f, b: vec3f) -> SweepHit {
    let travel = b - a;
    let per_length = 1.0 / select(max(travel, vec3f(TINY)), min(travel, vec3f(-TINY)), travel < vec3f(0.0));
    let one = (-own.end.reach - a) * per_length;
    let other = (own.end.reach - a) * per_length;
    let entry = largest(min(one, other));
    let exit = -largest(-max(one, other));
    var touch: SweepHit;
    if own.hollow != 0u {
        let starts_outside = largest(abs(a) - own.end.reach) > 0.0;
        let share = select(saturate(exit), 0.0, starts_outside);
        let place = a + travel * share;
        let wall = select(face(-max(one, other), travel), face(abs(place) - own.end.reach, place), starts_outside);
        let room = max(own.end.reach - own.skin, vec3f(0.0));
        touch = touch_if(largest(abs(b) - own.end.reach) > 0.0, share, clamp(place, -room, room), -wall);
    } else {
        let place = a + travel * saturate(entry);
        let normal = select(face(min(one, other), -travel), face(abs(place) - own.end.reach, place), entry < 0.0);
        let outside = place + normal * (largest(abs(normal) * own.end.reach) - dot(place, normal));
        touch = touch_if(entry <= exit && entry <= 1.0 && exit > 0.0, entry, outside, normal);
    }
    return touch;
}

fn sweep_collider(own: Collider, start: vec3f, end: vec3f) -> SweepHit {
    let a = (start - own.end.origin) * own.end.axes;
    let b = (end - own.end.origin) * own.end.axes;
    var touch: SweepHit;
    if HAS_SPHERES && (own.form == SPHERE || own.form == CAPSULE) {
        var centre = vec3f(0.0);
        if HAS_CAPSULES && own.form == CAPSULE {
            centre = capsule_centre(own.end.reach, a, b);
        }
        touch = meet_sphere(own, a - centre, b - centre);
        touch.position += centre;
    } else if HAS_BOXES && own.form == BOX {
        touch = meet_box(own, a, b);
    } else if HAS_MESHES && own.form == MESH {
        touch = meet_mesh(own, a, b);
    } else {
        touch = meet_plane(own, a, b);
    }
    let normal = own.end.axes * touch.normal;
    return SweepHit(touch.share, own.end.axes * touch.position + own.end.origin + normal * own.skin, normal);
}

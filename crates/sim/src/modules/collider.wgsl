// The twin of collider.rs.

const MOST_CONTACTS = 4u;
const RESTING_SPEED = 0.2;
const NEVER = 2.0;

struct Collider {
    bounce: Field,
    friction: Field,
    axes: mat3x3f,
    origin: vec3f,
    skin: f32,
    reach: vec3f,
    hollow: u32,
    // A kill volume is not solid.
    solid: u32,
    sticks: u32,
    kills: u32,
}

// The first contact along a move: the share of the move before it, or `NEVER`.
struct Touch {
    share: f32,
    position: vec3f,
    normal: vec3f,
}

struct Earliest {
    touch: Touch,
    bounce: f32,
    friction: f32,
    solid: bool,
    sticks: bool,
    kills: bool,
}

struct Contacts {
    hit: bool,
    share: f32,
    position: vec3f,
    normal: vec3f,
    killed: bool,
    lived: f32,
    stuck: bool,
    resting: bool,
}

var<private> earliest: Earliest;

fn touch_if(hit: bool, share: f32, position: vec3f, normal: vec3f) -> Touch {
    return Touch(select(NEVER, saturate(share), hit), position, normal);
}

fn into_own(own: Collider, place: vec3f) -> vec3f {
    return (place - own.origin) * own.axes;
}

// Keeps `touch`, which is in the collider's own axes, if it is the earliest so far.
fn consider(own: Collider, touch: Touch, start: vec3f, end: vec3f) {
    if touch.share < earliest.touch.share {
        let normal = own.axes * touch.normal;
        let clear = own.axes * touch.position + own.origin + normal * own.skin;
        earliest = Earliest(
            Touch(touch.share, select(start + (end - start) * touch.share, clear, own.solid != 0u), normal),
            number(own.bounce, motion.key),
            number(own.friction, motion.key),
            own.solid != 0u,
            own.sticks != 0u,
            own.kills != 0u,
        );
    }
}

fn meet_plane(own: Collider, start: vec3f, wanted_end: vec3f) {
    let a = into_own(own, start);
    // A kill volume also takes a particle that starts under its plane and leaves.
    let end = select(wanted_end, start, own.solid == 0u && a.y < 0.0);
    let b = into_own(own, end);
    let share = saturate((a.y - own.reach.y) / max(a.y - b.y, TINY));
    let place = a + (b - a) * share;
    consider(own, touch_if(b.y < own.reach.y, share, vec3f(place.x, own.reach.y, place.z), UP), start, end);
}

fn meet_sphere(own: Collider, start: vec3f, end: vec3f) {
    let a = into_own(own, start);
    let b = into_own(own, end);
    let radius = own.reach.x;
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
    consider(own, touch_if(hit, away / max(span, TINY), outward * radius, normal), start, end);
}

// The unit vector along the axis whose `score` is highest, on the side where `place` is.
fn face(score: vec3f, place: vec3f) -> vec3f {
    let y = score.y >= score.x && score.y >= score.z;
    let x = !y && score.x >= score.z;
    return select(vec3f(0.0), select(vec3f(1.0), vec3f(-1.0), place < vec3f(0.0)), vec3(x, y, !x && !y));
}

fn meet_box(own: Collider, start: vec3f, end: vec3f) {
    let a = into_own(own, start);
    let b = into_own(own, end);
    let travel = b - a;
    let per_length = 1.0 / select(max(travel, vec3f(TINY)), min(travel, vec3f(-TINY)), travel < vec3f(0.0));
    let one = (-own.reach - a) * per_length;
    let other = (own.reach - a) * per_length;
    let entry = largest(min(one, other));
    let exit = -largest(-max(one, other));
    var touch: Touch;
    if own.hollow != 0u {
        let starts_outside = largest(abs(a) - own.reach) > 0.0;
        let share = select(saturate(exit), 0.0, starts_outside);
        let place = a + travel * share;
        let wall = select(face(-max(one, other), travel), face(abs(place) - own.reach, place), starts_outside);
        let room = max(own.reach - own.skin, vec3f(0.0));
        touch = touch_if(largest(abs(b) - own.reach) > 0.0, share, clamp(place, -room, room), -wall);
    } else {
        let place = a + travel * saturate(entry);
        let normal = select(face(min(one, other), -travel), face(abs(place) - own.reach, place), entry < 0.0);
        let outside = place + normal * (largest(abs(normal) * own.reach) - dot(place, normal));
        touch = touch_if(entry <= exit && entry <= 1.0 && exit > 0.0, entry, outside, normal);
    }
    consider(own, touch, start, end);
}

fn collide(gain: vec3f, untouched: bool) -> Contacts {
    var contacts: Contacts;
    var start = motion.start;
    var end = motion.start + motion.shift;
    var left = 1.0;
    for (var met = 1u; met <= MOST_CONTACTS; met++) {
        earliest.touch.share = NEVER;
        meet_colliders(start, end);
        let touch = earliest.touch;
        if touch.share > 1.0 {
            break;
        }
        let normal = touch.normal;
        let rest = 1.0 - touch.share;
        left *= rest;
        let arriving = motion.velocity - gain * left;
        let impact = -dot(arriving, normal) > abs(dot(gain, normal)) * 1.5 + 1e-3 * values.scene.scale;
        let velocity = select(motion.velocity, arriving, impact);
        let push = max(-dot(velocity, normal), 0.0) * select(1.0, 1.0 + earliest.bounce, impact);
        let sliding = velocity - normal * dot(velocity, normal);
        let lost = min(earliest.friction * push / max(length(sliding), TINY), 1.0);
        let leaving = velocity + normal * push - sliding * lost;
        let flight = (leaving + gain * (left * 0.5)) * (left * motion.time);
        let remaining = (end - start) * rest;
        let slide = (remaining - normal * min(dot(remaining, normal), 0.0)) * (1.0 - lost);

        if earliest.solid && (impact || untouched) && !contacts.hit {
            contacts.hit = true;
            contacts.share = 1.0 - left;
            contacts.position = touch.position;
            contacts.normal = normal;
        }
        contacts.killed = earliest.kills;
        contacts.lived = 1.0 - left;
        contacts.stuck = earliest.sticks;
        contacts.resting = contacts.resting || (!impact && length(leaving) < RESTING_SPEED * values.scene.scale);

        let after = select(select(leaving, leaving + gain * left, impact), arriving, earliest.kills);
        motion.velocity = select(after, vec3f(0.0), earliest.sticks);
        let halts = earliest.kills || earliest.sticks || met == MOST_CONTACTS;
        start = touch.position;
        end = bounded(start + select(select(slide, flight, impact), vec3f(0.0), halts));
        motion.start = end;
        motion.shift = vec3f(0.0);
        if halts {
            break;
        }
    }
    return contacts;
}

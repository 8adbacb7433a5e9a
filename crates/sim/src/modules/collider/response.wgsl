// The GPU's form of response.rs.

const RESTING_SPEED = 0.2;

struct Contacts {
    hit: bool,
    share: f32,
    position: vec3f,
    normal: vec3f,
    killed: bool,
    lived: f32,
    stuck: bool,
    resting: bool,
    collider: u32,
}

// Where a particle that friction holds is left: back the way that it came from `start`.
fn held_position(touch: SweepHit, start: vec3f, end: vec3f, skin: f32) -> vec3f {
    let travel = end - start;
    let inward = dot(travel, touch.normal);
    let sideways = travel - touch.normal * inward;
    let lifted = touch.position - sideways * (skin / max(abs(inward), length(travel) * 0.01 + TINY));
    return select(lifted, start, dot(sideways, sideways) > 0.0 && distance(lifted, start) < skin * 0.125);
}

fn collide(gain: vec3f, tick_ahead: f32, untouched: bool) -> Contacts {
    var contacts: Contacts;
    contacts.collider = values.colliders.count;
    var start = motion.start;
    var end = motion.start + motion.shift;
    var anchor = start;
    var ahead = tick_ahead;
    var left = 1.0;
    for (var met = 1u; met <= values.sweep.most_contacts; met++) {
        var touch = SweepHit(NEVER, start, UP);
        var carried_start = start;
        var soonest = 0u;
        for (var index = 0u; index < values.colliders.count; index++) {
            if values.colliders.items[index].form == ABSENT {
                continue;
            }
            let other = values.colliders.items[index];
            var carried = start;
            if other.moves != 0u {
                carried = bounded(start + carry(other.form, other.start, other.end, start) * ahead);
                carried = select(carried, anchor, index == contacts.collider);
            }
            let next = sweep_collider(other, carried, end);
            if next.share < touch.share {
                touch = next;
                carried_start = carried;
                soonest = index;
            }
        }
        if touch.share > 1.0 {
            break;
        }
        let own = values.colliders.items[soonest];
        let kills = own.surface.kills != 0u;
        let sticks = own.surface.sticks != 0u;
        let rest = 1.0 - touch.share;
        left *= rest;
        ahead *= rest;
        var normal = touch.normal;
        var surface_shift = vec3f(0.0);
        if own.solid == 0u {
            touch.position = start + (end - start) * touch.share;
        } else if own.moves != 0u {
            normal = direction(normal + (turn_along(own.end, own.start, normal) - normal) * ahead);
            surface_shift = -bounded(carry(own.form, own.end, own.start, touch.position));
        }

        let surface_velocity = surface_shift * values.sweep.per_second;
        let relative = motion.velocity - surface_velocity;
        let arriving = relative - gain * left;
        let approach = -dot(arriving, normal);
        let weight = abs(dot(gain, normal));
        let impact = approach > weight * 1.5 + 1e-3 * values.scene.scale
            && approach * approach * motion.time >= weight * own.skin * 4.5;
        let velocity = select(relative, arriving, impact);
        let push = max(-dot(velocity, normal), 0.0) * select(1.0, 1.0 + number(own.surface.bounce, motion.key), impact);
        let sliding = velocity - normal * dot(velocity, normal);
        let lost = min(number(own.surface.friction, motion.key) * push / max(length(sliding), TINY), 1.0);
        let leaving = velocity + normal * push - sliding * lost;
        let flight = (leaving + gain * (left * 0.5)) * (left * motion.time);
        let remaining = (end - carried_start) * rest;
        let slide = (remaining - touch.normal * min(dot(remaining, touch.normal), 0.0)) * (1.0 - lost);
        let contact = touch.position - surface_shift * ahead;

        if own.solid != 0u && (impact || untouched) && !contacts.hit {
            contacts.hit = true;
            contacts.share = 1.0 - left;
            contacts.position = contact;
            contacts.normal = normal;
        }
        contacts.killed = kills;
        contacts.lived = 1.0 - left;
        contacts.stuck = sticks;
        contacts.resting = contacts.resting || (!impact && length(leaving) < RESTING_SPEED * values.scene.scale);
        contacts.collider = soonest;

        let only_fell = length(cross(relative, gain)) < dot(gain, gain) * 1e-4;
        let held = !(impact || kills || sticks) && lost >= 1.0 && (only_fell || own.moves != 0u);
        anchor = select(touch.position, held_position(touch, carried_start, end, own.skin), held);
        let after = select(select(leaving, leaving + gain * left, impact), arriving, kills);
        motion.velocity = bounded(select(after, vec3f(0.0), sticks) + surface_velocity);
        let halts = kills || sticks || met == values.sweep.most_contacts;
        end = bounded(select(anchor + select(select(slide, flight, impact), vec3f(0.0), halts), contact, kills));
        start = anchor - surface_shift * ahead;
        motion.start = end;
        motion.shift = vec3f(0.0);
        if halts {
            break;
        }
    }
    return contacts;
}

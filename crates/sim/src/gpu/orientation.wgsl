// Which way the particle in `drawn` is turned: the GPU's form of cpu/orientation.rs.

fn own_turn(particle: Particle, with_rotation: bool) -> vec4f {
    let own = values.own_turn;
    let looks = values.looks;
    let angles = kept_vector(looks.tilt, particle) + kept_vector(looks.tumble, particle) * drawn.turning + drawn.added.xyz;
    let ordered = angles * own.order;
    let outer = turn_after(turn_about(own.order[2], ordered.z), turn_about(own.order[1], ordered.y));
    var turn = turn_after(outer, turn_about(own.order[0], ordered.x));
    if HAS_AXIS {
        let around = sine_cosine(random(particle.key, component(own.spread_purpose, 1u)));
        let scattered = within_cone(own.spread, random(particle.key, own.spread_purpose), around);
        turn = turn_after(turn, turn_about(basis(direction(kept_vector(own.axis, particle))) * scattered, drawn.rotation));
    } else if with_rotation {
        turn = turn_after(turn, turn_about(vec3f(0.0, 0.0, 1.0), drawn.rotation));
    }
    return mirrored_turn(turn, values.orientation.handedness);
}

fn stored_in_world(particle: Particle, column: u32, in_frame: bool) -> vec4f {
    var turn = load_turn(particle.at, column);
    if in_frame {
        turn = turn_after(frame_turn(particle, drawn.units), turn);
    }
    return turn_after(values.orientation.pool, mirrored_turn(turn, values.orientation.pool_handedness));
}

fn base_in_world(particle: Particle) -> vec4f {
    let own = values.orientation;
    var turn = own.emitter;
    if FROM_START {
        turn = stored_in_world(particle, own.column, true);
    } else if FROM_VELOCITY {
        turn = turn_from_up_and_front(drawn_velocity(particle), own.pole);
    } else if FROM_WORLD {
        turn = vec4f(0.0, 0.0, 0.0, 1.0);
    }
    return turn;
}

// Points, sprites, billboards and lines: a quad for each particle.

fn shifted(view: View, clip: vec4f, pixels: vec2f) -> vec4f {
    return clip + vec4f(pixels * 2.0 / view.size * clip.w, 0.0, 0.0);
}

fn turned(point: vec2f, angle: f32) -> vec2f {
    return point * cos(angle) + vec2f(-point.y, point.x) * sin(angle);
}

fn sprite(view: View, shading: Shading, particle: Particle, corner: vec2f) -> Varyings {
    var pixels = vec2f(view.pixel_scale);
    var angle = 0.0;
    if SHAPE != SHAPE_POINT {
        angle = particle.rotation;
        pixels *= particle.size.xy;
    }
    if SHAPE == SHAPE_SPRITE_IN_METRES {
        let natural = abs(particle.size.xy) * pixels_per_metre(view, -particle.position.z);
        let limits = shading.pixels * view.pixel_scale;
        pixels = sign(particle.size.xy) * min(max(natural, vec2f(limits.x)), vec2f(limits.y));
    }
    var out = vertex_at(view, particle, particle.position, vec3f(turned(corner, angle) * (2.0 * ROUNDNESS), 1.0));
    if SHAPE == SHAPE_POINT && view.pixel_scale == 1.0 {
        // From the middle of its pixel, no rasteriser's rounding or multisampling can put it in another.
        let pixel = (out.clip.xy / max(out.clip.w, 1e-12) + 1.0) * 0.5 * view.size;
        out.clip = shifted(view, out.clip, 0.5 - fract(pixel));
    }
    // Some engines' projections turn the picture upside down.
    let upright = vec2f(1.0, select(1.0, -1.0, view.clip_from_view[1].y < 0.0));
    out.clip = shifted(view, out.clip, turned(corner * pixels, angle) * upright);
    return out;
}

fn billboard(view: View, shading: Shading, particle: Particle, corner: vec2f) -> Varyings {
    let size = vec2f(particle.size.x, particle.size.y / shading.aspect);
    let from_pivot = corner - shading.pivot;
    let toward = toward_camera(view, particle.position);
    let along = view_direction(view, particle.orientation.xyz);
    var right = RIGHT;
    var up = UP;
    var stretched = vec3f(0.0);
    if SHAPE == SHAPE_ALONG_AXIS {
        up = unit_or(along, UP);
        right = unit_or(cross(up, toward), unit_or(cross(UP, up), RIGHT));
    }
    if SHAPE == SHAPE_ALONG_VELOCITY {
        // The quad itself faces the camera, so that only its stretch is foreshortened.
        let heading = unit_or(along, UP);
        let aside = cross(heading, toward);
        right = unit_or(select(cross(UP, toward), aside, dot(aside, aside) > 1e-10), RIGHT);
        up = cross(toward, right);
        let stretch = turned(vec2f(0.0, from_pivot.y * length(along) * shading.stretch), particle.rotation);
        stretched = right * stretch.x + heading * stretch.y;
    }
    if SHAPE == SHAPE_IN_PLANE {
        right = view_direction(view, rotate(particle.orientation, RIGHT));
        up = view_direction(view, rotate(particle.orientation, UP));
    }
    var normal = cross(right, up);
    if SHAPE == SHAPE_IN_PLANE {
        normal *= select(-1.0, 1.0, dot(normal, toward) >= 0.0);
    } else {
        let lean = turned(corner * sign(size), particle.rotation) * (2.0 * ROUNDNESS);
        normal += right * lean.x + up * lean.y;
    }
    let offset = turned(from_pivot * size, particle.rotation);
    return vertex_at(view, particle, particle.position + right * offset.x + up * offset.y + stretched, normal);
}

fn streak(view: View, shading: Shading, particle: Particle, corner: vec2f) -> Varyings {
    let head = particle.position;
    let tail = head - view_direction(view, particle.orientation.xyz) * shading.stretch;
    let head_clip = view.clip_from_view * vec4f(head, 1.0);
    let tail_clip = view.clip_from_view * vec4f(tail, 1.0);
    let along = unit_or(vec3f((head_clip.xy * tail_clip.w - tail_clip.xy * head_clip.w) * view.size, 0.0), UP).xy;

    // An end behind the camera is drawn in to just before it, where it would otherwise turn the quad inside out.
    var to_head = corner.y + 0.5;
    let nearest = max(head_clip.w, tail_clip.w) * 1e-3;
    if nearest > 0.0 && mix(tail_clip.w, head_clip.w, to_head) < nearest {
        to_head = (nearest - tail_clip.w) / (head_clip.w - tail_clip.w);
    }
    var out = vertex_at(view, particle, mix(tail, head, to_head), BACK);
    out.color.a *= to_head;
    // Half a pixel more on each side leaves room for a smooth edge.
    let across = corner.x * (view.pixel_scale + 1.0);
    out.clip = shifted(view, out.clip, along * (corner.y * view.pixel_scale) + vec2f(along.y, -along.x) * across);
    out.uv = vec4f(0.0, across, 1.0, 0.0) * out.clip.w;
    return out;
}

fn expand_vertex(view: View, vertex: Vertex, record: u32, detail: u32) -> Varyings {
    let shading = load_shading();
    let particle = load_particle(view, shading, record, detail);
    let corner = vertex.position.xy;
    var out: Varyings;
    if SHAPE == SHAPE_LINE {
        out = streak(view, shading, particle, corner);
    } else {
        if SHAPE <= SHAPE_SPRITE_IN_METRES {
            out = sprite(view, shading, particle, corner);
        } else {
            out = billboard(view, shading, particle, corner);
        }
        out.uv = vec4f(0.5 + corner.x, 0.5 - corner.y, 1.0, 0.0);
    }
    out = finish_vertex(view, shading, particle, out);
    if DECAL {
        let right = billboard(view, shading, particle, corner + vec2f(1.0, 0.0)).position.xyz - out.position.xyz;
        let up = billboard(view, shading, particle, corner + vec2f(0.0, 1.0)).position.xyz - out.position.xyz;
        out = boxed(view, out, right, up, vertex.position);
    }
    return out;
}

// Points, sprites, billboards and lines, which are a quad for each particle, and rings, which face as billboards do.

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

// A particle's own X and Y in view space, before its rotation.
struct Axes {
    right: vec3f,
    up: vec3f,
}

fn facing_axes(view: View, particle: Particle) -> Axes {
    let toward = toward_camera(view, particle.position);
    let along = unit_or(view_direction(view, particle.orientation.xyz), UP);
    var axes: Axes;
    axes.right = RIGHT;
    axes.up = UP;
    if SHAPE == SHAPE_ALONG_AXIS {
        axes.up = along;
        axes.right = unit_or(cross(along, toward), unit_or(cross(UP, along), RIGHT));
    }
    if SHAPE == SHAPE_ALONG_VELOCITY || TOWARD_CAMERA {
        // The quad itself faces the camera, so that only its stretch is foreshortened.
        let aside = cross(select(along, UP, TOWARD_CAMERA), toward);
        axes.right = unit_or(select(cross(UP, toward), aside, dot(aside, aside) > 1e-10), RIGHT);
        axes.up = cross(toward, axes.right);
    }
    if TILTED {
        axes.right = rotate(particle.orientation, RIGHT);
        axes.up = rotate(particle.orientation, UP);
    }
    if SHAPE == SHAPE_IN_PLANE {
        axes.right = view_direction(view, rotate(particle.orientation, RIGHT));
        axes.up = view_direction(view, rotate(particle.orientation, UP));
    }
    return axes;
}

fn toward_viewer(view: View, position: vec3f, normal: vec3f) -> vec3f {
    return normal * select(-1.0, 1.0, dot(normal, toward_camera(view, position)) >= 0.0);
}

fn billboard(view: View, shading: Shading, particle: Particle, corner: vec2f) -> Varyings {
    var size = vec2f(particle.size.x, particle.size.y / shading.aspect);
    if SCREEN_LIMITED {
        let longer = max(max(abs(size.x), abs(size.y)), 1e-20);
        let limits = shading.pixels * (view.size.y / pixels_per_metre(view, -particle.position.z));
        size *= min(max(longer, limits.x), limits.y) / longer;
    }
    let from_pivot = corner - shading.pivot;
    let axes = facing_axes(view, particle);
    var stretched = vec3f(0.0);
    if SHAPE == SHAPE_ALONG_VELOCITY {
        let along = view_direction(view, particle.orientation.xyz);
        let stretch = turned(vec2f(0.0, from_pivot.y * length(along) * shading.stretch), particle.rotation);
        stretched = axes.right * stretch.x + unit_or(along, UP) * stretch.y;
    }
    var normal = cross(axes.right, axes.up);
    if SHAPE == SHAPE_IN_PLANE || TILTED {
        normal = toward_viewer(view, particle.position, normal);
    } else {
        let lean = turned(corner * sign(size), particle.rotation) * (2.0 * ROUNDNESS);
        normal += axes.right * lean.x + axes.up * lean.y;
    }
    let offset = turned(from_pivot * size, particle.rotation);
    return vertex_at(view, particle, particle.position + axes.right * offset.x + axes.up * offset.y + stretched, normal);
}

// Some devices' sines are off by a few parts in ten thousand, which would shrink a large ring by part of a pixel.
fn turned_rigidly(point: vec2f, angle: f32) -> vec2f {
    let toward = normalize(vec2f(cos(angle), sin(angle)));
    return point * toward.x + vec2f(-point.y, point.x) * toward.y;
}

fn in_axes(axes: Axes, rotation: f32, vector: vec3f) -> vec3f {
    let flat_part = turned_rigidly(vector.xy, rotation);
    return axes.right * flat_part.x + axes.up * flat_part.y + cross(axes.right, axes.up) * vector.z;
}

// `uv` says where the vertex is: U round the ring, and V on the outer, middle or inner circle.
fn ring(view: View, particle: Particle, detail: u32, uv: vec2f) -> Varyings {
    // Each circle is a radius and a height.
    let edges = detail_row(detail, ROW_RING_EDGES);
    let middle_form = detail_row(detail, ROW_FORM);
    let middle = mix(edges.xy, edges.zw, middle_form.x) + middle_form.yz;
    let circle = select(select(middle, edges.zw, uv.y < 0.25), edges.xy, uv.y > 0.75);
    let outward = select(edges.zw, middle, uv.y > 0.75) - select(edges.xy, middle, uv.y < 0.25);

    let angles = detail_row(detail, ROW_RING_ANGLES);
    let spoke = turned_rigidly(vec2f(0.0, 1.0), mix(angles.x, angles.y, uv.x) * (TURN / 360.0));
    let axes = facing_axes(view, particle);
    let size = particle.size;
    let position = particle.position + in_axes(axes, particle.rotation, vec3f(spoke * circle.x, circle.y) * size);
    let tangent = vec3f(-spoke.y, spoke.x, 0.0) * size;
    let normal = in_axes(axes, particle.rotation, unit_or(cross(vec3f(spoke * outward.x, outward.y) * size, tangent), BACK));

    var out = vertex_at(view, particle, position, toward_viewer(view, position, normal));
    let color = saturate(detail_row(detail, ROW_RING_COLORS + u32(2.5 - 2.0 * uv.y)));
    let from_ends = abs(angles.y - angles.x) * vec2f(uv.x, 1.0 - uv.x);
    let fades = select(vec2f(1.0), saturate(from_ends / max(angles.zw, vec2f(1e-6))), angles.zw > vec2f(0.0));
    out.color *= vec4f(linear_from_srgb(color.rgb), color.a * min(fades.x, fades.y));
    return with_uv(out, particle, uv, max(abs(circle.x), 1e-6));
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

fn on_quad(view: View, shading: Shading, particle: Particle, corner: vec2f) -> Varyings {
    var out: Varyings;
    if SHAPE <= SHAPE_SPRITE_IN_METRES {
        out = sprite(view, shading, particle, corner);
    } else {
        out = billboard(view, shading, particle, corner);
    }
    return out;
}

fn expand_vertex(view: View, vertex: Vertex, first_record: u32, first_detail: u32, instance: u32) -> Varyings {
    let shading = load_shading();
    let detail = first_detail + instance * details_per_record();
    let particle = load_particle(view, shading, first_record + instance, detail);
    var corner = vertex.position.xy;
    if TRIMMED {
        let middle = with_uv(on_quad(view, shading, particle, vec2f(0.0)), particle, vec2f(0.5), 1.0);
        let across = on_quad(view, shading, particle, RIGHT.xy).clip - middle.clip;
        let up = on_quad(view, shading, particle, UP.xy).clip - middle.clip;
        corner = trimmed(view, shading, particle, middle, across, up, corner);
    }
    var out: Varyings;
    if SHAPE == SHAPE_LINE {
        out = streak(view, shading, particle, corner);
    } else if RING {
        out = ring(view, particle, detail, vertex.uv);
    } else {
        out = on_quad(view, shading, particle, corner);
        out = with_uv(out, particle, select(vec2f(0.5 + corner.x, 0.5 - corner.y), vertex.uv, CORNERED), 1.0);
    }
    out = finish_vertex(view, shading, particle, out);
    if DECAL {
        let right = billboard(view, shading, particle, corner + vec2f(1.0, 0.0)).position.xyz - out.position.xyz;
        let up = billboard(view, shading, particle, corner + vec2f(0.0, 1.0)).position.xyz - out.position.xyz;
        out = boxed(view, out, right, up, vertex.position);
        if CROPPED {
            // Its UV is not known until the fragment stage, so the region itself goes there.
            let region = own_region(particle);
            out.particle = vec4f(out.particle.x, region.xy, out.particle.w);
            out.extra = vec4f(region.zw, out.extra.zw);
        }
    }
    return out;
}

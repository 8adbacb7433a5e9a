// Moves each particle to whole pixels, for pixel art. It wraps motefx-shader's function, which is renamed to make way.

// Keeps a place or a size that is just on a half from rounding either way by chance.
const SNAP_BIAS = 0.5 + 1.0 / 64.0;

fn expand_vertex(view: View, vertex: Vertex, first_record: u32, first_detail: u32, instance: u32) -> Varyings {
    var out = expand_unsnapped(view, vertex, first_record, first_detail, instance);
    let shading = load_shading();
    let particle = load_particle(view, shading, first_record + instance, first_detail + instance * details_per_record());
    var size = abs(particle.size.xy) * pixels_per_metre(view, -particle.position.z);
    var from_edge = vec2f(0.5);
    if SHAPE == SHAPE_SPRITE_IN_PIXELS {
        size = abs(particle.size.xy) * view.pixel_scale;
    } else if SHAPE == SHAPE_LINE || SHAPE == SHAPE_POINT {
        size = vec2f(1.0);
    } else if RING || SHAPE == SHAPE_MESH {
        size = vec2f(2.0);
    } else if SHAPE != SHAPE_SPRITE_IN_METRES {
        size.y /= shading.aspect;
        from_edge += shading.pivot;
    }
    // It is the edge that must be on the grid, so an odd size has its middle in the middle of a pixel.
    let clip = view.clip_from_view * vec4f(particle.position, 1.0);
    let middle = (clip.xy / max(clip.w, 1e-12) + 1.0) * 0.5 * view.size;
    let edge = middle - max(floor(size + SNAP_BIAS), vec2f(1.0)) * from_edge;
    out.clip += vec4f((floor(edge + SNAP_BIAS) - edge) * 2.0 / view.size * out.clip.w, 0.0, 0.0);
    return out;
}

// The surface of a material that has no extra rows. layered.wgsl takes this file's place in any other.

fn surface_at(view: View, shading: Shading, in: Varyings, fragment: Fragment) -> Surface {
    let sheet = sheet_at(shading, in, texture_place(shading, in) + warp_at(shading, in));
    let textures = surface_of(main_texel(sheet), texture_uv(in));
    let tint = particle_color(in);
    var surface = gradient_mapped(shading, in, textures);
    surface.color *= tint.rgb;
    surface.alpha *= tint.a * uncovered(shading, in, textures.alpha);
    if LIT {
        let light = view.ambient + view.light_color * diffuse(facing_normal(in, fragment), view.light_direction, 0.5);
        surface.received = mix(vec3f(1.0), light, shading.lighting);
    }
    return surface;
}

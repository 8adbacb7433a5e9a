// A layered material may have a normal map, or be a decal.
fn normal_at(given: Varyings, fragment: Fragment) -> vec3f {
    var in = given;
    if DECAL {
        in = projected(camera, in, fragment);
    }
    let shading = load_shading();
    return receiver_at(camera, in, fragment, layered_sheet(shading, in, warp_at(shading, in))).normal;
}

// A layered material may have a normal map or six-way pictures, or be a decal.
fn normal_at(given: Varyings, fragment: Fragment) -> vec3f {
    var in = given;
    if DECAL {
        in = projected(camera, in, fragment);
    }
    let shading = load_shading();
    let receiver = receiver_at(camera, in, fragment, layered_sheet(shading, in, warp_at(shading, in)));
    if SIX_WAY {
        // Smoke faces the side from which light shows on it most.
        let lean = receiver.positive - receiver.negative;
        return unit_or(receiver.right * lean.x + receiver.up * lean.y + receiver.normal * receiver.negative.z, BACK);
    }
    return receiver.normal;
}

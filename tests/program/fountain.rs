//! The benchmark fountain, which is written in the format's fixed core and must always load as it stands.

use std::path::Path;

use serde_json::Value;

use crate::support::motefx;

fn sim(arguments: &str) -> Value {
    let line = format!("sim tests/effects/fountain.json {arguments}");
    motefx(Path::new(env!("CARGO_MANIFEST_DIR")), &line.split(' ').collect::<Vec<_>>()).json()
}

#[test]
fn it_holds_about_100_000_particles_with_one_hash_however_it_got_there() {
    // Of the 25,000 born in the first half second, a quarter have died by 2 s.
    assert!((93_400..94_100).contains(&sim("--time 2")["live"].as_u64().unwrap()));
    assert!((99_500..100_500).contains(&sim("--time 3600 --seek")["live"].as_u64().unwrap()));
    let sought = sim("--time 5.51 --seek");
    for fps in [24, 60, 144] {
        assert_eq!(sim(&format!("--time 5.51 --fps {fps}")), sought);
    }
}
